package diffview

import (
	"math"
	"slices"

	"kazma/core/difflayout"
)

// unfoldStep is how many lines one press unfolds at an end of a fold.
const unfoldStep = 20

// unfold shows more of the fold under the cursor, or else of the folds above and
// below it. On a file's heading it collapses the file, or opens it again.
func (m *Model) unfold() {
	if m.Cursor().File < 0 {
		return
	}
	m.forgetJump()
	s, it := m.itemAt(m.cursor)
	if it.kind == fileHeading {
		m.toggleCollapsed(s)
		return
	}
	m.keepingPlace(func() {
		for _, by := range []int{-1, 1} {
			for at := m.cursor.item; at >= 0 && at < len(s.items); at += by {
				if row, _ := m.rowAt(position{section: m.cursor.section, item: at}); row.Folded > 0 {
					s.unfolded = append(s.unfolded, endOfFold(row, -by))
					break
				}
			}
		}
		s.invalidate()
	})
}

// endOfFold returns the last lines of a fold, or with -1 its first ones. It leaves no short remainder.
func endOfFold(fold difflayout.Row, end int) difflayout.Range {
	first := fold.Number[difflayout.Old]
	lines := difflayout.Range{First: first, Last: first + fold.Folded - 1}
	switch {
	case fold.Folded <= unfoldStep*3/2:
	case end > 0:
		lines.First = lines.Last - unfoldStep + 1
	default:
		lines.Last = lines.First + unfoldStep - 1
	}
	return lines
}

func (m *Model) toggleCollapsed(s *section) {
	m.keepingPlace(func() {
		s.toggled = !s.toggled
		s.items = nil
	})
}

// toggleWholeFile unfolds all of the cursor's file. If all of it was unfolded, it folds it again.
func (m *Model) toggleWholeFile() {
	if m.Cursor().File < 0 {
		return
	}
	m.forgetJump()
	s := m.content.sections[m.cursor.section]
	whole := difflayout.Range{First: 1, Last: math.MaxInt}
	m.keepingPlace(func() {
		if slices.Contains(s.unfolded, whole) && !s.collapsed() {
			s.unfolded = nil
		} else {
			s.unfolded = []difflayout.Range{whole}
		}
		s.toggled = s.Collapsed
		s.invalidate()
	})
}

// Collapsed reports whether only the heading of a file is shown.
func (m *Model) Collapsed(file int) bool { return m.content.sections[file+1].collapsed() }
