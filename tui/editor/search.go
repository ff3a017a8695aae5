package editor

import (
	"context"
	"fmt"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
)

// maxSyncSearch is the size of the largest text that is searched, and
// its matches counted, without a background job.
const maxSyncSearch = 256 << 10

func (m *Model) findAgain(v *View, backward bool) {
	f := &m.find
	if f.pattern == nil && !f.open {
		m.openFind(v, false)
		return
	}
	from, to := v.Selection().Range()
	f.highlight = true
	if !backward {
		from = to
		if v.Selection() == f.found && v.Selection().Empty() {
			from++ // otherwise the same empty match would be found again
		}
	}
	m.search(v, from, backward)
}

// runSearch runs w at once if the text is small. Otherwise it runs w in the background, and
// uses the result only if the tab, the text and the selection are still the same.
func (m *Model) runSearch(v *View, w pane.Work) {
	f := &m.find
	text := v.Text()
	sel := v.Selection()
	if text.Len() <= maxSyncSearch {
		w(context.Background())()
		return
	}
	if f.cancel != nil {
		f.cancel()
	}
	ctx, cancel := context.WithCancel(m.Ctx)
	f.cancel = cancel
	f.status = "searching…"
	f.failed = false
	m.Go(func(context.Context) func() {
		then := w(ctx)
		return func() {
			if ctx.Err() == nil {
				f.status = ""
				if m.view == v && v.Text() == text && v.Selection() == sel {
					then()
				}
			}
			cancel()
		}
	})
}

// search selects the next or previous match from an offset.
func (m *Model) search(v *View, from int, backward bool) {
	f := &m.find
	text := v.Text()
	pattern := m.find.pattern
	if pattern == nil {
		return
	}
	seek := pattern.Next
	if backward {
		seek = pattern.Previous
	}
	m.runSearch(v, func(ctx context.Context) func() {
		match, found := seek(ctx, text, from)
		return func() {
			f.status = "no matches"
			f.failed = !found
			if found {
				v.Select(match.Anchor, match.Head)
				f.found = v.Selection()
				f.status = matchPosition(pattern, text, match.Anchor)
				v.goal = noGoal
				m.reveal(true)
			} else if !f.open {
				m.Notify("No matches for %s", f.query.Value())
			}
		}
	})
}

// matchPosition returns a label such as "2 of 5" for the match at an
// offset, or "" if the text is too large to count them.
func matchPosition(pattern *edit.Pattern, text *rope.Text, at int) string {
	if text.Len() > maxSyncSearch {
		return ""
	}
	index, total := 0, 0
	for c := range pattern.Changes(context.Background(), text, 0, text.Len(), "", "") {
		total++
		if c.From == at {
			index = total
		}
	}
	return fmt.Sprintf("%d of %d", index, total)
}
