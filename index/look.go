package index

import (
	"context"
	"slices"
	"sync"
	"time"

	"kazma/index/internal/disk"
	"kazma/index/internal/listing"
)

// look returns the versions that the files have now, sorted by path. Short of a rescan, it reads
// only those of new and dirty files.
func (x *Index) look(ctx context.Context, needed refreshLevel, dirty map[string]bool) ([]disk.Version, error) {
	if !x.options.Live {
		return x.lookOnce(ctx)
	}
	known := x.tree.files
	paths := pathsOf(known)
	if needed != restat {
		var err error
		paths, err = x.listAndWatch(ctx, needed == rescan)
		if err != nil {
			return nil, err
		}
	}
	if needed == rescan {
		return x.statAll(paths), nil
	}
	reader := disk.NewReader(x.options.Root)
	defer reader.Close()
	now := time.Now()
	versions := make([]disk.Version, 0, len(paths))
	for _, name := range paths {
		for len(known) > 0 && known[0].Path < name {
			known = known[1:]
		}
		if _, touched := dirty[name]; !touched && len(known) > 0 && known[0].Path == name {
			versions = append(versions, known[0].Version)
		} else if stamp, err := reader.Stat(name); err == nil {
			versions = append(versions, disk.Version{Path: name, Stamp: stamp, Settled: stamp.Settled(now)})
		}
	}
	return versions, nil
}

// lookOnce is look for a process that does not watch. It asks one that does. If there is none,
// it takes the paths from the stored listing, and only if that no longer holds does it ask git.
func (x *Index) lookOnce(ctx context.Context) ([]disk.Version, error) {
	l := x.newLister(x.options.Root)
	if !x.keepsSnapshot() {
		err := l.list(ctx, x.repository(), "")
		return x.statAll(l.paths), err
	}
	go x.snapshot() // the search needs it next
	if versions, ok := x.meetingPlace().Ask(ctx); ok {
		return x.settle(versions), nil
	}
	began := time.Now()
	repo := x.repository()
	key := x.listingKey(repo)
	stored, err := listing.Read(x.listingPath(), key)
	if err == nil && x.stillHolds(stored) {
		return x.statAll(stored.Paths), nil
	}
	if err := l.list(ctx, repo, ""); err != nil {
		return nil, err
	}
	var storing sync.WaitGroup
	defer storing.Wait()
	if repo == nil || l.repos[""] != nil {
		storing.Go(func() { _ = x.storeListing(ctx, l, began, key, stored) }) // without it, the next search asks git again
	}
	return x.statAll(l.paths), nil
}

// settle reads again the versions that a watcher saw just after they were written, since they may have settled by now.
func (x *Index) settle(versions []disk.Version) []disk.Version {
	reader := disk.NewReader(x.options.Root)
	defer reader.Close()
	now := time.Now()
	for i := range versions {
		if v := &versions[i]; !v.Settled {
			v.Stamp, _ = reader.Stat(v.Path) // A file that has just gone cannot be opened either.
			v.Settled = v.Stamp.Settled(now)
		}
	}
	return versions
}

// statAll returns the versions of those of some sorted paths that are regular files.
func (x *Index) statAll(paths []string) []disk.Version {
	now := time.Now()
	versions := make([]disk.Version, len(paths))
	inParallel(len(paths), minFilesPerWorker, func(from, to int) {
		reader := disk.NewReader(x.options.Root)
		defer reader.Close()
		for i := from; i < to; i++ {
			if stamp, err := reader.Stat(paths[i]); err == nil {
				versions[i] = disk.Version{Path: paths[i], Stamp: stamp, Settled: stamp.Settled(now)}
			}
		}
	})
	return slices.DeleteFunc(versions, func(v disk.Version) bool { return v.Path == "" })
}

// Listing lets the queries of one search share one look at the files. The zero value is ready to use.
type Listing struct {
	files []*file
	taken bool
}

// list returns the files as they are now, or as the first query that was given the listing found them.
func (x *Index) list(ctx context.Context, shared *Listing) ([]*file, error) {
	if shared == nil || x.options.Live {
		return x.refresh(ctx)
	}
	if !shared.taken {
		files, err := x.refresh(ctx)
		if err != nil {
			return nil, err
		}
		*shared = Listing{files, true}
	}
	return shared.files, nil
}
