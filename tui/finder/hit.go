package finder

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"kazma/core/patch"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
)

// hit is a file, a definition, a line of text or a given place.
type hit struct {
	pane.Location
	kind   string // of a definition
	name   string // the name that starts at the location, if it is known
	text   string
	source string   // the hit's line of the file, if text is a message about it
	ranges [][2]int // the parts of text to highlight
	line   bool     // text is the whole line
	// grouped is set if the hit is listed under a heading with its file's path.
	grouped bool
}

// startNear returns the offset from which to show a line, so that at most lead bytes come before offset at.
func startNear(line string, at, lead int) int {
	start := max(at-lead, 0)
	for start > 0 && !utf8.RuneStart(line[start]) {
		start--
	}
	return start
}

// columnOffset returns the offset of a column, counted from 1, or the line's length if it has no such column.
func columnOffset(line string, column int) int {
	for at := range line {
		column--
		if column <= 0 {
			return at
		}
	}
	return len(line)
}

// preview returns a file's content, scrolled to the hit and with its matches marked.
func (h hit) preview(data []byte) *diffview.Content {
	if h.Line == 0 || patch.IsBinary(data) {
		return diffview.File(h.Path, data)
	}
	text, _ := patch.Decode(data)
	start, number := 0, 1
	var line string
	for current := range bytes.Lines(text) {
		if number == h.Line {
			line = strings.TrimRight(string(current), "\r\n")
			break
		}
		start += len(current)
		number++
	}
	ranges := h.rangesIn(line)
	if len(ranges) == 0 {
		return diffview.File(h.Path, data, diffview.Range{Line: h.Line})
	}
	// The preview wraps lines, so a match far into a long one would be below its last row.
	const longLead, shortLead, ellipsis = 200, 40, "…"
	shift := 0
	if ranges[0][0] > longLead {
		skipped := startNear(line, ranges[0][0], shortLead)
		data = slices.Concat(text[:start], []byte(ellipsis), text[start+skipped:])
		shift = len(ellipsis) - skipped
	}
	marks := make([]diffview.Range, len(ranges))
	for i, r := range ranges {
		marks[i] = diffview.Range{Line: h.Line, From: r[0] + shift, To: r[1] + shift}
	}
	return diffview.File(h.Path, data, marks...)
}

// rangesIn returns the parts of a line that the hit matches, or nil if it is not on that line.
func (h hit) rangesIn(line string) [][2]int {
	if h.line && line == h.text {
		return h.ranges
	}
	if at := columnOffset(line, h.Column); h.name != "" && strings.HasPrefix(line[at:], h.name) {
		return [][2]int{{at, at + len(h.name)}}
	}
	return nil
}

func (h hit) isOn(line string) bool {
	return h.source != "" && line == h.source || h.rangesIn(line) != nil
}

// relocated returns where a hit is in its file's current text. Edits since the
// search may have moved its line, so it uses the nearest line that still matches.
func (h hit) relocated(text []byte) pane.Location {
	at := h.Location
	lines := strings.Split(string(text), "\n")
	for distance := range len(lines) + min(at.Line, len(lines)) {
		for _, n := range []int{at.Line + distance, at.Line - distance} {
			if n >= 1 && n <= len(lines) && h.isOn(strings.TrimSuffix(lines[n-1], "\r")) {
				at.Line = n
				return at
			}
		}
	}
	return at
}
