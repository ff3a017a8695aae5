package baseline

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"kazma/core/internal/store"
)

// Nothing in this file reports an error: a file that cannot be removed now only
// takes room, and is removed after a later recording.

// maxIdleTime is how long a workspace keeps its latest baseline without using it.
const maxIdleTime = 14 * 24 * time.Hour

// Release removes what only this baseline needed. Its pin must be gone from the store.
func (b *Baseline) Release(ctx context.Context) {
	_ = os.Remove(b.logFile())
	name, _ := os.ReadFile(filepath.Join(b.tree.dir(), latestName))
	if string(name) == b.pin.Manifest {
		return
	}
	// If another process holds the lock, it is recording, which may take long. So do not wait for it.
	lock := flock.New(filepath.Join(b.tree.dir(), lockName))
	defer lock.Close()
	locked, _ := lock.TryLock()
	if locked {
		latest, latestName := b.tree.latest()
		b.tree.removeUnreferenced(ctx, latestName, latest)
	}
}

// removeUnreferenced removes the files that neither the latest baseline nor a pinned one needs, with the lock held.
func (t Tree) removeUnreferenced(ctx context.Context, name string, latest *manifest) {
	pins, err := t.Space.Pins(context.WithoutCancel(ctx))
	if err != nil {
		return
	}
	needed := map[string]bool{lockName: true, latestName: true, name: true}
	manifests := []*manifest{latest}
	for _, pin := range pins {
		if pin.Tree != t.Name {
			continue
		}
		needed[pin.Owner+logSuffix] = true
		if needed[pin.Manifest] {
			continue
		}
		needed[pin.Manifest] = true
		m, err := readManifest(t.dir(), pin.Manifest)
		if err != nil {
			return
		}
		manifests = append(manifests, m)
	}
	for _, m := range manifests {
		for pack := range m.packBytes() {
			needed[pack] = true
		}
	}
	removeExcept(t.dir(), needed)
}

func removeExcept(dir string, needed map[string]bool) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if !needed[file.Name()] {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

// evictNeighbours drops the latest baselines of other workspaces that are gone
// or idle, and the least recently used ones past the budget.
func (t Tree) evictNeighbours(ctx context.Context) {
	type cache struct {
		store.Neighbour
		dir  string
		used time.Time
	}
	neighbours, _ := t.Space.Neighbours(ctx)
	var caches []cache
	for _, n := range neighbours {
		dir := filepath.Join(n.Dir, folderName)
		info, err := os.Stat(filepath.Join(dir, latestName))
		if err == nil {
			caches = append(caches, cache{n, dir, info.ModTime()})
		}
	}
	slices.SortFunc(caches, func(a, b cache) int { return b.used.Compare(a.used) })
	room := t.Budget
	for _, c := range caches {
		size := folderSize(c.dir)
		_, err := os.Stat(c.Root)
		if err == nil && size <= room && t.Space.Store.Now().Sub(c.used) < maxIdleTime {
			room -= size
			continue
		}
		t.evict(ctx, c.Neighbour, c.dir)
	}
}

func (t Tree) evict(ctx context.Context, n store.Neighbour, dir string) {
	lock := flock.New(filepath.Join(dir, lockName))
	defer lock.Close()
	locked, _ := lock.TryLock()
	if !locked {
		return
	}
	pinned, err := t.Space.HasPins(ctx, n)
	if err == nil && !pinned {
		removeExcept(dir, map[string]bool{lockName: true})
	}
}

// Size returns the bytes that a workspace's baselines take.
func Size(space *store.Space) int64 { return folderSize(space.File(folderName)) }

func folderSize(dir string) (size int64) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		info, err := file.Info()
		if err == nil {
			size += info.Size()
		}
	}
	return size
}
