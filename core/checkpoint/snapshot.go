package checkpoint

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"kazma/core/store"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Tracker finds out what another program does to a workspace. Its methods are
// called with the workspace lock held.
type Tracker struct {
	Space *store.Space
	Guard *workspace.Guard
	// Files lists the files to compare, sorted.
	Files func(context.Context) ([]string, error)
	// Repo is nil outside a git repository.
	Repo *gitread.Repo
	// Budget is how many bytes one snapshot may copy, or one comparison read.
	Budget int64
}

// gitLink is git's mode for a symbolic link.
const gitLink = 0o120000

// Snapshot knows where to find the content that each file had at one moment.
type Snapshot struct {
	Tracker
	files    records
	taken    time.Time
	sequence int64
}

// Take records the workspace. It copies only what git does not hold byte for
// byte, and reads only what has changed since the last snapshot.
func (t Tracker) Take(ctx context.Context) (*Snapshot, error) {
	var stamps []stamp
	var cached records
	var pinned map[store.Hash]bool
	var names, links []string
	var blobs map[string]bool
	began := time.Now()
	var group errgroup.Group
	group.Go(func() (err error) {
		names, err = t.Files(ctx)
		stamps = stampAll(t.Guard.Root, names)
		return err
	})
	group.Go(func() (err error) {
		cached = loadRecords(t.Space)
		if pinned, err = t.Space.Pinned(ctx); err != nil || t.Repo == nil {
			return err
		}
		// Git only saves copying: where it is missing or fails, every file is copied.
		entries, _ := t.Repo.IndexEntries(ctx)
		blobs = make(map[string]bool, len(entries))
		for _, entry := range entries {
			if blobs[entry.ID] = true; entry.Mode == gitLink {
				links = append(links, entry.Path)
			}
		}
		return ctx.Err()
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	// A search passes over links, but a command that removes a folder takes them along.
	links = slices.DeleteFunc(links, func(name string) bool { _, listed := slices.BinarySearch(names, name); return listed })
	names, stamps = slices.Concat(names, links), append(stamps, stampAll(t.Guard.Root, links)...)
	s := &Snapshot{Tracker: t, files: make(records, 0, len(names))}
	for i, now := range stamps {
		if now != (stamp{}) {
			s.files = append(s.files, record{Name: names[i], Stamp: now, Settled: now.settled(began)})
		}
	}
	slices.SortFunc(s.files, func(a, b record) int { return strings.Compare(a.Name, b.Name) })
	var unknown []*record
	for i := range s.files {
		now := &s.files[i]
		if r := cached.seek(now.Name); r != nil && r.Stamp == now.Stamp && (blobs[r.Blob] || r.Copy != "" && pinned[r.copyHash()]) {
			*now = *r
		} else {
			unknown = append(unknown, now)
		}
	}
	if err := s.learn(ctx, unknown, blobs, pinned); err != nil {
		return nil, err
	}
	latest, err := t.Space.Checkpoints(ctx, 0, 1)
	if len(latest) > 0 {
		s.sequence = latest[0].Sequence
	}
	s.taken = time.Now()
	return s, err
}

// learn finds a holder for each unknown file: a git blob, or else a new copy.
func (s *Snapshot) learn(ctx context.Context, unknown []*record, blobs map[string]bool, pinned map[store.Hash]bool) error {
	const batchBytes = 16 << 20
	// Small files first: when the budget runs out, few are left uncovered.
	slices.SortFunc(unknown, func(a, b *record) int { return cmp.Compare(a.Stamp.Size, b.Stamp.Size) })
	idLength := 0
	for id := range blobs {
		idLength = len(id)
		break
	}
	var batch [][]byte
	var read, copied, flushed int64
	for _, r := range unknown {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, err := s.read(r.Name)
		if err != nil || file == nil || IsFolder(file) {
			continue // reported as not covered, if it changes
		}
		read += int64(len(file.Data))
		if id := BlobID(file.Data, idLength); blobs[id] {
			r.Blob = id
		} else if hash := sha256.Sum256(file.Data); pinned[hash] {
			r.Copy = string(hash[:])
		} else if copied+int64(len(file.Data)) <= s.Budget {
			r.Copy, batch, copied = string(hash[:]), append(batch, file.Data), copied+int64(len(file.Data))
		}
		if copied-flushed >= batchBytes {
			if err := s.Space.Pin(ctx, batch); err != nil {
				return err
			}
			batch, flushed = nil, copied
		}
	}
	if len(batch) > 0 {
		if err := s.Space.Pin(ctx, batch); err != nil {
			return err
		}
	}
	for _, r := range s.files {
		if r.Copy != "" {
			delete(pinned, r.copyHash())
		}
	}
	if err := s.Space.Unpin(ctx, slices.Collect(maps.Keys(pinned))); err != nil {
		return err
	}
	// A few files are read again sooner than all the records are written.
	if len(unknown) < 64 && read < 1<<20 {
		return nil
	}
	return saveRecords(s.Space, s.files)
}

func (t Tracker) read(name string) (*store.File, error) {
	target, err := t.Guard.Exact(name, workspace.Read)
	if err != nil {
		return nil, err
	}
	return t.Guard.Load(target)
}

// BlobID returns the name that git gives to data in a repository whose ids
// have the given length.
func BlobID(data []byte, length int) string {
	hash := sha1.New()
	if length == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum(nil))
}
