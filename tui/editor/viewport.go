package editor

import (
	"strconv"

	"kazma/tui/internal/cells"
	"kazma/tui/internal/rope"
)

const (
	// Scrolling keeps this many rows and columns between the cursor and the edge.
	rowMargin, colMargin = 3, 6
	// longLine is the length from which a line's layout is cached.
	longLine = 512
	// annotationWidth is the width of the column that SetAnnotations fills.
	annotationWidth = 44
)

// rowPos is a row of the screen: a line, and which of its rows if it is wrapped.
type rowPos struct{ line, row int }

func (p rowPos) above(o rowPos) bool { return p.line < o.line || p.line == o.line && p.row < o.row }

func (m *Model) textHeight() int { return m.Height - len(m.bar().rows) }

// gutter returns the widths of the annotations and of the line numbers. Each is 0 if the pane is too narrow.
func (m *Model) gutter(v *View) (annotations, digits int) {
	digits = max(len(strconv.Itoa(v.Text().Lines())), 3)
	if m.Width < digits+12 {
		return 0, 0
	}
	if v.doc.annotations != nil {
		annotations = min(annotationWidth, m.Width*2/5)
	}
	return annotations, digits
}

// gutterWidth includes room for a diagnostic's sign before the line number, and for a git mark after it.
func (m *Model) gutterWidth(v *View) int {
	if annotations, digits := m.gutter(v); digits > 0 {
		return annotations + digits + 3
	}
	return 0
}

func (m *Model) textWidth(v *View) int { return m.Width - m.gutterWidth(v) }

func (m *Model) metrics(v *View) cells.Metrics {
	return cells.Metrics{Tab: v.Style.TabWidth, Method: m.Theme.Method}
}

func (m *Model) layout(v *View, n int) (rope.Line, *cells.Layout) {
	line := v.Text().Line(n)
	wrap := 0
	if v.wrap {
		wrap = max(m.textWidth(v)-1, 1) // the last column is for the cursor
	}
	layout := v.layouts[line.Start]
	if layout == nil || !layout.Matches(m.metrics(v), wrap) {
		layout = cells.NewLayout(m.metrics(v), wrap)
		if line.Len() >= longLine {
			if len(v.layouts) > 2*m.Height {
				clear(v.layouts)
			}
			v.layouts[line.Start] = layout
		}
	}
	return line, layout
}

// locate returns the row and column at which an offset is drawn.
func (m *Model) locate(v *View, offset int) (rowPos, int) {
	n := v.Text().LineOf(offset)
	line, layout := m.layout(v, n)
	row, col := layout.Locate(line, min(offset, line.End)-line.Start)
	return rowPos{n, row}, col
}

func (m *Model) offsetAt(v *View, p rowPos, col int) int {
	line, layout := m.layout(v, p.line)
	return line.Start + layout.Offset(line, p.row, col)
}

// step moves by n rows, passing over folded lines, and reports whether the text has that many.
func (m *Model) step(v *View, p rowPos, n int) (rowPos, bool) {
	last := v.Text().Lines() - 1
	if !v.wrap && len(v.folds) == 0 {
		return rowPos{line: max(min(p.line+n, last), 0)}, p.line+n >= 0 && p.line+n <= last
	}
	p.line = v.folds.shown(min(p.line, last))
	if !v.wrap {
		line, ok := v.folds.step(p.line, n, last)
		return rowPos{line: line}, ok
	}
	line, layout := m.layout(v, p.line)
	if !layout.HasRow(line, p.row) { // an edit or a resize has removed that row
		p.row = layout.LastRow(line)
	}
	for ; n > 0; n-- {
		if layout.HasRow(line, p.row+1) {
			p.row++
			continue
		}
		below := v.folds.below(p.line)
		if below > last {
			return p, false
		}
		p = rowPos{line: below}
		line, layout = m.layout(v, p.line)
	}
	for ; n < 0; n++ {
		if p.row > 0 {
			p.row--
			continue
		}
		if p.line == 0 {
			return p, false
		}
		above := v.folds.shown(p.line - 1)
		line, layout = m.layout(v, above)
		p = rowPos{above, layout.LastRow(line)}
	}
	return p, true
}

// vertical returns the offset n rows from the cursor, and the column to aim for next time.
func (m *Model) vertical(v *View, n int) (offset, goal int) {
	from, goal := m.locate(v, v.cursor())
	if v.goal != noGoal {
		goal = v.goal
	}
	switch to, _ := m.step(v, from, n); {
	case to != from:
		return m.offsetAt(v, to, goal), goal
	case n < 0:
		return 0, goal
	}
	return v.Text().Len(), goal
}

// scroll moves the view by n rows, but not so far down as to leave rows empty.
func (m *Model) scroll(v *View, n int) {
	before := v.top
	v.top, _ = m.step(v, v.top, n)
	if bottom, full := m.step(v, v.top, m.textHeight()-1); !full && n > 0 {
		v.top, _ = m.step(v, bottom, 1-m.textHeight())
		if v.top.above(before) {
			v.top = before
		}
	}
}

// reveal scrolls the current tab's cursor into view. If center is set and the cursor was out of view, it ends up in the middle.
func (m *Model) reveal(center bool) {
	if m.view != nil {
		m.revealIn(m.view, center)
	}
}

func (m *Model) revealIn(v *View, center bool) {
	height := m.textHeight()
	v.uncoverCursors()
	v.centerNext = v.centerNext || center
	if height <= 0 || m.Width == 0 {
		return
	}
	center = v.centerNext
	v.centerNext = false
	at, col := m.locate(v, v.cursor())
	bottom, _ := m.step(v, v.top, height-1)
	above := min(rowMargin, (height-1)/2)
	below := min(rowMargin, (height-1)/2)
	if center && (at.above(v.top) || bottom.above(at)) {
		above = (height - 1) / 2
		below = height / 2
	}
	lowest, _ := m.step(v, at, below)
	if top, _ := m.step(v, lowest, 1-height); v.top.above(top) {
		v.top = top
	} else if top, _ := m.step(v, at, -above); top.above(v.top) {
		v.top = top
	}
	width := m.textWidth(v)
	margin := min(colMargin, (width-1)/2)
	v.left = max(min(v.left, col-margin), col+margin-width+1)
	if v.wrap || col+margin < width {
		v.left = 0
	}
}

// screenPos returns the cell of the pane at which an offset is drawn, if it is in view.
func (m *Model) screenPos(v *View, offset int) (x, y int, ok bool) {
	at, col := m.locate(v, offset)
	p, more := m.step(v, v.top, 0)
	for height := m.textHeight(); more && y < height; y++ {
		if p == at {
			return m.gutterWidth(v) + col - v.left, y, col >= v.left && col-v.left < m.textWidth(v)
		}
		p, more = m.step(v, p, 1)
	}
	return 0, 0, false
}

// linesInView returns the first line in view, and a line after the last.
func (m *Model) linesInView(v *View) (first, end int) {
	end = v.top.line + m.Height
	if len(v.folds) > 0 {
		bottom, _ := m.step(v, v.top, m.Height)
		end = bottom.line + 1
	}
	return v.folds.shown(v.top.line), end
}
