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

	"kazma/index/internal/disk"
	"kazma/index/internal/grep"
)

const (
	batchFiles = 32
	// batchesAhead is how many batches may be scanned before their hits are taken.
	batchesAhead = 256
	// hitsAhead is how many hits a batch may buffer before its scan pauses.
	hitsAhead = 4096
	// hitsAtOnce is how many hits are sent over a channel at a time.
	hitsAtOnce = 128
)

// textSearch reads files for one query.
type textSearch struct {
	*Index
	pattern *grep.Pattern
	chosen  selection
	limit   int
	workers sync.WaitGroup
	// If sourceFirst is set, generated holds the path of each file with a hit whose header says that it is generated.
	sourceFirst bool
	generated   sync.Map
}

// run gives each the hits in the targets, in their order, until it returns false.
func (t *textSearch) run(ctx context.Context, targets []target, each func(Hit) bool) error {
	defer t.workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	hits := t.start(ctx, targets)
	var last []Hit // the hits in generated files, which wait for the others
	for count := 0; t.limit <= 0 || count < t.limit; count++ {
		hit := hits.next(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if hit == nil {
			break
		}
		if t.isGenerated(hit.Path) {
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

// next returns the next hit, or nil at the end. The hit holds until the next call.
func (s *scan) next(ctx context.Context) *Hit {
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
	hit := &s.remaining[0]
	s.remaining = s.remaining[1:]
	return hit
}

func (t *textSearch) start(ctx context.Context, targets []target) *scan {
	parts := slices.Collect(slices.Chunk(targets, batchFiles))
	batches := make([]chan []Hit, len(parts))
	for i := range batches {
		batches[i] = make(chan []Hit, hitsAhead/hitsAtOnce)
	}
	ahead := batchesAhead
	if t.options.Live && t.limit > 0 { // a finder's short query fills its limit from the first batch or two
		ahead = min(ahead, 2*runtime.GOMAXPROCS(0))
	}
	turns := make(chan struct{}, ahead)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(parts)) {
		t.workers.Go(func() {
			w := textWorker{textSearch: t, reader: disk.NewReader(t.chosen.base), scanner: t.scanners.Get().(*grep.Scanner)}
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
				w.batch(ctx, parts[i], batches[i])
			}
		})
	}
	return &scan{batches: batches, slots: turns, pool: &t.hitSlices}
}

type textWorker struct {
	*textSearch
	reader  *disk.Reader
	scanner *grep.Scanner
}

// batch sends the hits of some files to out, and closes it.
func (w *textWorker) batch(ctx context.Context, targets []target, out chan<- []Hit) {
	defer close(out)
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
	for _, t := range targets {
		if !wanted() {
			break
		}
		name = w.chosen.resultPrefix + t.Path
		if t.isUnsaved {
			unchecked = nil
			w.scanner.Scan(w.pattern, bytes.NewReader(t.unsaved), int64(len(t.unsaved)), nil, add)
			continue
		}
		opened, err := w.reader.Open(t.Path)
		if err != nil {
			continue // a link, a file that is gone, or one that may not be read
		}
		if opened.Stamp != t.Stamp {
			t.spans = nil
		}
		unchecked = opened
		w.scanner.Scan(w.pattern, opened, opened.Stamp.Size, t.spans, add)
		opened.Close()
	}
	if len(hits) > 0 {
		flush()
	}
}
