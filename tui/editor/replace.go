package editor

import (
	"context"
	"fmt"
	"slices"

	"kazma/tui/editor/internal/edit"
)

// replaceOne replaces the selected match, if one is selected, and goes to the next.
func (m *Model) replaceOne(v *View) {
	f := &m.find
	if f.pattern == nil || !m.accepts(v.doc, f.replacement.Value()) {
		return
	}
	from, to := v.Selection().Range()
	for c := range f.pattern.Changes(m.Ctx, v.Text(), from, from+1, f.replacement.Value(), v.Ending()) {
		if c.From == from && c.To == to {
			v.Apply(c)
			from += len(c.Text)
			if c.From == c.To {
				from++
			}
			v.moveTo(c.From + len(c.Text))
			break
		}
	}
	f.origin = from
	m.search(v, from, false)
}

func (m *Model) replaceAll(v *View) {
	f := &m.find
	if !f.replacing { // show the replacement field first, so that nothing is replaced by text the user cannot see
		f.replacing = true
		f.inReplacement = true
		return
	}
	text := v.Text()
	pattern := f.pattern
	with := f.replacement.Value()
	ending := v.Ending()
	if pattern == nil || !m.accepts(v.doc, with) {
		return
	}
	cursor := v.cursor()
	m.runSearch(v, func(ctx context.Context) func() {
		changes := slices.Collect(pattern.Changes(ctx, text, 0, text.Len(), with, ending))
		count := len(changes)
		cursor := edit.Map(cursor, changes...)
		changes = edit.Compact(text, changes)
		return func() {
			v.Apply(changes...)
			v.moveTo(cursor)
			f.status = fmt.Sprintf("replaced %d", count)
			f.failed = count == 0
			m.reveal(true)
		}
	})
}
