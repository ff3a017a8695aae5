package diffview

import (
	"math"

	"kazma/core/patch"
	"kazma/tui/internal/cells"
)

// rowPos is a row of the screen: an entry, and which of its wrapped rows.
type rowPos struct{ line, row int }

type layoutKey struct{ line, side int }

// layout returns the text of one half of an entry, and how it wraps.
func (m *Model) layout(n int, e entry, s int) (cells.String, *cells.Layout) {
	content, _ := splitEnding(e.halves[s].text)
	metrics := cells.DefaultMetrics(m.theme)
	width := max(m.textWidth(e), 1)
	layout := m.layouts[layoutKey{n, s}]
	if layout == nil || !layout.Matches(metrics, width) {
		if len(m.layouts) > 8*m.height {
			clear(m.layouts)
		}
		layout = cells.NewLayout(metrics, width)
		m.layouts[layoutKey{n, s}] = layout
	}
	return cells.String(content + e.halves[s].endingNote()), layout
}

// lastRowOf returns the number of an entry's last row, or limit if that comes first.
func (m *Model) lastRowOf(n, limit int) (last int) {
	e := m.entry(n)
	for s := range e.halves {
		src, layout := m.layout(n, e, s)
		if layout.HasRow(src, limit) {
			return limit
		}
		last = max(last, layout.LastRow(src))
	}
	return last
}

func (m *Model) lastRow() rowPos { return rowPos{m.lines - 1, m.lastRowOf(m.lines-1, math.MaxInt)} }

// step moves by n rows, stopping at the ends.
func (m *Model) step(p rowPos, n int) rowPos {
	if m.lines == 0 {
		return rowPos{}
	}
	p.line = min(p.line, m.lines-1)
	p.row = m.lastRowOf(p.line, p.row) + n
	for p.row < 0 && p.line > 0 {
		p = rowPos{p.line - 1, p.row + m.lastRowOf(p.line-1, math.MaxInt) + 1}
	}
	p.row = max(p.row, 0)
	for {
		last := m.lastRowOf(p.line, p.row)
		if last == p.row || p.line == m.lines-1 {
			return rowPos{p.line, last}
		}
		p = rowPos{p.line + 1, p.row - last - 1}
	}
}

func (m *Model) scroll(n int) {
	m.top = m.step(m.top, n)
	m.lastJump = nil
	m.following = false
}

// jumpToHunk puts a hunk near the top. The header stays in view if the hunk is close below it.
func (m *Model) jumpToHunk(i int) {
	if i < 0 || i >= len(m.hunkStarts) {
		return
	}
	heading := rowPos{line: m.hunkStarts[i]}
	m.top = m.step(heading, -m.height/6)
	if m.step(heading, -m.height/2) == (rowPos{}) {
		m.top = rowPos{}
	}
	// Wrapped context must not push the change itself out of view.
	for n := heading.line + 1; n < m.lines; n++ {
		if halves := m.entry(n).halves; halves[0].kind == patch.Removed || halves[1].kind == patch.Added {
			if top := m.step(rowPos{line: n}, -m.height*2/3); top.line > m.top.line || top.line == m.top.line && top.row > m.top.row {
				m.top = top
			}
			return
		}
	}
}
