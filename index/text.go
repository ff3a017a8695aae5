package index

import (
	"context"

	"kazma/index/internal/grep"
	"kazma/index/internal/snapshot"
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
	var listed []*file
	chosen, err := x.choose(ctx, s, func(ctx context.Context) (_ []*file, err error) {
		listed, err = x.filesForText(ctx, q.Listing)
		return listed, err
	})
	if err != nil {
		return err
	}
	chosen.files = s.withUnsaved(chosen.files, q.Unsaved)
	targets := x.targets(pattern, chosen, q.Unsaved)
	if q.SourceFirst {
		targets = sourceFirst(targets)
	}
	search := &textSearch{Index: x, pattern: pattern, chosen: chosen, limit: q.Limit, sourceFirst: q.SourceFirst}
	if err := search.run(ctx, targets, each); err != nil {
		return err
	}
	// A search of a part of the tree does not pay for filtering all of it.
	if !x.options.Live && !chosen.unindexed && len(chosen.files) > len(listed)/2 && x.building.lock(ctx) == nil {
		defer x.building.unlock()
		x.updateSnapshot(ctx, listed)
	}
	return nil
}

// filesForText lists the files. It reads their stamps only if there can be filters to match them with.
func (x *Index) filesForText(ctx context.Context, shared *Listing) ([]*file, error) {
	if x.options.Live || x.keepsSnapshot() || shared != nil && shared.taken {
		return x.list(ctx, shared)
	}
	l := x.newLister(x.options.Root)
	err := l.list(ctx, x.repository(), "")
	return filesFromPaths(l.paths), err
}

// target is a file that a text search must read.
type target struct {
	*file
	// spans are the parts that could hold a match, or nil for the whole file.
	spans []grep.Span
	// If isUnsaved is set, unsaved is read in place of the file.
	isUnsaved bool
	unsaved   []byte
}

// targets returns the chosen files that their filters do not rule out.
func (x *Index) targets(pattern *grep.Pattern, chosen selection, unsaved map[string][]byte) (targets []target) {
	var stored *snapshot.Snapshot
	var candidates snapshot.Candidates
	if !chosen.unindexed {
		stored = x.snapshot()
	}
	if stored != nil {
		var err error
		candidates, err = stored.Candidates(pattern)
		if err != nil {
			stored = nil
			_ = x.discardSnapshot() // if it stays, the next process finds the damage too
		}
	}
	for i, entry := range entriesOf(stored, chosen.files) {
		t := target{file: chosen.files[i]}
		if len(unsaved) > 0 {
			t.unsaved, t.isUnsaved = unsaved[chosen.resultPrefix+t.Path]
		}
		filter := t.filter.Load()
		switch {
		case t.isUnsaved, filter == nil && (entry == nil || !entry.Filtered()):
			targets = append(targets, t)
			continue
		case filter != nil:
			t.spans = filter.Spans(pattern)
		default:
			t.spans = candidates.Spans(entry)
		}
		if t.spans != nil {
			targets = append(targets, t)
		}
	}
	return targets
}
