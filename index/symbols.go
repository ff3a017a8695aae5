package index

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
	"kazma/index/internal/outline"
	"kazma/index/internal/symtab"
	"kazma/index/regex"
)

const (
	tablesAtOnce = 64
	// minFilesPerWorker and minReadsPerWorker are the least work that justifies another goroutine.
	minFilesPerWorker = 2000
	minReadsPerWorker = 12
)

// Symbol is a definition.
type Symbol struct {
	Name string `json:"name"`
	// Kind is function, method, class, struct, interface, trait, enum, type, table,
	// macro, module, constant, variable, prototype or heading.
	Kind string `json:"kind"`
	// Container is the name of the type, function, module or heading that it belongs to.
	Container string `json:"container,omitempty"`
	Signature string `json:"signature"`
	Path      string `json:"path"`
	// Line and Column place the name. Both count from 1, Column in characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Exact says that the query gave the whole name.
	Exact bool `json:"exact"`
}

func newSymbol(path string, d outline.Definition, source []byte) Symbol {
	return Symbol{
		Name: d.Name, Kind: d.Kind.String(), Container: d.Container, Signature: outline.Signature(source),
		Path: path, Line: d.Line, Column: d.Column,
	}
}

// Symbols finds definitions by name, best first. "Server.Serve" narrows by
// container. It first parses whatever has changed, unless [Query.Partial] applies.
func (x *Index) Symbols(ctx context.Context, q Query) ([]Symbol, error) {
	query, err := symbolQuery(q)
	if err != nil {
		return nil, err
	}
	s, err := x.newSelector(q)
	if err != nil || x.store == "" {
		return nil, err
	}
	all := func(ctx context.Context) ([]*file, error) { return x.parsedFiles(ctx, q, query) }
	if q.Partial && x.firstBuild.Load() {
		all = func(ctx context.Context) ([]*file, error) {
			files, err := x.refresh(ctx)
			x.parseLikelyFiles(ctx, q, files)
			return files, err
		}
	}
	chosen, err := x.choose(ctx, s, all)
	if err != nil {
		return nil, err
	}
	if chosen.unindexed {
		x.parseUnindexed(ctx, chosen)
	}
	best := newTopCandidates(q.Limit)
	var merging sync.Mutex
	search := func(find func(*symtab.Query, *symtab.Table, string, symtab.Sink)) {
		inParallel(len(chosen.files), minFilesPerWorker, func(from, to int) {
			own := query.Clone()
			sink := &symbolSink{topCandidates: newTopCandidates(q.Limit)}
			for ; from < to && ctx.Err() == nil; from += tablesAtOnce {
				sink.visit(chosen.files[from:min(from+tablesAtOnce, to)], from, func(table *symtab.Table, path string) { find(own, table, path, sink) })
			}
			merging.Lock()
			defer merging.Unlock()
			best.kept = append(best.kept, sink.kept...)
		})
	}
	search((*symtab.Query).FindByPrefix)
	if q.Fuzzy && !best.full() {
		search((*symtab.Query).FindFuzzy)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	symbols := toSymbols(chosen, best.best())
	if q.Word && !q.Regex {
		symbols = slices.DeleteFunc(symbols, func(s Symbol) bool { return !s.Exact })
	}
	return symbols, nil
}

// inParallel divides the range [0,n) among the processors, in parts of at least the given size, and waits for all.
func inParallel(n, least int, work func(from, to int)) {
	shares := max(min(runtime.GOMAXPROCS(0), n/least), 1)
	var others sync.WaitGroup
	for i := 1; i < shares; i++ {
		others.Go(func() { work(i*n/shares, (i+1)*n/shares) })
	}
	work(0, n/shares)
	others.Wait()
}

func symbolQuery(q Query) (*symtab.Query, error) {
	name := strings.TrimSpace(q.Pattern)
	if name == "" {
		return nil, &QueryError{"the pattern is empty; type the name to find"}
	}
	if !q.Regex {
		return symtab.NewQuery(name, q.IgnoreCase || q.Fuzzy), nil
	}
	re, err := regex.Compile(q.Pattern, q.Options())
	if err != nil {
		return nil, &QueryError{err.Error()}
	}
	return symtab.NewRegexpQuery(re), nil
}

// symbolSink ranks the matches of the file that is being searched.
type symbolSink struct {
	*topCandidates
	file int32
	role role
}

// visit calls find with the table of each file. First is the index of files[0] in the whole selection.
func (s *symbolSink) visit(files []*file, first int, find func(table *symtab.Table, path string)) {
	// A look-up spends most of its time on cache misses. In a separate loop, the processor can overlap them.
	var tables [tablesAtOnce]*symtab.Table
	var roles [tablesAtOnce]role
	for i, f := range files {
		tables[i] = f.symbols.Load()
	}
	for i, table := range tables {
		if table != nil && table.Generated {
			roles[i] = generated
		} else if table != nil {
			roles[i] = files[i].role()
		}
	}
	for i, table := range tables {
		if table != nil {
			s.file = int32(first + i)
			s.role = roles[i]
			find(table, files[i].Path)
		}
	}
}

// rank gives types and functions the same best rank, followed by the other kinds in their order.
func (s *symbolSink) rank(m symtab.Match) uint64 {
	return rankOf(int(m.Tier), int(s.role), m.Cost, int(max(m.Kind, outline.Method)), m.Length)
}

func (s *symbolSink) Wants(m symtab.Match) bool { return s.rank(m) < s.cutoff }

func (s *symbolSink) Add(m symtab.Match) { s.add(candidate{s.rank(m), s.file, int32(m.At)}) }

// parsedFiles returns the files, of which at least those that the query finds something in have their tables.
func (x *Index) parsedFiles(ctx context.Context, q Query, query *symtab.Query) ([]*file, error) {
	files, err := x.list(ctx, q.Listing)
	if err != nil {
		return files, err
	}
	options := buildOptions{workers: runtime.GOMAXPROCS(0)}
	if !x.options.Live {
		options.newTest = func() tableTest {
			own := query.Clone()
			return func(table *symtab.Table, path string) bool { return own.Finds(table, path, q.Fuzzy) }
		}
	}
	// The results are complete even if the store cannot be written.
	_, _ = x.build(ctx, files, options)
	return files, ctx.Err()
}

// parseUnindexed builds the symbol tables of files that are not in the index.
func (x *Index) parseUnindexed(ctx context.Context, chosen selection) {
	reader := disk.NewReader(chosen.base)
	defer reader.Close()
	for _, f := range chosen.files {
		if ctx.Err() != nil || !outline.Supported(f.Path) {
			continue
		}
		if opened, err := reader.Open(f.Path); err == nil {
			if opened.Stamp.Size <= x.options.MaxParseBytes {
				data := readPart(opened, 0, int(opened.Stamp.Size))
				f.symbols.Store(symtab.Build(f.Path, data, grep.Text(data)))
			}
			opened.Close()
		}
	}
}

func readPart(f *disk.File, start, end int) []byte {
	data := make([]byte, end-start)
	n, _ := f.ReadAt(data, int64(start)) // less, if it has just been cut short
	return data[:n]
}

// toSymbols turns the best candidates into symbols. It reads their signatures from the files,
// since keeping every signature would double the memory that the tables take.
func toSymbols(chosen selection, results []candidate) []Symbol {
	symbols := make([]Symbol, len(results))
	byFile := map[int32][]int{}
	var order []int32
	for i, c := range results {
		if byFile[c.file] == nil {
			order = append(order, c.file)
		}
		byFile[c.file] = append(byFile[c.file], i)
	}
	slices.Sort(order)
	inParallel(len(order), minReadsPerWorker, func(from, to int) {
		reader := disk.NewReader(chosen.base)
		defer reader.Close()
		for _, n := range order[from:to] {
			f := chosen.files[n]
			table := f.symbols.Load()
			opened, err := reader.Open(f.Path)
			var text []byte
			if err == nil && table.Decoded {
				text = grep.Text(readPart(opened, 0, int(opened.Stamp.Size)))
			}
			for _, i := range byFile[n] {
				d := table.At(int(results[i].at))
				source := text[min(d.Start, len(text)):min(d.End, len(text))]
				if err == nil && !table.Decoded {
					source = readPart(opened, d.Start, d.End)
				}
				symbols[i] = newSymbol(chosen.resultPrefix+f.Path, d, source)
				symbols[i].Exact = results[i].rank < rankOf(int(symtab.Prefix), 0, 0, 0, 0)
			}
			if err == nil {
				opened.Close()
			}
		}
	})
	return symbols
}
