package editor

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

const (
	// besideWidth is the width from which the sides of a split stand side by side, and not one above the other.
	besideWidth = 100
	// minSplitHeight is the height below which only the current side is shown.
	minSplitHeight = 6
)

// split is how the pane is divided. Both sides have the same size, which the model has as its
// Width and Height, and each has a row with its file's name above it.
type split struct {
	// other is the tab on the side that does not have the cursor, or nil if the pane is not split.
	other *View
	// onSecond is set while the cursor is on the right or lower side.
	onSecond bool
	// width and height are those of the whole pane.
	width, height int
}

func (s *split) shown() bool  { return s.other != nil && s.height >= minSplitHeight && s.width > 0 }
func (s *split) beside() bool { return s.width >= besideWidth }

// resizeSides gives the model the size of one side, and keeps both cursors in view.
func (m *Model) resizeSides() {
	s := &m.split
	switch {
	case !s.shown():
		m.Base.SetSize(s.width, s.height)
	case s.beside():
		m.Base.SetSize((s.width-1)/2, s.height-1)
	default:
		m.Base.SetSize(s.width, s.height/2-1)
	}
	m.reveal(false)
	if s.other != nil {
		m.revealIn(s.other, false)
	}
}

// origin returns the cell of the pane at which the text of the first or the second side starts.
func (m *Model) origin(second bool) (x, y int) {
	switch s := &m.split; {
	case !s.shown():
		return 0, 0
	case !second:
		return 0, 1
	case s.beside():
		return m.Width + 1, 1
	}
	return 0, m.Height + 2
}

// toggleSplit shows the current file a second time and goes there, or closes the other side.
func (m *Model) toggleSplit() {
	v, other := m.view, m.split.other
	if other != nil {
		m.split.other = nil
		if other.doc == v.doc {
			m.closeTab(other)
		}
		m.resizeSides()
		return
	}
	second := v.doc.newView()
	second.Select(v.Selection().Anchor, v.cursor())
	second.top = v.top
	second.wrap = v.wrap
	second.folds = slices.Clone(v.folds)
	m.tabs = slices.Insert(m.tabs, slices.Index(m.tabs, v)+1, second)
	m.show(second)
	m.split.other = v
	m.split.onSecond = true
	m.resizeSides()
}

func (m *Model) goToOtherSide() {
	if m.split.other == nil {
		m.Notify("The editor is not split: %s splits it", m.keyOr(keymap.Split, "the palette"))
		return
	}
	m.show(m.split.other)
	m.reveal(false)
}

// isSecondView reports whether a tab is on the other side and shows the current tab's file. It has no label of its own.
func (m *Model) isSecondView(v *View) bool { return v == m.split.other && v.doc == m.view.doc }

// withOtherSide returns the rows of the whole pane, given those of the current side.
func (m *Model) withOtherSide(current []string) []string {
	s, t := &m.split, m.Theme
	if !s.shown() {
		return current
	}
	first := append([]string{m.sideHeading(m.view)}, current...)
	second := append([]string{m.sideHeading(s.other)}, m.textRows(s.other, m.Height)...)
	if s.onSecond {
		first, second = second, first
	}
	if !s.beside() {
		return slices.Concat(first, second, t.Block(nil, s.width, s.height%2))
	}
	return theme.Beside(pane.Split(t, first, second), t.Block(nil, (s.width-1)%2, s.height))
}

func (m *Model) sideHeading(v *View) string {
	t := m.Theme
	label := t.Muted.Render(t.Tail(visible.Line(v.doc.path), m.Width-6))
	if v == m.view {
		label = t.Title(t.Tail(visible.Line(v.doc.path), m.Width-6), m.Focused)
	}
	if v.doc.dirty() {
		label += t.Warning.Render(" ●")
	}
	return pane.Rule(t, label, m.Width)
}

// mouseOnSide passes a mouse event to the side that it is over, or during a drag to the current side.
func (m *Model) mouseOnSide(msg tea.MouseMsg) {
	s, at := &m.split, msg.Mouse()
	_, click := msg.(tea.MouseClickMsg)
	_, wheel := msg.(tea.MouseWheelMsg)
	if click && at.Y < 0 {
		m.closePopups()
		m.clickTab(at)
		return
	}
	x, y := m.origin(true)
	if overSecond := at.X >= x && at.Y >= y-1; s.shown() && overSecond != s.onSecond {
		if wheel {
			m.wheel(s.other, at)
			return
		}
		if click {
			m.show(s.other)
		}
	}
	x, y = m.origin(s.onSecond)
	m.mouse(m.view, pane.Shift(msg, x, y))
}
