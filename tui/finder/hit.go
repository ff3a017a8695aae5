package finder

import (
	"strings"

	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
)

// hit is a file, a definition or a line of text.
type hit struct {
	pane.Location
	kind   string // of a definition
	name   string // of a definition
	text   string
	ranges [][2]int // the parts of text to highlight
	line   bool     // text is the whole line
}

func (h hit) marks() (marks []diffview.Range) {
	if !h.line && h.Line > 0 {
		return []diffview.Range{{Line: h.Line}}
	}
	for i := 0; h.line && i < len(h.ranges); i++ {
		marks = append(marks, diffview.Range{Line: h.Line, From: h.ranges[i][0], To: h.ranges[i][1]})
	}
	return marks
}

// maxRelocateBytes is the size of the largest open file in which currentLocation searches for a hit's line.
const maxRelocateBytes = 4 << 20

// currentLocation returns where a hit is now. Edits since the search may have moved its
// line, so in an open file it uses the nearest line that still matches.
func (m *Model) currentLocation(h hit) pane.Location {
	at := h.Location
	if m.mode != Code || m.editor.Size(at.Path) > maxRelocateBytes {
		return at
	}
	text, _ := m.editor.Text(at.Path)
	lines := strings.Split(string(text), "\n")
	for distance := range max(len(lines), at.Line) {
		for _, n := range []int{at.Line + distance, at.Line - distance} {
			if n >= 1 && n <= len(lines) && h.isOn(strings.TrimSuffix(lines[n-1], "\r")) {
				at.Line = n
				return at
			}
		}
	}
	return at
}

func (h hit) isOn(line string) bool {
	if h.line {
		return line == h.text
	}
	runes := []rune(line)
	return h.Column >= 1 && h.Column <= len(runes) && strings.HasPrefix(string(runes[h.Column-1:]), h.name)
}
