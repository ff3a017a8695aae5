package chat

import (
	"slices"
)

// position is a row of an entry.
type position struct{ entry, row int }

// window is the part of the transcript that fits the pane.
type window struct {
	rows []string
	// owners has the entry of each row.
	owners []*entry
}

// end returns the first row in view when the last one is at the bottom.
func (m *Model) end(height int) position {
	return m.step(position{len(m.transcript.entries), 0}, -height)
}

// step moves a position by some rows, as far as the transcript goes.
func (m *Model) step(at position, rows int) position {
	at.row += rows
	for at.row < 0 && at.entry > 0 {
		at.entry--
		at.row += len(m.rows(at.entry))
	}
	for at.row > 0 && at.entry < len(m.transcript.entries) && at.row >= len(m.rows(at.entry)) {
		at.row -= len(m.rows(at.entry))
		at.entry++
	}
	return position{at.entry, max(at.row, 0)}
}

func (a position) before(b position) bool {
	return a.entry < b.entry || a.entry == b.entry && a.row < b.row
}

func (m *Model) top(height int) position {
	end := m.end(height)
	if m.transcript.scrolled && m.transcript.top.before(end) {
		return m.transcript.top
	}
	return end
}

func (m *Model) window(height int) (w window) {
	for at := m.top(height); at.entry < len(m.transcript.entries) && len(w.rows) < height; at = (position{at.entry + 1, 0}) {
		rows := m.rows(at.entry)
		rows = rows[min(at.row, len(rows)):]
		for _, row := range rows[:min(len(rows), height-len(w.rows))] {
			w.rows = append(w.rows, row)
			w.owners = append(w.owners, m.transcript.entries[at.entry])
		}
	}
	return w
}

func (m *Model) scrollTo(top position) {
	m.transcript.top = top
	m.transcript.scrolled = top.before(m.end(m.transcriptHeight()))
}

func (m *Model) scroll(rows int) { m.scrollTo(m.step(m.top(m.transcriptHeight()), rows)) }

// selectCall selects the next tool line or thought in a direction. Moving past the last one clears the selection.
func (m *Model) selectCall(direction int) {
	t := &m.transcript
	from := slices.Index(t.entries, t.selected)
	if from < 0 {
		from = len(t.entries)
	}
	for at := from + direction; at >= 0 && at < len(t.entries); at += direction {
		if t.entries[at].foldable() {
			t.selected = t.entries[at]
			height := m.transcriptHeight()
			top := m.top(height)
			lastRow := m.step(position{at + 1, 0}, -1)
			if at <= top.entry || !lastRow.before(m.step(top, height)) {
				m.scrollTo(m.step(position{at, 0}, -height/3))
			}
			return
		}
	}
	if direction > 0 {
		t.scrollToEnd()
	}
}

// toggleFold opens or closes an entry, and keeps its line where it is.
func (m *Model) toggleFold(e *entry) {
	top := m.top(m.transcriptHeight())
	e.unfolded = !e.unfolded
	e.stale = true
	m.scrollTo(top)
}
