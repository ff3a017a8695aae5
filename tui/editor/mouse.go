package editor

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/editor/internal/edit"
)

const (
	doubleClick = 400 * time.Millisecond
	wheelRows   = 3
	wheelCols   = 8
)

// pointer is the last press of the left button.
type pointer struct {
	x, y     int
	at       time.Time
	clicks   int // 1 selects characters, 2 words and 3 lines
	from, to int // what the press selected
	down     bool
}

func (m *Model) mouse(v *View, msg tea.MouseMsg) {
	at := msg.Mouse()
	p := &m.pointer
	switch msg.(type) {
	case tea.MouseWheelMsg:
		m.wheel(v, at)
	case tea.MouseReleaseMsg:
		p.down = false
	case tea.MouseMotionMsg:
		if p.down {
			if from, to := m.unitAt(v, at); from < p.from {
				v.Select(p.to, from)
			} else {
				v.Select(p.from, to)
			}
			if at.Y < 0 || at.Y >= m.textHeight() || at.X < m.gutterWidth(v) || at.X >= m.Width {
				m.reveal(false)
			}
		}
	case tea.MouseClickMsg:
		m.closePopups()
		if at.Button == tea.MouseLeft && at.Y >= 0 && at.Y < m.textHeight() {
			m.press(v, at)
		}
	}
}

func (m *Model) press(v *View, at tea.Mouse) {
	p := &m.pointer
	if at.X != p.x || at.Y != p.y || time.Since(p.at) > doubleClick {
		p.clicks = 0
	}
	*p = pointer{x: at.X, y: at.Y, at: time.Now(), clicks: p.clicks%3 + 1, down: true}
	from, to := m.unitAt(v, at)
	if i, folded := v.folds.at(v.Text().LineOf(from)); folded && at.X < m.gutterWidth(v) {
		v.folds = slices.Delete(v.folds, i, i+1)
	}
	if at.Mod.Contains(tea.ModAlt) && !m.find.open {
		p.down = false
		v.goal = noGoal
		m.addCursor(v, from)
		return
	}
	p.from = from
	p.to = to
	if at.Mod.Contains(tea.ModShift) {
		p.from = v.Selection().Anchor
		p.to = v.Selection().Anchor
	}
	v.Select(p.from, to)
	v.goal = noGoal
	m.find.open = false
	m.goTo = nil
}

// unitAt returns the character, word or line under the pointer.
func (m *Model) unitAt(v *View, at tea.Mouse) (from, to int) {
	row, _ := m.step(v, v.top, at.Y)
	offset := m.offsetAt(v, row, v.left+at.X-m.gutterWidth(v))
	switch m.pointer.clicks {
	case 2:
		return edit.WordAt(v.Text(), offset)
	case 3:
		line := v.Text().LineAt(offset)
		return line.Start, line.Next
	}
	return offset, offset
}

func (m *Model) wheel(v *View, at tea.Mouse) {
	m.closePopups()
	sign := 1
	if at.Button == tea.MouseWheelUp || at.Button == tea.MouseWheelLeft {
		sign = -1
	}
	sideways := at.Button == tea.MouseWheelLeft || at.Button == tea.MouseWheelRight || at.Mod.Contains(tea.ModShift)
	if !sideways {
		m.scroll(v, sign*wheelRows)
	} else if !v.wrap {
		v.left = max(v.left+sign*wheelCols, 0)
	}
}

func (m *Model) clickTab(at tea.Mouse) {
	for _, tab := range m.tabLabels() {
		switch {
		case at.X < tab.from || at.X >= tab.to:
		case tab.view == nil:
			m.cycleTab(-1)
		case at.Button == tea.MouseMiddle:
			m.requestClose(tab.view)
		default:
			m.show(tab.view)
			m.reveal(false)
		}
	}
}
