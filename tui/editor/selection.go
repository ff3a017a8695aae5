package editor

import (
	"strings"

	"kazma/tui/editor/internal/edit"
)

// SelectionLine returns the line on which the selected text starts, counted from 1.
func (m *Model) SelectionLine() int {
	if m.doc == nil {
		return 0
	}
	line := m.doc.location().Line
	if selection := m.doc.Selection(); selection.Head > selection.Anchor {
		line -= strings.Count(m.doc.Selected(), "\n")
	}
	return line
}

// Word returns the word at the cursor, which may be empty.
func (m *Model) Word() string {
	if m.doc == nil {
		return ""
	}
	t := m.doc.Text()
	from := edit.WordStart(t, m.doc.cursor())
	_, to := edit.WordAt(t, from)
	if word := t.Slice(from, to); !strings.ContainsFunc(word, func(r rune) bool { return !edit.IsWord(r) }) {
		return word
	}
	return ""
}
