package tools

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
)

// Reads remembers which version of each file one agent has in mind: the one that
// it last read, or that it wrote since. A whole-file write is merged against
// that version. It is safe for concurrent use, and the zero value is ready.
type Reads struct {
	mu      sync.Mutex
	files   map[string]Seen
	changed map[string]Seen
	// contents holds the latest versions, oldest first in order, up to maxCachedBytes bytes.
	contents map[string][]byte
	order    []string
	bytes    int
}

// maxCachedBytes bounds the memory of one agent. A write that needs a forgotten
// version is refused, and the agent reads the file again.
const maxCachedBytes = 32 << 20

// absent is the version of a file that does not exist. Any other is the SHA-256 of its bytes, in hex.
const absent = "absent"

// Seen is what is remembered of one file. It is stored with a conversation.
type Seen struct {
	// Version is "" until the agent has read or written the file.
	Version string `json:"version,omitempty"`
	// Writes are the agent's own, oldest first. Each takes the place of Version if its card is accepted.
	Writes []Write `json:"writes,omitempty"`
}

// Write is a version that an agent has proposed.
type Write struct {
	Card    store.ID `json:"card"`
	Version string   `json:"version"`
}

type readsKey struct{}

// WithReads returns a context whose tool calls are those of the agent that reads belongs to.
func WithReads(ctx context.Context, reads *Reads) context.Context {
	return context.WithValue(ctx, readsKey{}, reads)
}

func readsOf(ctx context.Context) *Reads {
	reads, _ := ctx.Value(readsKey{}).(*Reads)
	return reads
}

// TakeChanges returns what has changed since the last call, by path, to be stored.
func (r *Reads) TakeChanges() map[string]Seen {
	r.mu.Lock()
	defer r.mu.Unlock()
	changed := r.changed
	r.changed = nil
	return changed
}

// Load puts back what TakeChanges returned.
func (r *Reads) Load(changes map[string]Seen) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, seen := range changes {
		r.set(name, seen)
	}
	r.changed = nil
}

func (r *Reads) set(name string, seen Seen) {
	if r.files == nil {
		r.files = map[string]Seen{}
	}
	if r.changed == nil {
		r.changed = map[string]Seen{}
	}
	r.files[name] = seen
	r.changed[name] = seen
}

func versionOf(file *changeset.File) string {
	if file == nil {
		return absent
	}
	sum := sha256.Sum256(file.Data)
	return hex.EncodeToString(sum[:])
}

// cache keeps a file's bytes in memory, and returns their version.
func (r *Reads) cache(file *changeset.File) string {
	version := versionOf(file)
	if _, held := r.contents[version]; held || file == nil || len(file.Data) > maxCachedBytes {
		return version
	}
	if r.contents == nil {
		r.contents = map[string][]byte{}
	}
	r.contents[version] = file.Data
	r.order = append(r.order, version)
	r.bytes += len(file.Data)
	for r.bytes > maxCachedBytes {
		r.bytes -= len(r.contents[r.order[0]])
		delete(r.contents, r.order[0])
		r.order = r.order[1:]
	}
	return version
}

// version returns the version of a file that the agent has in mind, or "".
func (r *Reads) version(ctx context.Context, queue *approval.Queue, name string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen := r.files[name]
	now := Seen{Version: seen.Version}
	for _, write := range seen.Writes {
		card, err := queue.Card(ctx, write.Card)
		switch {
		case err != nil:
			return "", err
		case card.Status == store.Pending || card.Status == store.Applying:
			now.Writes = append(now.Writes, write)
		case card.Status == store.Applied || card.Status == store.Running:
			now.Version = write.Version
		}
	}
	if len(now.Writes) != len(seen.Writes) {
		r.set(name, now)
	}
	return now.Version, nil
}

// content returns the bytes of a version, from memory or else from the store, which has those of cards.
func (r *Reads) content(ctx context.Context, queue *approval.Queue, version string) (data []byte, found bool) {
	r.mu.Lock()
	data, found = r.contents[version]
	r.mu.Unlock()
	hash, err := hex.DecodeString(version)
	if found || err != nil || len(hash) != sha256.Size {
		return data, found
	}
	data, err = queue.Content(ctx, changeset.Hash(hash))
	return data, err == nil
}

// recordRead records that the agent now has this state of a file in mind.
func (r *Reads) recordRead(name string, file *changeset.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen := r.files[name]
	if version := r.cache(file); version != seen.Version {
		seen.Version = version
		r.set(name, seen)
	}
}

// recordProposal records what the agent will have in mind, by path, if a card is accepted.
func (r *Reads) recordProposal(card store.ID, files map[string]*changeset.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, file := range files {
		seen := r.files[name]
		// A repeated call gets its earlier card.
		if !slices.ContainsFunc(seen.Writes, func(w Write) bool { return w.Card == card }) {
			seen.Writes = append(slices.Clip(seen.Writes), Write{card, r.cache(file)})
			r.set(name, seen)
		}
	}
}
