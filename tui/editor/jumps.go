package editor

import (
	"slices"

	"kazma/tui/internal/pane"
)

// rememberJump adds the cursor's place to the list that jumping back goes through.
func (m *Model) rememberJump() {
	const depth = 100
	if v := m.view; v != nil && v.doc.scratch == nil {
		m.back = slices.Compact(append(m.back[max(len(m.back)-depth, 0):], v.location()))
		m.forward = nil
	}
}

// jumpTo moves the cursor, and remembers where it was so that the user can jump back.
func (m *Model) jumpTo(offset int) {
	m.rememberJump()
	m.view.moveTo(offset)
	m.view.goal = -1
	m.reveal(true)
}

// jump goes to the last place on one list, and adds the current place to the other.
func (m *Model) jump(from, to *[]pane.Location) {
	var here pane.Location
	if m.view != nil && m.view.doc.scratch == nil {
		here = m.view.location()
	}
	for len(*from) > 0 {
		at := (*from)[len(*from)-1]
		*from = (*from)[:len(*from)-1]
		if at != here {
			if here.Path != "" {
				*to = append(*to, here)
			}
			m.open(at)
			return
		}
	}
	m.Notify("Nowhere further to jump")
}
