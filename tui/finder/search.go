package finder

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kazma/index"
	"kazma/tui/internal/pane"
)

const (
	maxFiles       = 200
	maxDefinitions = 40
	maxLines       = 100_000
	// batchTime is how long hits gather before they are shown.
	batchTime = 30 * time.Millisecond
	// refreshDelay limits how often changes on disk make the search run again.
	refreshDelay = 300 * time.Millisecond
)

type source struct {
	path string
	text []byte
}

// batch is a group of hits from a running search. The last batch has done set.
type batch struct {
	hits []hit
	err  error
	done bool
}

// search is the state of the query under way.
type search struct {
	cancel         func()
	running        bool
	stale          bool           // the hits shown are for an earlier query
	waiting        pane.Callbacks // called when the hits for the current query arrive
	refreshPending bool           // a refresh is scheduled
	err            error
	marked         [][2]int // the ranges that are marked in the preview
}

func (m *Model) stop() {
	if m.cancel != nil {
		m.cancel()
	}
	m.running = false
}

// SetFocused implements pane.Pane. Closing the finder releases any input that was held
// for its hits, and hands the hits to the list that keeps them.
func (m *Model) SetFocused(focused bool) {
	m.Focused = focused
	if focused {
		return
	}
	m.waiting.Run()
	m.keepHits()
}

// keepHits hands the hits to the list when the finder closes. The list stays as it is if
// nothing was found, or if the user only looked again at the search that it came from.
func (m *Model) keepHits() {
	found := m.running || !m.stale && len(m.hits) > 0
	if m.kept == nil || !found || m.kept.from == m && !m.used {
		return
	}
	subject := m.fields[queryField].Value()
	if m.mode == places {
		subject = cmp.Or(m.given[0].name, m.title)
	}
	m.kept.set(m, subject, m.hits)
	m.kept.selectHit(m.current)
	m.feedsList = m.running
}

// whenHitsAreCurrent calls then once the hits belong to the current
// query, so that an Enter typed ahead never opens an old hit.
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
	m.used = true
	m.feedsList = false
	m.stale = true
	m.run()
}

// refresh runs the search again after a delay, and keeps the selection.
func (m *Model) refresh() {
	if !m.refreshPending {
		m.refreshPending = true
		m.After(refreshDelay, func() {
			m.refreshPending = false
			if m.running {
				m.refresh()
			} else if m.Focused {
				m.copyUnsaved()
				m.run()
			}
		})
	}
}

func (m *Model) query() index.Query {
	q := index.Query{Pattern: m.fields[queryField].Value(), Regex: m.regex, IgnoreCase: !m.matchCase, Word: m.word}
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
	q.SourceFirst = true
	q.Unsaved = m.unsaved
	source, given := m.source, m.given
	open := m.editor.Paths()
	if current, _ := m.editor.Status(); current.Path != "" && strings.HasPrefix(q.Pattern, ":") {
		open = []string{current.Path}
	}
	definitions := len(m.fields) <= replaceField
	batches := make(chan batch, 1)
	send := func(b batch) {
		select {
		case batches <- b:
		case <-ctx.Done():
		}
	}
	m.Go(func(context.Context) func() {
		var last batch
		switch m.mode {
		case Files:
			last.hits, last.err = findFiles(ctx, m.Workspace, q.Pattern, open)
		case Outline:
			last.hits = outline(source, q.Pattern)
		case places:
			last.hits = narrow(given, q.Pattern)
		default:
			last.hits, last.err = findCode(ctx, m.Workspace, q, definitions, send)
		}
		last.done = true
		send(last)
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
			// A refresh replaces the hits only once it has at least as many, or the list would shrink and grow again.
			if m.stale || b.done || len(hits) >= len(m.hits) {
				m.setHits(hits, b.err)
			}
		}
	})
}

func (m *Model) setHits(hits []hit, err error) {
	at := 0
	if !m.stale && m.current > 0 {
		was := m.hits[m.current]
		at = slices.IndexFunc(hits, func(h hit) bool { return h.Location == was.Location && h.kind == was.kind })
	}
	moved := m.stale || at != m.current
	row := m.rows.Index()
	m.replaceHits(hits)
	m.err = err
	m.SetSize(m.Width, m.Height)
	if moved || row != at+m.headingsUpTo(at) {
		m.selectHit(at)
	}
	m.stale = false
	if m.feedsList && m.kept.from == m {
		m.kept.replaceHits(hits)
	}
	m.updatePreview()
	m.waiting.Run()
}
