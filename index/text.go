package index

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"kazma/gitread"
	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
)

const (
	batchFiles = 32
	// ripgrepFiles is the smallest number of files for which starting ripgrep saves time.
	ripgrepFiles = 128
	// batchesAhead is how many batches may be scanned before their hits are taken.
	batchesAhead = 256
	// hitsAhead is how many hits a batch may buffer before its scan pauses.
	hitsAhead = 4096
	// hitsAtOnce is how many hits are sent over a channel at a time.
	hitsAtOnce = 128
)

// Hit is a line that matches.
type Hit struct {
	Path string `json:"path"`
	// Line and Column place the first match. Both count from 1, Column in characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Text is the whole line, without its ending.
	Text string `json:"text"`
	// Ranges are the byte offsets in Text of each match, up to 1,000.
	Ranges [][2]int `json:"ranges"`
}

// Text gives each the lines that match, by path and then by line, until it
// returns false. It reads the files themselves, so it needs no symbol index.
func (x *Index) Text(ctx context.Context, q Query, each func(Hit) bool) error {
	pattern, err := grep.Compile(q.Pattern, q.Options())
	if err != nil {
		return &QueryError{err.Error()}
	}
	s, err := x.newSelector(q)
	if err != nil {
		return err
	}
	search := &textSearch{Index: x, pattern: pattern, limit: q.Limit, unsaved: q.Unsaved, sourceFirst: q.SourceFirst}
	defer search.workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if pattern.Slow() {
		search.ripgrep, _ = gitread.LookPath(x.options.Env, "rg") // it is optional
	}
	early := &scan{}
	all := x.refresh
	if !x.options.Live {
		// A single search does not need the files' stamps. It starts on the tracked files while
		// git is still listing untracked ones.
		all = func(ctx context.Context) ([]*file, error) {
			l := x.newLister(s.base)
			if s.named == "" && !q.SourceFirst && len(q.Unsaved) == 0 {
				l.onTracked = func(tracked []string) {
					early = search.start(ctx, selection{base: s.base, files: s.narrow(filesFromPaths(tracked))})
				}
			}
			err := l.list(ctx, x.repository(), "")
			return filesFromPaths(l.paths), err
		}
	}
	chosen, err := x.choose(ctx, s, all)
	if err != nil {
		return err
	}
	chosen.files = s.withUnsaved(chosen.files, q.Unsaved)
	if q.SourceFirst {
		chosen.files = sourceFirst(chosen.files)
	}
	late := search.start(ctx, chosen)
	var last []Hit // the hits in generated files, which wait for the others
	for count := 0; q.Limit <= 0 || count < q.Limit; count++ {
		from, hit := late, late.peek(ctx)
		if other := early.peek(ctx); other != nil && (hit == nil || other.Path < hit.Path) {
			from, hit = early, other
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if hit == nil {
			break
		}
		from.remaining = from.remaining[1:]
		if search.isGenerated(hit.Path) {
			last = append(last, *hit)
		} else if !each(*hit) {
			return nil
		}
	}
	for _, hit := range last {
		if !each(hit) {
			break
		}
	}
	return nil
}

// textSearch is what the scans of one query share.
type textSearch struct {
	*Index
	pattern *grep.Pattern
	limit   int
	unsaved map[string][]byte
	ripgrep string
	workers sync.WaitGroup
	// If sourceFirst is set, generated holds the path of each file with a hit whose header says that it is generated.
	sourceFirst bool
	generated   sync.Map
}

func (t *textSearch) isGenerated(path string) (found bool) {
	if t.sourceFirst {
		_, found = t.generated.Load(path)
	}
	return found
}

// scan reads files in parallel, in batches, and yields their hits in order.
type scan struct {
	batches   []chan []Hit // each is closed after its last hits
	remaining []Hit        // the part of current that has not been returned yet
	current   []Hit
	pool      *sync.Pool
	// slots holds one value for each batch that was started and is not consumed yet. Its
	// capacity limits how far the workers run ahead.
	slots chan struct{}
}

// peek returns the next hit, or nil at the end.
func (s *scan) peek(ctx context.Context) *Hit {
	for len(s.remaining) == 0 {
		if s.current != nil {
			clear(s.current)
			s.pool.Put((*[hitsAtOnce]Hit)(s.current[:hitsAtOnce]))
			s.current = nil
		}
		if len(s.batches) == 0 {
			return nil
		}
		var open bool
		select {
		case s.current, open = <-s.batches[0]:
			s.remaining = s.current
		case <-ctx.Done():
			return nil
		}
		if !open {
			s.batches = s.batches[1:]
			<-s.slots
		}
	}
	return &s.remaining[0]
}

func (t *textSearch) start(ctx context.Context, chosen selection) *scan {
	size := batchFiles
	useRipgrep := t.ripgrep != "" && len(chosen.files) >= ripgrepFiles
	if useRipgrep {
		size = grep.RipgrepBatch()
	} else if t.options.Live && !chosen.unindexed {
		size *= 8 // filters dismiss most files
	}
	parts := slices.Collect(slices.Chunk(chosen.files, size))
	batches := make([]chan []Hit, len(parts))
	for i := range batches {
		batches[i] = make(chan []Hit, hitsAhead/hitsAtOnce)
	}
	ahead := batchesAhead * batchFiles / size
	if t.options.Live && t.limit > 0 { // a finder's short query fills its limit from the first batch or two
		ahead = min(ahead, 2*runtime.GOMAXPROCS(0))
	}
	turns := make(chan struct{}, ahead)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(parts)) {
		t.workers.Go(func() {
			w := textWorker{textSearch: t, chosen: chosen, reader: disk.NewReader(chosen.base), scanner: t.scanners.Get().(*grep.Scanner)}
			defer w.reader.Close()
			defer t.scanners.Put(w.scanner)
			for {
				select {
				case turns <- struct{}{}:
				case <-ctx.Done():
					return
				}
				i := int(next.Add(1)) - 1
				if i >= len(parts) {
					return
				}
				w.batch(ctx, parts[i], useRipgrep, batches[i])
			}
		})
	}
	return &scan{batches: batches, slots: turns, pool: &t.hitSlices}
}

type textWorker struct {
	*textSearch
	chosen  selection
	reader  *disk.Reader
	scanner *grep.Scanner
}

// batch sends the hits of some files to out, and closes it.
func (w *textWorker) batch(ctx context.Context, files []*file, useRipgrep bool, out chan<- []Hit) {
	defer close(out)
	var lines map[string][]int
	if useRipgrep {
		lines = w.askRipgrep(ctx, files)
	}
	var hits []Hit
	var name string
	var unchecked io.ReaderAt // the file being scanned, until its header has been checked
	count := 0
	flush := func() {
		select {
		case out <- hits:
		case <-ctx.Done():
		}
		hits = nil
	}
	wanted := func() bool { return (w.limit <= 0 || count < w.limit) && ctx.Err() == nil }
	add := func(m grep.Match) bool {
		if w.sourceFirst && unchecked != nil && hasGeneratedHeader(unchecked) {
			w.generated.Store(name, true)
		}
		unchecked = nil
		if hits == nil {
			hits = w.hitSlices.Get().(*[hitsAtOnce]Hit)[:0]
		}
		hits = append(hits, Hit{name, m.Line, utf8.RuneCountInString(m.Text[:m.Ranges[0][0]]) + 1, m.Text, m.Ranges})
		count++
		if len(hits) == hitsAtOnce {
			flush()
		}
		return wanted()
	}
	for _, f := range files {
		if text, ok := w.unsavedText(f); ok && wanted() {
			name = w.chosen.resultPrefix + f.path
			unchecked = nil
			w.scanner.Scan(w.pattern, bytes.NewReader(text), int64(len(text)), nil, add)
			continue
		}
		filter := f.filter.Load()
		if !filter.MayMatch(w.pattern) || lines != nil && lines[f.path] == nil {
			continue
		}
		if !wanted() {
			break
		}
		opened, err := w.reader.Open(f.path)
		if err != nil {
			continue // a link, a file that is gone, or one that may not be read
		}
		if opened.Stamp != f.stamp {
			filter = nil
		}
		name = w.chosen.resultPrefix + f.path
		unchecked = opened
		if lines != nil {
			w.scanner.ScanLines(w.pattern, opened, opened.Stamp.Size, lines[f.path], add)
		} else {
			w.scanner.Scan(w.pattern, opened, opened.Stamp.Size, filter, add)
		}
		opened.Close()
	}
	if len(hits) > 0 {
		flush()
	}
}

func (w *textWorker) unsavedText(f *file) (text []byte, ok bool) {
	if len(w.unsaved) == 0 {
		return nil, false
	}
	text, ok = w.unsaved[w.chosen.resultPrefix+f.path]
	return text, ok
}

// askRipgrep returns the lines worth matching, or nil if all must be tried.
func (w *textWorker) askRipgrep(ctx context.Context, files []*file) map[string][]int {
	var names []string
	for _, f := range files {
		if !f.filter.Load().MayMatch(w.pattern) {
			continue
		}
		if f.stamp != (disk.Stamp{}) { // the list of files has it as a regular one
			names = append(names, f.path)
		} else if _, err := w.reader.Stat(f.path); err == nil { // rg would follow a link that it is given
			names = append(names, f.path)
		}
	}
	if len(names) == 0 {
		return nil
	}
	lines, _ := grep.Ripgrep{Program: w.ripgrep, Dir: w.chosen.base, Env: w.options.Env, Log: w.options.Log}.Lines(ctx, w.pattern, names)
	return lines
}
