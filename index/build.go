package index

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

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
	stats.Parsed, err = x.build(ctx, files, runtime.GOMAXPROCS(0), progress)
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
	return x.store.Clear(ctx)
}

func (x *Index) wantsSymbols(f *file) bool {
	return x.store != "" && f.stamp.Size <= x.options.MaxParseBytes && outline.Supported(f.path)
}

// build reads the files that have not been read. An error of the store leaves
// the tables in memory whole.
func (x *Index) build(ctx context.Context, files []*file, workers int, progress func(Progress)) (parsed int, err error) {
	if err := x.building.lock(ctx); err != nil {
		return 0, err
	}
	defer x.building.unlock()
	if len(files) > 0 && len(files) == len(x.built) && &files[0] == &x.built[0] {
		return 0, nil
	}
	var unread []*file
	for _, f := range files {
		if !f.processed.Load() {
			unread = append(unread, f)
		}
	}
	var rows []symtab.Row
	if x.store != "" && (!x.loaded || len(unread) > reloadAbove) {
		rows, err = x.load(ctx, files)
		x.loaded = err == nil
	}
	var next atomic.Int64
	var group sync.WaitGroup
	var mu sync.Mutex // guards rows, parsed, err and done
	done := 0
	for range min(workers, len(unread)) {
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
				if progress != nil {
					progress(Progress{done, len(unread)})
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
	if ctx.Err() == nil {
		x.built = files
	}
	return parsed, cmp.Or(ctx.Err(), x.store.Save(context.WithoutCancel(ctx), rows), err)
}

// load reads the tables of the given files from the store. It returns rows that delete the
// tables of files that no longer exist.
func (x *Index) load(ctx context.Context, files []*file) (gone []symtab.Row, err error) {
	var f *file
	err = x.store.Load(ctx, func(name string) bool {
		i, found := find(files, name)
		if !found {
			gone = append(gone, symtab.Row{Path: name})
			return false
		}
		f = files[i]
		return f.symbols.Load() == nil && x.wantsSymbols(f)
	}, func(row symtab.Row) {
		row.Stamp.Linked = f.stamp.Linked
		if row.Stamp == f.stamp && f.settled {
			f.symbols.Store(row.Table)
		} else {
			f.previousSymbols.Store(row.Table)
		}
	})
	return gone, err
}

// fileReader is one worker of a build.
type fileReader struct {
	*Index
	disk    *disk.Reader
	scanner grep.Scanner
	buf     []byte
}

// read computes a file's trigram filter and symbol table. It returns the row to store, if any,
// and whether it had to parse.
func (r *fileReader) read(f *file) (row symtab.Row, parsed bool) {
	defer f.processed.Store(true)
	defer f.previousSymbols.Store(nil)
	needsTable := f.symbols.Load() == nil && r.wantsSymbols(f)
	if !needsTable && !r.options.Live {
		return row, false
	}
	opened, err := r.disk.Open(f.path)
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
	row = symtab.Row{Path: f.path, Table: f.previousSymbols.Load()}
	parsed = row.Table == nil || row.Table.Sum != symtab.Sum(data)
	if parsed {
		row.Table = symtab.Build(f.path, data, grep.Text(data))
	}
	// For a file that has not settled, the stamp stays zero, which makes the next process compare checksums.
	if f.settled {
		row.Stamp = f.stamp
	}
	f.symbols.Store(row.Table)
	return row, parsed
}
