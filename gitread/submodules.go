package gitread

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gitlinks caches the paths of the submodules, with a hash of the index that they were read from.
type gitlinks struct {
	seed  maphash.Seed
	sum   uint64
	paths []string
}

// submodules opens the checked-out submodules of the whole work tree. They come
// from the index, since git enters them whether or not .gitmodules lists them.
func (r *Repo) submodules(ctx context.Context) ([]*Repo, error) {
	r.mu.Lock()
	links := r.links
	r.mu.Unlock()
	first := links.seed == maphash.Seed{}
	if first {
		links.seed = maphash.MakeSeed()
	}
	sum, err := r.hashIndex(links.seed)
	if err != nil {
		return nil, err
	}
	if first || sum != links.sum {
		entries, err := r.listIndex(ctx, true)
		if err != nil {
			return nil, err
		}
		links.sum, links.paths = sum, nil
		for _, e := range entries {
			if !wellFormed(e.Path) {
				return nil, refuse("git's index names %q, which is not a path in the work tree; rebuild it with an approved `git read-tree HEAD`", e.Path)
			}
			if e.Submodule() {
				links.paths = append(links.paths, e.Path)
			}
		}
		if after, err := r.hashIndex(links.seed); err == nil && after == sum {
			r.mu.Lock()
			r.links = links
			r.mu.Unlock()
		}
	}
	var subs []*Repo
	for _, path := range slices.Compact(slices.Clone(links.paths)) {
		if sub := r.nested(filepath.Join(r.top, filepath.FromSlash(path))); sub != nil {
			subs = append(subs, sub)
		}
	}
	return subs, nil
}

// hashIndex digests the index and the shared files of a split index.
func (r *Repo) hashIndex(seed maphash.Seed) (uint64, error) {
	entries, err := os.ReadDir(r.gitDir)
	if err != nil {
		return 0, err
	}
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, entry := range entries {
		if name := strings.ToLower(entry.Name()); name != "index" && !strings.HasPrefix(name, "sharedindex.") {
			continue
		}
		f, _, err := openRegular(filepath.Join(r.gitDir, entry.Name()))
		if err == nil {
			_, err = io.Copy(&hash, f)
			f.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
	}
	return hash.Sum64(), nil
}
