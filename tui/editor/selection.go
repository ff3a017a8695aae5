package editor

import "strings"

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
