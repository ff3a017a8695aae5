package diffview

import (
	"math"
	"slices"
	"sort"

	"kazma/core/difflayout"
)

// Spot says what kind of thing the cursor is on.
type Spot int

// The kinds of spot.
const (
	OnPage Spot = iota
	// OnFile is a file's heading, or a note below it.
	OnFile
	// OnHunk is a hunk's heading.
	OnHunk
	OnFold
	OnLine
	OnInset
)

// Cursor describes where the cursor is.
type Cursor struct {
	On Spot
	// File is an index into the changes, or -1 on the page.
	File int
	// Hunk is an index into the file's hunks: that of the last one to start above the cursor, or else 0.
	Hunk int
	// InHunk says that the cursor is on that hunk's heading or one of its lines.
	InHunk bool
	// Number is the nearest line on each side, or 0 above the file's first hunk.
	Number [2]int
	// Side is the side of the line that the cursor is on.
	Side difflayout.Side
	// Inset is the ID of the inset that the cursor is on, or 0.
	Inset int64
}

// Cursor returns where the cursor is.
func (m *Model) Cursor() Cursor {
	if !m.content.hasChanges() || m.cursor.section == 0 {
		return Cursor{File: -1}
	}
	p := m.cursor
	s, it := m.itemAt(p)
	c := Cursor{On: OnFile, File: s.file}
	if it.kind == inset {
		c.On = OnInset
		c.Inset = s.Insets[it.index].ID
	}
	for it.kind == inset {
		p.item--
		it = s.items[p.item]
	}
	if it.kind != diffRow {
		return c
	}
	row := s.rows[it.index]
	c.Number = row.Number
	c.Side = m.sideOf(row)
	c.Hunk = row.Hunk
	c.InHunk = row.Hunk >= 0
	if !c.InHunk {
		c.Hunk = max(sort.Search(len(s.Hunks), func(i int) bool { return s.Hunks[i].OldStart > row.Number[difflayout.Old] })-1, 0)
	}
	switch {
	case c.On == OnInset:
	case row.Kind == difflayout.Heading:
		c.On = OnHunk
		c.Number[difflayout.Old], c.Number[difflayout.New] = s.Hunks[row.Hunk].FirstChange()
	case row.Kind == difflayout.Fold:
		c.On = OnFold
	default:
		c.On = OnLine
	}
	return c
}

// setCursor moves the cursor. While lines are selected, it stays in their file.
func (m *Model) setCursor(p position) {
	switch {
	case m.anchor == nil || p.section == m.anchor.section:
		m.cursor = p
	case p.section < m.anchor.section:
		m.cursor = position{section: m.anchor.section}
	default:
		m.cursor = m.endOf(m.anchor.section)
	}
}

// move goes to the next item, or with -1 to the previous one. It goes row by row through an item that is too tall to see at once.
func (m *Model) move(by int) {
	if !m.content.hasChanges() || m.cursor.section == 0 && by < 0 && m.cursor == m.top {
		m.scroll(by)
		return
	}
	m.forgetJump()
	next := m.cursor
	hidden := next.row + m.room()
	if by > 0 && m.lastRowOf(next, hidden) == hidden || by < 0 && next.row > 0 {
		next.row += by
	} else if neighbour, found := m.neighbour(next, by); found {
		next = neighbour
		if by < 0 {
			next.row = max(m.lastRowOf(next, math.MaxInt)+1-m.room(), 0)
		}
	}
	m.setCursor(next)
	m.reveal()
}

// goTo drops the selection and puts the cursor at a position. If that is out of view, it comes a third of the way down.
func (m *Model) goTo(p position) {
	m.forgetJump()
	m.anchor = nil
	m.cursor = p
	if _, inView := m.screenRow(p); !inView {
		m.top = m.step(p, -m.height/3)
	}
	m.reveal()
	m.settle()
}

// find returns the first item of a file, opening it if it is collapsed, for which wanted is true. Failing that it returns the heading.
func (m *Model) find(file int, wanted func(s *section, it item) bool) position {
	s := m.content.sections[file+1]
	if s.collapsed() {
		s.toggled = !s.toggled
		s.items = nil
	}
	m.count(file + 1)
	return position{section: file + 1, item: max(slices.IndexFunc(s.items, func(it item) bool { return wanted(s, it) }), 0)}
}

// GoToPage goes to the start of the content.
func (m *Model) GoToPage() { m.goTo(m.first()) }

// GoToFile puts a file's heading at the top, with the cursor on it.
func (m *Model) GoToFile(file int) {
	m.anchor = nil
	m.jump(func() {
		m.cursor = position{section: min(file+1, len(m.content.sections)-1)}
		m.top = m.cursor
	})
}

// GoToHunk puts a hunk near the top, with the cursor on its first changed line.
func (m *Model) GoToHunk(file, hunk int) {
	m.anchor = nil
	m.jump(func() {
		heading := m.find(file, func(s *section, it item) bool { return it.kind == diffRow && s.rows[it.index].Hunk == hunk })
		m.cursor = heading
		for p, more := m.neighbour(heading, 1); more && p.section == heading.section; p, more = m.neighbour(p, 1) {
			row, isRow := m.rowAt(p)
			if isRow && row.Hunk != hunk {
				break
			}
			if row.Kind == difflayout.Changed {
				m.cursor = p
				break
			}
		}
		m.top = m.step(heading, -max(m.height/6, 1))
		if m.step(heading, -m.height/2) == m.first() {
			m.top = m.first()
		}
		// Wrapped context must not push the change itself out of view.
		if top := m.step(m.cursor, -m.height*2/3); m.top.before(top) {
			m.top = top
		}
	})
}

// GoToLine puts the cursor on a line of a file, if that line is shown.
func (m *Model) GoToLine(file int, side difflayout.Side, number int) {
	m.side = side
	m.goTo(m.find(file, func(s *section, it item) bool {
		return it.kind == diffRow && s.rows[it.index].Has[side] && s.rows[it.index].Number[side] == number
	}))
}

// GoToInset puts the cursor on an inset of a file.
func (m *Model) GoToInset(file int, id int64) {
	m.goTo(m.find(file, func(s *section, it item) bool { return it.kind == inset && s.Insets[it.index].ID == id }))
}

// StepInset goes to the next inset, or with -1 to the previous one, and wraps around at the ends. It reports whether there is any.
func (m *Model) StepInset(by int) bool {
	return m.seek(by, false, func(s *section) bool { return len(s.Insets) > 0 }, func(_ *section, it item) bool { return it.kind == inset })
}

// seek goes to the next item that is wanted, or with -1 to the previous one, and wraps around at the ends. It looks only
// in the sections that may hold one, and opens those that are collapsed. With inclusive, the cursor's own item counts.
func (m *Model) seek(by int, inclusive bool, mayHold func(*section) bool, wanted func(*section, item) bool) bool {
	sections := m.content.sections
	for n := range len(sections) + 1 {
		p := position{section: (m.cursor.section + n*by + len(sections)) % len(sections)}
		s := sections[p.section]
		if !mayHold(s) {
			continue
		}
		if s.collapsed() {
			m.toggleCollapsed(s)
		}
		switch {
		case n == 0 && inclusive:
			p.item = m.cursor.item
		case n == 0:
			p.item = m.cursor.item + by
		case by < 0:
			p.item = m.count(p.section) - 1
		}
		for ; p.item >= 0 && p.item < m.count(p.section); p.item += by {
			if wanted(m.itemAt(p)) {
				m.goTo(p)
				return true
			}
		}
	}
	return false
}

// GoToOtherEnd goes from a moved line to the same line at the other end of its move. It reports whether the cursor was on one.
func (m *Model) GoToOtherEnd() bool {
	cursor := m.Cursor()
	if cursor.On != OnLine {
		return false
	}
	side := cursor.Side
	moved, found := m.content.moves.At(cursor.File, side, cursor.Number[side])
	if found {
		m.GoToLine(moved.File[1-side], 1-side, moved.OtherLine)
	}
	return found
}

// sideOf returns the side of a row that the cursor means.
func (m *Model) sideOf(row difflayout.Row) difflayout.Side {
	if row.Has[m.side] && m.sideBySide(m.content.sections[m.cursor.section]) {
		return m.side
	}
	return mainSide(row)
}

// Reveal scrolls to the cursor. Call it when the inset under the cursor has grown.
func (m *Model) Reveal() { m.reveal() }

// InsetOrigin returns the cell at which the inset under the cursor starts, if that is in view.
func (m *Model) InsetOrigin() (x, y int, inView bool) {
	s, it := m.itemAt(m.cursor)
	if it.kind != inset {
		return 0, 0, false
	}
	y, inView = m.screenRow(m.cursor.start())
	return m.insetIndent(s, s.Insets[it.index]), y, inView
}

// positionAt returns the row that is drawn at a distance from the top of the view, or the nearest.
func (m *Model) positionAt(y int) position {
	if y == 0 && m.pinsHeading() {
		return position{section: m.top.section}
	}
	return m.step(m.top, y)
}

func (m *Model) click(x, y int) {
	if !m.content.hasChanges() || y < 0 || y >= m.height {
		return
	}
	m.forgetJump()
	m.anchor = nil
	m.cursor = m.positionAt(y)
	m.side = difflayout.New
	if x < m.width/2 && m.split {
		m.side = difflayout.Old
	}
	s, it := m.itemAt(m.cursor)
	if row, _ := m.rowAt(m.cursor); row.Folded > 0 || it.kind == fileHeading && (x < 3 || s.collapsed()) {
		m.unfold()
	} else if it.kind == fileHeading {
		m.reveal()
	}
}

// drag selects the lines from the cursor to a row, which may be outside the view.
func (m *Model) drag(y int) {
	if m.anchor == nil {
		if m.Cursor().On != OnLine || m.step(m.top, y).start() == m.cursor.start() {
			return
		}
		m.toggleSelection()
	}
	m.setCursor(m.step(m.top, y))
	if y < 1 || y >= m.height {
		m.reveal()
	}
}
