package finder

import (
	"strings"

	"kazma/tui/internal/pane"
)

// maxRelocateBytes is the size of the largest open file in which a hit is looked for again.
const maxRelocateBytes = 4 << 20

// currentLocation returns where a hit is now. Edits since the search, saved or not, may
// have moved its line, so in an open file the nearest line like it counts.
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
