// Package reads remembers which version of each file an agent has read or written, so
// that its next whole-file write does not take back what others have changed since.
package reads

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// Versions holds the version of each file that one agent knows: the one that it last
// read, or that it has written since. It is safe for concurrent use, and the zero value is ready.
type Versions struct {
	mu      sync.Mutex
	files   map[string]Seen
	changed map[string]Seen
	// contents holds the latest versions, oldest first in order, up to maxCachedBytes bytes.
	contents map[string][]byte
	order    []string
	bytes    int
}

// maxCachedBytes bounds the memory of one agent. A write that needs a version which has been dropped
// is refused, and the agent reads the file again.
const maxCachedBytes = 32 << 20

// Absent is the version of a file that does not exist. Any other is the SHA-256 of its bytes, in hex.
const Absent = "absent"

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

// TakeChanges returns what has changed since the last call, by path, to be stored.
func (v *Versions) TakeChanges() map[string]Seen {
	v.mu.Lock()
	defer v.mu.Unlock()
	changed := v.changed
	v.changed = nil
	return changed
}

// Load puts back what TakeChanges returned.
func (v *Versions) Load(changes map[string]Seen) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for name, seen := range changes {
		v.set(name, seen)
	}
	v.changed = nil
}

func (v *Versions) set(name string, seen Seen) {
	if v.files == nil {
		v.files = map[string]Seen{}
	}
	if v.changed == nil {
		v.changed = map[string]Seen{}
	}
	v.files[name] = seen
	v.changed[name] = seen
}

// VersionOf returns the version of a file, which is nil if it does not exist.
func VersionOf(file *changeset.File) string {
	if file == nil {
		return Absent
	}
	sum := sha256.Sum256(file.Data)
	return hex.EncodeToString(sum[:])
}

// cache keeps a file's bytes in memory, and returns their version.
func (v *Versions) cache(file *changeset.File) string {
	version := VersionOf(file)
	if _, held := v.contents[version]; held || file == nil || len(file.Data) > maxCachedBytes {
		return version
	}
	if v.contents == nil {
		v.contents = map[string][]byte{}
	}
	v.contents[version] = file.Data
	v.order = append(v.order, version)
	v.bytes += len(file.Data)
	for v.bytes > maxCachedBytes {
		v.bytes -= len(v.contents[v.order[0]])
		delete(v.contents, v.order[0])
		v.order = v.order[1:]
	}
	return version
}

// Known returns the version of a file that the agent knows, or "".
func (v *Versions) Known(ctx context.Context, space *store.Space, name string) (string, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	seen := v.files[name]
	now := Seen{Version: seen.Version}
	for _, write := range seen.Writes {
		card, err := space.Card(ctx, write.Card)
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
		v.set(name, now)
	}
	return now.Version, nil
}

// Content returns the bytes of a version, from memory or else from the store, which has those of cards.
func (v *Versions) Content(ctx context.Context, space *store.Space, version string) (data []byte, found bool) {
	v.mu.Lock()
	data, found = v.contents[version]
	v.mu.Unlock()
	hash, err := hex.DecodeString(version)
	if found || err != nil || len(hash) != sha256.Size {
		return data, found
	}
	data, err = space.Store.Content(ctx, changeset.Hash(hash))
	return data, err == nil
}

// RecordRead records that the agent now knows this state of a file.
func (v *Versions) RecordRead(name string, file *changeset.File) {
	v.mu.Lock()
	defer v.mu.Unlock()
	seen := v.files[name]
	if version := v.cache(file); version != seen.Version {
		seen.Version = version
		v.set(name, seen)
	}
}

// RecordProposal records what the agent will know, by path, if a card is accepted.
func (v *Versions) RecordProposal(card store.ID, files map[string]*changeset.File) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for name, file := range files {
		seen := v.files[name]
		// A repeated call gets its earlier card.
		if !slices.ContainsFunc(seen.Writes, func(w Write) bool { return w.Card == card }) {
			seen.Writes = append(slices.Clip(seen.Writes), Write{card, v.cache(file)})
			v.set(name, seen)
		}
	}
}
