package editor

import (
	"cmp"
	"strings"

	"kazma/core/visible"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// bar is the rows below the text. If typing is set, the bar has the cursor, at x and y within those rows.
type bar struct {
	rows   []string
	typing bool
	x, y   int
}

func (m *Model) bar() (b bar) {
	t, v := m.Theme, m.view
	say := func(style theme.Style, text string) {
		for _, line := range t.Wrap(visible.Line(text), m.Width-2) {
			b.rows = append(b.rows, " "+style.Render(line))
		}
	}
	switch {
	case v == nil:
	case v.question != nil:
		say(t.Warning, v.question.text)
		hints := make([]keymap.Hint, 0, 4)
		for _, c := range v.question.choices {
			hints = append(hints, keymap.Hint{Key: string(c.key), Text: c.label})
		}
		if v.question.choices[0].key != 'k' {
			hints = append(hints, keymap.Hint{Key: "Esc", Text: "cancel"})
		}
		b.rows = append(b.rows, m.hintRows(hints)...)
	case m.goTo != nil:
		row, x := m.goTo.View(t, m.Width)
		b = bar{rows: []string{row}, typing: true, x: x}
	case m.find.open:
		b = m.findBar()
	case v.doc.disk.conflict:
		say(t.Warning, "Changed on disk, on lines that you edited too. "+m.keyOr(keymap.Save, "Save")+" to choose a version.")
	case v.doc.scratch != nil:
		b.rows = m.hintRows([]keymap.Hint{
			{Key: m.keyOr(keymap.Save, "Save"), Text: "to " + visible.Line(cmp.Or(v.doc.scratch.Purpose, "finish"))},
			{Key: m.keyOr(keymap.CloseTab, "Close"), Text: "to cancel"},
		})
	case len(v.doc.conflicts()) > 0:
		b.rows = m.conflictBar()
	case v.doc.annotations != nil:
		note := v.doc.annotationAt(v.Text().LineOf(v.cursor()))
		b.rows = []string{" " + t.Shorten(visible.Line(note.Long), m.Width-1)}
	}
	for i, row := range b.rows {
		b.rows[i] = theme.Fill(t.Fit(row, m.Width), t.Popup)
	}
	cut := max(len(b.rows)-m.Height, 0)
	b.rows = b.rows[cut:]
	b.y -= cut
	return b
}

// keyOr names an action's key, or the action if it has none.
func (m *Model) keyOr(action keymap.Action, name string) string {
	return cmp.Or(m.Keys.Key(action), name)
}

// hintRows lays out keys and what they do on as many rows as they need.
func (m *Model) hintRows(hints []keymap.Hint) []string {
	t, rows := m.Theme, []string{""}
	for _, h := range hints {
		entry := " " + t.Accent.With(theme.Bold).Render(h.Key) + " " + h.Text + "  "
		if last := &rows[len(rows)-1]; *last == "" || t.Width(*last+strings.TrimRight(entry, " ")) <= m.Width {
			*last += entry
		} else {
			rows = append(rows, entry)
		}
	}
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	return rows
}
