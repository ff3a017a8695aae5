package editor

import (
	"strings"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/theme"
)

// ShowHover shows text beside the cursor until the next key. It does
// nothing if the cursor is no longer at the given place.
func (m *Model) ShowHover(at pane.Location, text string) {
	if m.view != nil && m.view.location() == at {
		m.hover = visible.Text(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
	}
}

func (m *Model) closePopups() {
	m.menu = nil
	m.hover = ""
}

// drawPopups draws the menu, the hover, or the problem on the cursor's line, over the rows of text.
func (m *Model) drawPopups(v *View, rows []string) {
	diag, hasDiagnostic := v.doc.shownDiagnostics().worstOn(v.Text().LineAt(v.cursor()))
	if m.menu == nil && m.hover == "" && !hasDiagnostic {
		return
	}
	t := m.Theme
	x, y, ok := m.screenPos(v, v.cursor())
	if !ok {
		return
	}
	var box []string
	switch room := max(y, len(rows)-y-1); {
	case m.menu != nil:
		box = m.menuRows(room)
		x -= t.Width(v.Text().Slice(m.menu.start, v.cursor())) + 1
	case m.hover != "":
		lines := t.Wrap(m.hover, min(m.Width-4, 76))
		width := 0
		lines = lines[:max(min(len(lines), room-2), 0)]
		for i, line := range lines {
			lines[i] = " " + line
			width = max(width, t.Width(line)+2)
		}
		box = t.Frame("", t.Block(lines, width, len(lines)), width+2, len(lines)+2, false)
	default:
		style, sign := diag.styleAndSign(t)
		for _, line := range t.Wrap(sign+" "+diag.message, m.Width-2) {
			box = append(box, theme.Fill(t.Fit(" "+style.Render(line), m.Width), t.Popup))
		}
		box = box[:min(len(box), 3, room)]
		if y+len(box) < len(rows) {
			y = len(rows) - len(box) - 1 // at the bottom of the pane, so that it does not cover the lines being edited
		}
	}
	if len(box) == 0 {
		return
	}
	y++
	if y+len(box) > len(rows) {
		y -= len(box) + 1
	}
	t.Overlay(rows, box, min(x, m.Width-t.Width(box[0])), y)
}
