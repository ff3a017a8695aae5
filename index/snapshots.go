package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/snapshot"
	"kazma/index/internal/symtab"
)

const (
	// A new snapshot is written once the old one lacks more than one part in staleShare of the tree.
	staleShare = 64
	// openCost is what opening a file costs, as a number of bytes read.
	openCost = 8 << 10
	// snapshotInterval is the least time between two snapshots of a Live index.
	snapshotInterval = time.Minute
)

// snapshots holds the snapshot that an index reads.
type snapshots struct {
	// usable says whether the index keeps one at all.
	usable  func() bool
	opening sync.Once
	current atomic.Pointer[snapshot.Snapshot]
	written time.Time // guarded by Index.building
}

// keepsSnapshot reports whether filters are stored. That is safe only where a file's stamp shows every write.
func (x *Index) keepsSnapshot() bool { return x.snapshots.usable() }

func (x *Index) besideDatabase(extension string) string {
	return strings.TrimSuffix(x.options.Database, filepath.Ext(x.options.Database)) + extension
}

func (x *Index) snapshotPath() string { return x.besideDatabase(".snapshot") }

// snapshot returns the current snapshot, or nil.
func (x *Index) snapshot() *snapshot.Snapshot {
	x.snapshots.opening.Do(x.reopenSnapshot)
	return x.snapshots.current.Load()
}

func (x *Index) reopenSnapshot() {
	if x.keepsSnapshot() {
		opened, _ := snapshot.Open(x.snapshotPath()) // one that is missing or damaged is written again
		x.snapshots.current.Store(opened)
	}
}

// discardSnapshot stops using the snapshot, and removes it so that the next build writes another.
func (x *Index) discardSnapshot() error {
	x.snapshots.opening.Do(func() {})
	x.snapshots.current.Store(nil)
	if err := os.Remove(x.snapshotPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// entriesOf returns, for each of some sorted files, the snapshot's entry for that very version, or nil.
func entriesOf(s *snapshot.Snapshot, files []*file) []*snapshot.Entry {
	entries := make([]*snapshot.Entry, len(files))
	if s == nil {
		return entries
	}
	rest := s.Entries
	for i, f := range files {
		if len(rest) > 0 && rest[0].Path != f.Path {
			at, _ := slices.BinarySearchFunc(rest, f.Path, func(e snapshot.Entry, path string) int { return strings.Compare(e.Path, path) })
			rest = rest[at:]
		}
		if len(rest) == 0 || rest[0].Path != f.Path {
			continue
		}
		if f.Settled && rest[0].Stamp == f.Stamp {
			entries[i] = &rest[0]
		}
		rest = rest[1:]
	}
	return entries
}

// tableTest reports whether a file's table is of use to a query. It is for one goroutine.
type tableTest func(table *symtab.Table, path string) bool

// loadFromSnapshot gives some sorted files their tables from the snapshot, and returns those that it does not cover.
// If newTest is not nil, it loads only the tables that pass such a test, and leaves the other files unprocessed.
func (x *Index) loadFromSnapshot(files []*file, newTest func() tableTest) (uncovered []*file) {
	s := x.snapshot()
	var covered []*file
	var entries []*snapshot.Entry
	for i, entry := range entriesOf(s, files) {
		switch f := files[i]; {
		case entry != nil && entry.HasTable() && f.Stamp.Size <= x.options.MaxParseBytes:
			covered = append(covered, f)
			entries = append(entries, entry)
		case entry != nil && !x.wantsSymbols(f):
			f.processed.Store(true)
		default:
			uncovered = append(uncovered, f)
		}
	}
	if len(covered) == 0 {
		return uncovered
	}
	var damaged atomic.Bool
	inParallel(len(covered), minFilesPerWorker, func(from, to int) {
		var wanted tableTest
		if newTest != nil {
			wanted = newTest()
		}
		err := s.Tables(entries[from:to], func(i int, table *symtab.Table) {
			if f := covered[from+i]; wanted == nil || wanted(table, f.Path) {
				f.symbols.Store(table.Clone())
				f.previousSymbols.Store(nil)
				f.processed.Store(true)
			}
		})
		if err != nil {
			damaged.Store(true)
		}
	})
	if damaged.Load() {
		_ = x.discardSnapshot() // if it stays, the next process finds the damage too
		return unprocessed(files)
	}
	return uncovered
}

// snapshotIsStale reports whether a new snapshot would save enough work. The files are all that there are.
func (x *Index) snapshotIsStale(files []*file) bool {
	s := x.snapshot()
	var whole, lacking int64
	for i, entry := range entriesOf(s, files) {
		f := files[i]
		cost := openCost + f.Stamp.Size
		if entry != nil && !entry.Filtered() || !f.Settled {
			continue // a snapshot cannot spare a search this file
		}
		whole += cost
		if entry == nil || !entry.HasTable() && f.symbols.Load() != nil {
			lacking += cost
		}
	}
	return lacking*staleShare > whole || s != nil && len(s.Entries) > 2*len(files)
}

// updateSnapshot writes a new snapshot if that is worth it. The caller holds x.building.
// Results do not depend on a snapshot, so failing to write one is no error.
func (x *Index) updateSnapshot(ctx context.Context, files []*file) {
	if !x.keepsSnapshot() || x.options.Live && time.Since(x.snapshots.written) < snapshotInterval || !x.snapshotIsStale(files) {
		return
	}
	x.snapshots.written = time.Now()
	old := x.snapshot()
	if snapshot.Write(x.snapshotPath(), func() ([]snapshot.File, error) { return x.collect(ctx, files) }) != nil {
		return
	}
	x.reopenSnapshot()
	for i, entry := range entriesOf(x.snapshot(), files) {
		if entry != nil {
			files[i].filter.Store(nil)
		}
	}
	if x.options.Live {
		gatherTables(files)
	}
	var gone []symtab.Row
	for i := 0; old != nil && i < len(old.Entries); i++ {
		if _, found := find(files, old.Entries[i].Path); !found {
			gone = append(gone, symtab.Row{Path: old.Entries[i].Path})
		}
	}
	_ = x.store.Save(ctx, gone) // rows that are left only take room
}

// gatherTables moves the files' tables together. They were made among the garbage of parsing,
// and so keep many pages that are mostly empty from going back to the system.
func gatherTables(files []*file) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.symbols.Load() == nil })
	tables := make([]*symtab.Table, len(files))
	for i, f := range files {
		tables[i] = f.symbols.Load()
	}
	gathered := symtab.Gather(tables)
	for i, f := range files {
		f.symbols.Store(&gathered[i])
	}
}

// collect gathers what goes into a new snapshot: from memory, from the old snapshot, or else from the files.
func (x *Index) collect(ctx context.Context, files []*file) ([]snapshot.File, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !f.Settled })
	all := make([]snapshot.File, len(files))
	for i, f := range files {
		all[i] = snapshot.File{Version: f.Version, Filter: f.filter.Load(), Table: f.symbols.Load()}
	}
	if old := x.snapshot(); old != nil {
		_ = copyFromSnapshot(old, entriesOf(old, files), all) // what is damaged is computed again
	}
	inParallel(len(all), minReadsPerWorker, func(from, to int) {
		reader := disk.NewReader(x.options.Root)
		defer reader.Close()
		var scanner grep.Scanner
		for i := from; i < to && ctx.Err() == nil; i++ {
			if all[i].Filter != nil {
				continue
			}
			if opened, err := reader.Open(all[i].Path); err == nil {
				all[i].Filter = scanner.Filter(opened, opened.Stamp.Size)
				opened.Close()
			}
		}
	})
	return all, ctx.Err()
}

// copyFromSnapshot fills in the filters and tables that files lack from their entries, which may be nil.
func copyFromSnapshot(s *snapshot.Snapshot, entries []*snapshot.Entry, files []snapshot.File) error {
	filterOf, err := s.Filters()
	if err != nil {
		return err
	}
	var withTable []*snapshot.Entry
	var lacking []*snapshot.File
	for i, entry := range entries {
		if entry != nil && files[i].Filter == nil {
			files[i].Filter = filterOf(entry)
		}
		if entry != nil && files[i].Table == nil && entry.HasTable() {
			withTable = append(withTable, entry)
			lacking = append(lacking, &files[i])
		}
	}
	return s.Tables(withTable, func(i int, table *symtab.Table) { lacking[i].Table = table.Clone() })
}
