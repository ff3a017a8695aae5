package editor

import (
	"strconv"

	"kazma/tui/internal/cells"
	"kazma/tui/internal/rope"
)

const (
	// Scrolling keeps this many rows and columns between the cursor and the edge.
	rowMargin, colMargin = 3, 6
	// longLine is the length from which a line's layout is worth keeping.
	longLine = 512
	// annotationWidth is the width of the column that SetAnnotations fills.
	annotationWidth = 28
)

// rowPos is a row of the screen: a line, and which of its rows if it is wrapped.
type rowPos struct{ line, row int }

func (p rowPos) above(o rowPos) bool { return p.line < o.line || p.line == o.line && p.row < o.row }

func (m *Model) textHeight() int { return m.height - len(m.bar().rows) }

// gutter returns the widths of the annotations and of the line numbers. Each is 0 if the pane is too narrow.
func (m *Model) gutter(d *document) (annotations, digits int) {
	digits = max(len(strconv.Itoa(d.Text().Lines())), 3)
	if m.width < digits+12 {
		return 0, 0
	}
	if d.annotations != nil {
		annotations = min(annotationWidth, m.width/3)
	}
	return annotations, digits
}

// gutterWidth allows for a diagnostic's sign before the number, and a git mark after it.
func (m *Model) gutterWidth(d *document) int {
	if annotations, digits := m.gutter(d); digits > 0 {
		return annotations + digits + 3
	}
	return 0
}

func (m *Model) textWidth(d *document) int { return m.width - m.gutterWidth(d) }

func (m *Model) metrics(d *document) cells.Metrics {
	return cells.Metrics{Tab: d.Style.TabWidth, Method: m.theme.Method}
}

func (m *Model) layout(d *document, n int) (rope.Line, *cells.Layout) {
	line, wrap := d.Text().Line(n), 0
	if d.wrap {
		wrap = max(m.textWidth(d)-1, 1) // the last column is for the cursor
	}
	layout := d.layouts[line.Start]
	if layout == nil || !layout.Suits(m.metrics(d), wrap) {
		layout = cells.NewLayout(m.metrics(d), wrap)
		if line.Len() >= longLine {
			if len(d.layouts) > 2*m.height {
				clear(d.layouts)
			}
			d.layouts[line.Start] = layout
		}
	}
	return line, layout
}

// locate returns the row and column at which an offset is drawn.
func (m *Model) locate(d *document, offset int) (rowPos, int) {
	n := d.Text().LineOf(offset)
	line, layout := m.layout(d, n)
	row, col := layout.Locate(line, min(offset, line.End)-line.Start)
	return rowPos{n, row}, col
}

func (m *Model) offsetAt(d *document, p rowPos, col int) int {
	line, layout := m.layout(d, p.line)
	return line.Start + layout.Offset(line, p.row, col)
}

// step moves by n rows, and reports whether the text has that many.
func (m *Model) step(d *document, p rowPos, n int) (rowPos, bool) {
	last := d.Text().Lines() - 1
	if !d.wrap {
		return rowPos{line: max(min(p.line+n, last), 0)}, p.line+n >= 0 && p.line+n <= last
	}
	line, layout := m.layout(d, p.line)
	if !layout.HasRow(line, p.row) { // an edit or a resize took it away
		p.row = layout.LastRow(line)
	}
	for ; n > 0; n-- {
		if layout.HasRow(line, p.row+1) {
			p.row++
			continue
		}
		if p.line >= last {
			return p, false
		}
		p = rowPos{line: p.line + 1}
		line, layout = m.layout(d, p.line)
	}
	for ; n < 0; n++ {
		if p.row > 0 {
			p.row--
			continue
		}
		if p.line == 0 {
			return p, false
		}
		line, layout = m.layout(d, p.line-1)
		p = rowPos{p.line - 1, layout.LastRow(line)}
	}
	return p, true
}

// vertical returns the offset n rows from the cursor, and the column to aim for next time.
func (m *Model) vertical(d *document, n int) (offset, goal int) {
	from, goal := m.locate(d, d.cursor())
	if d.goal >= 0 {
		goal = d.goal
	}
	switch to, _ := m.step(d, from, n); {
	case to != from:
		return m.offsetAt(d, to, goal), goal
	case n < 0:
		return 0, goal
	}
	return d.Text().Len(), goal
}

// scroll moves the view by n rows, but not so far down as to leave rows empty.
func (m *Model) scroll(d *document, n int) {
	before := d.top
	d.top, _ = m.step(d, d.top, n)
	if bottom, full := m.step(d, d.top, m.textHeight()-1); !full && n > 0 {
		d.top, _ = m.step(d, bottom, 1-m.textHeight())
		if d.top.above(before) {
			d.top = before
		}
	}
}

// reveal scrolls the cursor into view. With center, one that was out of view lands in the middle.
func (m *Model) reveal(center bool) {
	d, height := m.doc, m.textHeight()
	if d == nil {
		return
	}
	d.centerNext = d.centerNext || center
	if height <= 0 || m.width == 0 {
		return
	}
	center = d.centerNext
	d.centerNext = false
	at, col := m.locate(d, d.cursor())
	bottom, _ := m.step(d, d.top, height-1)
	above := min(rowMargin, (height-1)/2)
	below := min(rowMargin, (height-1)/2)
	if center && (at.above(d.top) || bottom.above(at)) {
		above, below = (height-1)/2, height/2
	}
	lowest, _ := m.step(d, at, below)
	if top, _ := m.step(d, lowest, 1-height); d.top.above(top) {
		d.top = top
	} else if top, _ := m.step(d, at, -above); top.above(d.top) {
		d.top = top
	}
	width := m.textWidth(d)
	margin := min(colMargin, (width-1)/2)
	d.left = max(min(d.left, col-margin), col+margin-width+1)
	if d.wrap || col+margin < width {
		d.left = 0
	}
}

// screenPos returns the cell of the pane at which an offset is drawn, if it is in view.
func (m *Model) screenPos(d *document, offset int) (x, y int, ok bool) {
	at, col := m.locate(d, offset)
	p, more := m.step(d, d.top, 0)
	for height := m.textHeight(); more && y < height; y++ {
		if p == at {
			return m.gutterWidth(d) + col - d.left, y, col >= d.left && col-d.left < m.textWidth(d)
		}
		p, more = m.step(d, p, 1)
	}
	return 0, 0, false
}
