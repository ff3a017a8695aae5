package runpane

import "kazma/tui/internal/cells"

// margin is the blank column to the left of the output.
const margin = 1

// position is a row of a line.
type position struct{ line, row int }

func (p position) before(q position) bool {
	return p.line < q.line || p.line == q.line && p.row < q.row
}

// row is one row of the pane, ready to paint.
type row struct {
	cells.Row
	line int
}

func (m *Model) textWidth() int { return max(m.Width-margin, 1) }

func (m *Model) metrics() cells.Metrics { return cells.Metrics{Tab: 8, Method: m.Theme.Method} }

// rowsOf returns the rows of a line. A program that draws a whole screen gets one row for each of its own.
func (m *Model) rowsOf(line int) []cells.Row {
	t := m.current
	text, printed := t.line(line)
	rows := m.metrics().HardWrap(text, m.textWidth())
	if t.shot.FullScreen && line >= t.shot.Settled() {
		rows = rows[:1]
	}
	spans := cells.ProgramSpans(m.Theme, printed, 0, len(text))
	for i := range rows {
		rows[i].Spans = spans
	}
	return rows
}

// step moves a position by some rows, as far as the output goes.
func (m *Model) step(at position, rows int) position {
	t := m.current
	if at.line < t.shot.First {
		at = position{line: t.shot.First}
	}
	at.row += rows
	for at.row < 0 && at.line > t.shot.First {
		at.line--
		at.row += len(m.rowsOf(at.line))
	}
	for at.line < t.end() && at.row > 0 && at.row >= len(m.rowsOf(at.line)) {
		at.row -= len(m.rowsOf(at.line))
		at.line++
	}
	return position{at.line, max(at.row, 0)}
}

// lastTop returns the first row in view when the last one is at the bottom.
func (m *Model) lastTop() position { return m.step(position{line: m.current.end()}, -m.Height) }

func (m *Model) top() position {
	t, last := m.current, m.lastTop()
	if t.reading && t.top.before(last) {
		return m.step(t.top, 0)
	}
	return last
}

func (m *Model) visibleRows() (rows []row) {
	for at := m.top(); at.line < m.current.end() && len(rows) < m.Height; at = (position{line: at.line + 1}) {
		all := m.rowsOf(at.line)
		for _, r := range all[min(at.row, len(all)):] {
			rows = append(rows, row{r, at.line})
		}
	}
	return rows[:min(len(rows), m.Height)]
}

// scroll moves the view, and keeps the selected line in it. At the end, the view follows the output again.
func (m *Model) scroll(by int) {
	t := m.current
	t.top = m.step(m.top(), by)
	if !t.reading {
		t.cursor = t.end()
	}
	t.reading = t.top.before(m.lastTop())
	if rows := m.visibleRows(); len(rows) > 0 {
		t.cursor = min(max(t.cursor, rows[0].line), rows[len(rows)-1].line)
	}
}

func (m *Model) moveCursor(by int) {
	t := m.current
	switch {
	case t.reading:
		m.selectLine(t.cursor + by)
	case t.ended:
		m.selectLine(t.end() - 1)
	default:
		m.selectLine(t.shot.CursorLine)
	}
}

// selectLine selects a line, and scrolls just enough to show it.
func (m *Model) selectLine(line int) {
	t := m.current
	t.top = m.top()
	t.reading = true
	t.cursor = max(min(line, t.end()-1), t.shot.First)
	if lowest := m.step(position{line: t.cursor + 1}, -m.Height); t.top.before(lowest) {
		t.top = lowest
	}
	if start := (position{line: t.cursor}); start.before(t.top) {
		t.top = start
	}
}

// centerLine selects a line, and shows the rows on both sides of it, since a message may come before or after its place.
func (m *Model) centerLine(line int) {
	t := m.current
	t.reading = true
	t.top = m.step(position{line: line}, -(m.Height-1)/2)
	m.selectLine(line)
}
