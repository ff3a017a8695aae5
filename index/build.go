package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize/english"

	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/outline"
	"kazma/index/internal/symtab"
)

const (
	// saveEvery bounds both what an interrupted build loses and how long it locks the store.
	saveEvery = 1000
	// reloadAbove is how many unread files make it worth asking the store whether another process has read them.
	reloadAbove = 200
)

// Stats describes an index after an update.
type Stats struct {
	// Files counts all that a search reads, and Parsed those that this update had to parse.
	Files, Parsed, Symbols int
}

// String says how much the index holds.
func (s Stats) String() string {
	return english.Plural(s.Symbols, "definition", "") + " in " + english.Plural(s.Files, "file", "")
}

// Update brings the index up to date, or with rebuild, makes it anew.
// If progress is not nil, it is called from one goroutine at a time.
func (x *Index) Update(ctx context.Context, rebuild bool, progress func(Progress)) (Stats, error) {
	if rebuild {
		if err := x.reset(ctx); err != nil {
			return Stats{}, err
		}
	}
	files, err := x.refresh(ctx)
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Files: len(files)}
	stats.Parsed, err = x.build(ctx, files, buildOptions{workers: runtime.GOMAXPROCS(0), progress: progress})
	for _, f := range files {
		if table := f.symbols.Load(); table != nil {
			stats.Symbols += table.Len()
		}
	}
	return stats, err
}

func (x *Index) reset(ctx context.Context) error {
	for _, g := range []contextMutex{x.building, x.tree.contextMutex} {
		if err := g.lock(ctx); err != nil {
			return err
		}
		defer g.unlock()
	}
	x.tree.files = nil
	x.tree.upToDate = false
	x.tree.scanned = false
	if x.store == "" {
		return nil
	}
	x.snapshots.written = time.Time{}
	return errors.Join(os.RemoveAll(x.listingPath()), x.discardSnapshot(), x.store.Clear(ctx))
}

func (x *Index) wantsSymbols(f *file) bool {
	return x.store != "" && f.Stamp.Size <= x.options.MaxParseBytes && outline.Supported(f.Path)
}

// buildOptions says how to build. Progress and newTest may be nil.
type buildOptions struct {
	workers  int
	progress func(Progress)
	// newTest, if set, picks the tables that are loaded from the snapshot.
	newTest func() tableTest
}

// build gives all files their tables, and in a Live index their filters. An error of the store leaves
// the tables in memory whole.
func (x *Index) build(ctx context.Context, files []*file, o buildOptions) (parsed int, err error) {
	if err := x.building.lock(ctx); err != nil {
		return 0, err
	}
	defer x.building.unlock()
	if len(files) > 0 && len(files) == len(x.built) && &files[0] == &x.built[0] {
		return 0, nil
	}
	unread := x.loadFromSnapshot(unprocessed(files), o.newTest)
	var gone []symtab.Row
	var loadErr error
	if x.store != "" && (!x.loaded || len(unread) > reloadAbove) {
		gone, loadErr = x.loadFromStore(ctx, files, unread)
		x.loaded = loadErr == nil
	}
	parsed, err = x.readFiles(ctx, unread, gone, o)
	if ctx.Err() != nil {
		return parsed, ctx.Err()
	}
	if o.newTest == nil {
		x.built = files
	}
	x.updateSnapshot(ctx, files)
	return parsed, cmp.Or(err, loadErr)
}

func unprocessed(files []*file) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.processed.Load() })
}

// readFiles processes files, and saves their tables after the given rows.
func (x *Index) readFiles(ctx context.Context, unread []*file, rows []symtab.Row, o buildOptions) (parsed int, err error) {
	var next atomic.Int64
	var group sync.WaitGroup
	var mu sync.Mutex // guards rows, parsed, err and done
	done := 0
	for range min(o.workers, len(unread)) {
		group.Go(func() {
			r := fileReader{Index: x, disk: disk.NewReader(x.options.Root)}
			defer r.disk.Close()
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(unread) {
					return
				}
				row, fresh := r.read(unread[i])
				mu.Lock()
				if row.Table != nil {
					rows = append(rows, row)
				}
				if fresh {
					parsed++
				}
				done++
				if o.progress != nil {
					o.progress(Progress{done, len(unread)})
				}
				var batch []symtab.Row
				if len(rows) >= saveEvery {
					batch, rows = rows, nil
				}
				mu.Unlock()
				if saveErr := x.store.Save(ctx, batch); saveErr != nil {
					mu.Lock()
					err = cmp.Or(err, saveErr)
					mu.Unlock()
				}
			}
		})
	}
	group.Wait()
	return parsed, cmp.Or(x.store.Save(context.WithoutCancel(ctx), rows), err)
}

// loadFromStore reads the tables of unread files from the store. If they are so many that it reads
// the whole store, it returns rows that delete the tables of files that no longer exist.
func (x *Index) loadFromStore(ctx context.Context, files, unread []*file) (gone []symtab.Row, err error) {
	lacking := slices.DeleteFunc(slices.Clone(unread), func(f *file) bool { return f.symbols.Load() != nil || !x.wantsSymbols(f) })
	take := func(row symtab.Row) {
		at, _ := find(lacking, row.Path)
		f := lacking[at]
		row.Stamp.Linked = f.Stamp.Linked
		if row.Stamp == f.Stamp && f.Settled {
			f.symbols.Store(row.Table)
		} else {
			f.previousSymbols.Store(row.Table)
		}
	}
	switch {
	case len(lacking) == 0:
		return nil, nil
	case len(lacking) < len(files)/4:
		return nil, x.store.Load(ctx, pathsOf(lacking), take)
	}
	err = x.store.LoadAll(ctx, func(name string) bool {
		if _, exists := find(files, name); !exists {
			gone = append(gone, symtab.Row{Path: name})
		}
		_, wanted := find(lacking, name)
		return wanted
	}, take)
	return gone, err
}

// fileReader is one worker of a build.
type fileReader struct {
	*Index
	disk    *disk.Reader
	scanner grep.Scanner
	buf     []byte
}

// read computes a file's filter and symbol table. It returns the row to store, if any,
// and whether it had to parse.
func (r *fileReader) read(f *file) (row symtab.Row, parsed bool) {
	defer f.processed.Store(true)
	defer f.previousSymbols.Store(nil)
	needsTable := f.symbols.Load() == nil && r.wantsSymbols(f)
	if !needsTable && !r.options.Live {
		return row, false
	}
	opened, err := r.disk.Open(f.Path)
	if err != nil {
		return row, false
	}
	defer opened.Close()
	size := opened.Stamp.Size
	if !needsTable || size > r.options.MaxParseBytes {
		f.filter.Store(r.scanner.Filter(opened, size))
		return row, false
	}
	r.buf = slices.Grow(r.buf[:0], int(size))[:size]
	n, _ := opened.ReadAt(r.buf, 0) // If the file has shrunk, the next refresh finds the new version.
	data := r.buf[:n]
	if r.options.Live {
		f.filter.Store(r.scanner.Filter(bytes.NewReader(data), int64(n)))
	}
	row = symtab.Row{Path: f.Path, Table: f.previousSymbols.Load()}
	parsed = row.Table == nil || row.Table.Sum != symtab.Sum(data)
	if parsed {
		row.Table = symtab.Build(f.Path, data, grep.Text(data))
	}
	// For a file that has not settled, the stamp stays zero, which makes the next process compare checksums.
	if f.Settled {
		row.Stamp = f.Stamp
	}
	f.symbols.Store(row.Table)
	return row, parsed
}
