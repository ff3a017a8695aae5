package diffview

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"kazma/core/difflayout"
	"kazma/core/patch"
)

// position is a row of the screen: an item of a section, and which of its wrapped rows.
type position struct{ section, item, row int }

func (p position) before(q position) bool {
	return cmp.Or(p.section-q.section, p.item-q.item, p.row-q.row) < 0
}

// start returns the first row of the position's item.
func (p position) start() position { return position{section: p.section, item: p.item} }

func (m *Model) empty() bool { return !m.content.hasChanges() && m.count(0) == 0 }

func (m *Model) first() position {
	if m.content.hasChanges() && m.count(0) == 0 {
		return position{section: 1}
	}
	return position{}
}

func (m *Model) last() position { return m.endOf(len(m.content.sections) - 1) }

// endOf returns the last row of a section.
func (m *Model) endOf(section int) position {
	if m.count(section) == 0 {
		return m.first()
	}
	p := position{section: section, item: m.count(section) - 1}
	p.row = m.lastRowOf(p, math.MaxInt)
	return p
}

// neighbour returns the first row of the next item, or with -1 of the previous one, if there is one.
func (m *Model) neighbour(p position, by int) (position, bool) {
	switch next := p.item + by; {
	case next >= 0 && next < m.count(p.section):
		return position{section: p.section, item: next}, true
	case by > 0 && p.section+1 < len(m.content.sections):
		return position{section: p.section + 1}, true
	case by < 0 && p.section > m.first().section:
		return position{section: p.section - 1, item: m.count(p.section-1) - 1}, true
	}
	return p, false
}

// step moves by n rows, stopping at the ends.
func (m *Model) step(p position, n int) position {
	if m.empty() {
		return position{}
	}
	p.item = min(p.item, m.count(p.section)-1)
	row := m.lastRowOf(p, p.row) + n
	for row < 0 {
		previous, found := m.neighbour(p, -1)
		if !found {
			return p.start()
		}
		p = previous
		row += m.lastRowOf(p, math.MaxInt) + 1
	}
	for {
		p.row = m.lastRowOf(p, row)
		if p.row == row {
			return p
		}
		next, found := m.neighbour(p, 1)
		if !found {
			return p
		}
		row -= p.row + 1
		p = next
	}
}

// rowsInView yields each row of the view with its distance from the top.
func (m *Model) rowsInView() iter.Seq2[int, position] {
	return func(yield func(int, position) bool) {
		p, more := m.top, !m.empty() && m.width > 4
		for y := 0; more && y < m.height; p, more = m.neighbour(p, 1) {
			for last := m.lastRowOf(p, p.row+m.height); p.row <= last && y < m.height; p.row++ {
				if !yield(y, p) {
					return
				}
				y++
			}
		}
	}
}

// itemsInView yields the first row of each item that is at least partly in view.
func (m *Model) itemsInView() iter.Seq[position] {
	return func(yield func(position) bool) {
		for y, p := range m.rowsInView() {
			if (y == 0 || p.row == 0) && !yield(p.start()) {
				return
			}
		}
	}
}

// screenRow returns the distance of a position from the top of the view, if it is in view.
func (m *Model) screenRow(p position) (int, bool) {
	for y, shown := range m.rowsInView() {
		if shown == p {
			return y, true
		}
	}
	return 0, false
}

// margin is how many rows stay in view above and below the cursor. It keeps the cursor from under the file's heading.
func (m *Model) margin() int { return min(max((m.height-1)/2, 0), 3) }

// room is how many rows of the cursor's item are kept in view.
func (m *Model) room() int { return max(m.height-2*m.margin(), 1) }

// jump moves the view by a function, which is repeated if the size changes before the user moves.
func (m *Model) jump(to func()) {
	m.following = false
	m.lastJump = to
	m.settle()
}

// follow goes to a row at the end of some content, and stays there while the content grows.
func (m *Model) follow(end func() position) {
	m.anchor = nil
	m.jump(func() {
		m.cursor = end()
		m.top = m.step(m.cursor, 1-m.height)
	})
	m.following = true
}

// FollowPage goes to the end of the page, and stays there while the page grows.
func (m *Model) FollowPage() { m.follow(func() position { return m.endOf(0) }) }

func (m *Model) forgetJump() {
	m.lastJump = nil
	m.following = false
}

// settle repeats the last jump, and keeps the view from going past the end.
func (m *Model) settle() {
	if m.lastJump != nil {
		m.lastJump()
	}
	if m.height > 0 {
		m.top = m.step(m.step(m.top, m.height-1), 1-m.height)
	}
}

// reveal scrolls as little as is needed to show the cursor.
func (m *Model) reveal() {
	if !m.content.hasChanges() || m.height == 0 {
		return
	}
	end := m.cursor
	end.row = m.lastRowOf(end, end.row+m.room()-1)
	if top := m.step(m.step(end, m.margin()), 1-m.height); m.top.before(top) {
		m.top = top
	}
	if top := m.step(m.cursor, -m.margin()); top.before(m.top) {
		m.top = top
	}
}

// scroll moves the view by n rows. It moves the cursor only to keep it in view.
func (m *Model) scroll(n int) {
	m.forgetJump()
	m.top = m.step(m.top, n)
	m.settle()
	bottom := m.step(m.top, m.height-1)
	switch highest := m.step(m.top, min(m.margin(), 1)); {
	case m.cursor.before(highest) && m.top != m.first():
		m.setCursor(highest)
	case bottom.before(m.cursor):
		m.setCursor(bottom)
	}
	if m.anchor != nil {
		m.reveal()
	}
}

// page moves both the view and the cursor by n rows.
func (m *Model) page(n int) {
	m.setCursor(m.step(m.cursor, n))
	m.scroll(n)
}

// FilesEndingInView yields each file whose last change is in view.
func (m *Model) FilesEndingInView(yield func(file int) bool) {
	for p := range m.itemsInView() {
		s := m.content.sections[p.section]
		if s.file < 0 || s.collapsed() {
			continue
		}
		row, _ := m.rowAt(p)
		isLastChange := false
		if row.Kind == difflayout.Changed && row.Hunk == len(s.Hunks)-1 {
			below := s.Hunks[row.Hunk].Lines[row.Index[mainSide(row)]+1:]
			isLastChange = !slices.ContainsFunc(below, func(line patch.Line) bool { return line.Kind != patch.Context })
		}
		if (isLastChange || p.item == m.count(p.section)-1) && !yield(s.file) {
			return
		}
	}
}
