package finder

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/index"
	"kazma/index/fuzzy"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
)

const (
	maxFiles       = 200
	maxDefinitions = 40
	maxLines       = 5000
	// batchTime is how long hits gather before they are shown.
	batchTime = 30 * time.Millisecond
	// refreshDelay keeps a busy disk from searching all the time.
	refreshDelay = 300 * time.Millisecond
)

// hit is a file, a definition or a line of text.
type hit struct {
	pane.Location
	kind   string // of a definition
	name   string // of a definition
	text   string
	ranges [][2]int // of text, to light
	line   bool     // text is the whole line
}

func (h hit) marks() (marks []diffview.Range) {
	if !h.line && h.Line > 0 {
		return []diffview.Range{{Line: h.Line}}
	}
	for i := 0; h.line && i < len(h.ranges); i++ {
		marks = append(marks, diffview.Range{Line: h.Line, From: h.ranges[i][0], To: h.ranges[i][1]})
	}
	return marks
}

type source struct {
	path string
	text []byte
}

// batch is some more hits. The last one has done set.
type batch struct {
	hits []hit
	err  error
	done bool
}

// search is the state of the query under way.
type search struct {
	cancel         func()
	running        bool
	stale          bool           // the hits on show answer an earlier query
	waiting        pane.Callbacks // for fresh hits
	refreshPending bool           // a refresh is scheduled
	err            error
	marked         [][2]int // in the preview
}

func (m *Model) stop() {
	if m.cancel != nil {
		m.cancel()
	}
	m.running = false
}

// SetFocused implements pane.Pane. Keys no longer wait for the hits of a finder that has closed.
func (m *Model) SetFocused(focused bool) {
	m.Focused = focused
	if !focused {
		m.waiting.Run()
	}
}

// whenHitsAreCurrent calls then once the hits answer the query, so that Enter typed ahead never opens an old hit.
func (m *Model) whenHitsAreCurrent(then func()) {
	if !m.stale {
		then()
		return
	}
	release := m.Hold()
	typed := m.fields[queryField].Value()
	m.waiting = append(m.waiting, release, func() {
		if m.Focused && typed == m.fields[queryField].Value() {
			then()
		}
	})
}

func (m *Model) start() {
	m.stale = true
	m.run()
}

// refresh asks again after a while, and keeps the selection.
func (m *Model) refresh() {
	if !m.refreshPending {
		m.refreshPending = true
		m.After(refreshDelay, func() {
			m.refreshPending = false
			if m.running {
				m.refresh()
			} else if m.Focused {
				m.run()
			}
		})
	}
}

func (m *Model) query() index.Query {
	q := index.Query{Pattern: m.fields[queryField].Value(), Regex: m.regex, IgnoreCase: !m.matchCase}
	if m.mode != Code {
		return q
	}
	if where := strings.TrimSpace(m.fields[pathField].Value()); strings.ContainsAny(where, "*?[{!") {
		q.Glob = where
	} else {
		q.Path = where
	}
	return q
}

// run cancels the query under way and starts another, whose hits stream in.
func (m *Model) run() {
	m.stop()
	ctx, cancel := context.WithCancel(m.Ctx)
	m.cancel = cancel
	m.running = true
	q := m.query()
	source := m.source
	open := m.editor.Paths()
	definitions := len(m.fields) <= replaceField
	batches := make(chan batch, maxLines+2) // room for all, so that the search never waits
	m.Go(func(context.Context) func() {
		var last batch
		switch m.mode {
		case Files:
			last.hits, last.err = findFiles(ctx, m.Workspace, q.Pattern, open)
		case Outline:
			last.hits = outline(source, q.Pattern)
		default:
			last.hits, last.err = findCode(ctx, m.Workspace, q, definitions, batches)
		}
		last.done = true
		batches <- last
		return nil
	})
	m.receive(ctx, batches, nil)
}

func (m *Model) receive(ctx context.Context, batches chan batch, hits []hit) {
	m.Go(func(context.Context) func() {
		var b batch
		select {
		case b = <-batches:
		case <-ctx.Done():
		}
		return func() {
			if ctx.Err() != nil {
				return
			}
			hits = append(hits, b.hits...)
			m.running = !b.done
			if m.running {
				m.receive(ctx, batches, hits)
			}
			// A refresh replaces the hits only when it has as many, or the list would jump.
			if m.stale || b.done || len(hits) >= len(m.hits) {
				m.setHits(hits, b.err)
			}
		}
	})
}

func (m *Model) setHits(hits []hit, err error) {
	at := 0
	if i := m.list.Index(); !m.stale && i > 0 {
		at = slices.IndexFunc(hits, func(h hit) bool { return h.Location == m.hits[i].Location && h.kind == m.hits[i].kind })
	}
	was := m.list.Index()
	m.hits = hits
	m.err = err
	m.SetSize(m.Width, m.Height)
	if m.stale || at != was {
		m.list.Select(at)
	}
	m.stale = false
	m.updatePreview()
	m.waiting.Run()
}

// findFiles puts the open files first while nothing is typed.
func findFiles(ctx context.Context, w *ide.Workspace, typed string, open []string) (hits []hit, err error) {
	line := 0
	if name, number, ok := strings.Cut(typed, ":"); ok {
		if n, err := strconv.Atoi(number); err == nil || number == "" {
			typed = name
			line = max(n, 0)
		}
	}
	if typed != "" {
		open = nil
	}
	for _, name := range open {
		hits = append(hits, hit{Location: pane.Location{Path: name, Line: line}, text: name})
	}
	matches, _, err := w.Search.Files(ctx, typed, maxFiles)
	for _, match := range matches {
		if !slices.Contains(open, match.Path) {
			hits = append(hits, hit{Location: pane.Location{Path: match.Path, Line: line}, text: match.Path, ranges: letters(match.Matched)})
		}
	}
	return hits, err
}

func letters(offsets []int) (ranges [][2]int) {
	for _, at := range offsets {
		ranges = append(ranges, [2]int{at, at + 1})
	}
	return ranges
}

func definition(s index.Symbol, typed string) hit {
	h := hit{Location: pane.Location{Path: s.Path, Line: s.Line, Column: s.Column}, kind: s.Kind, name: s.Name, text: s.Name}
	if s.Container != "" {
		h.text = s.Container + "." + s.Name
	}
	if at := strings.LastIndex(strings.ToLower(h.text), strings.ToLower(typed)); at >= 0 {
		h.ranges = [][2]int{{at, at + len(typed)}}
	} else if matches := fuzzy.Rank(typed, []string{h.text}); len(matches) > 0 {
		h.ranges = letters(matches[0].Offsets)
	}
	return h
}

func outline(file source, typed string) (hits []hit) {
	symbols := index.Outline(file.path, file.text)
	names := make([]string, len(symbols))
	for i := range symbols {
		symbols[i].Path = file.path
		hits = append(hits, definition(symbols[i], typed))
		names[i] = hits[i].text
	}
	var ranked []hit
	for _, match := range fuzzy.Rank(typed, names) {
		ranked = append(ranked, hits[match.Index])
	}
	return ranked
}

// findCode sends the definitions and then the lines as they are found, and returns the last of them.
func findCode(ctx context.Context, w *ide.Workspace, q index.Query, definitions bool, batches chan<- batch) (hits []hit, err error) {
	if q.Pattern == "" {
		return nil, nil
	}
	if definitions {
		named := q
		named.Fuzzy = q.IgnoreCase && !q.Regex
		named.Partial = true
		named.Limit = maxDefinitions
		symbols, err := w.Search.Symbols(ctx, named)
		if err != nil && !errors.Is(err, ide.ErrIndexOff) {
			return nil, err
		}
		for _, s := range symbols {
			hits = append(hits, definition(s, q.Pattern))
		}
		// Beside a name that is what was typed, those that only have its letters would bury its uses.
		if typed := strings.ToLower(q.Pattern); slices.ContainsFunc(hits, func(h hit) bool { return strings.ToLower(h.name) == typed }) {
			hits = slices.DeleteFunc(hits, func(h hit) bool { return !strings.Contains(strings.ToLower(h.text), typed) })
		}
	}
	var sent time.Time
	send := func() {
		if len(hits) > 0 && time.Since(sent) > batchTime {
			batches <- batch{hits: hits}
			hits = nil
			sent = time.Now()
		}
	}
	send()
	q.Limit = maxLines
	err = w.Search.Text(ctx, q, func(h index.Hit) bool {
		hits = append(hits, hit{Location: pane.Location{Path: h.Path, Line: h.Line, Column: h.Column}, text: h.Text, ranges: h.Ranges, line: true})
		send()
		return true
	})
	return hits, err
}
