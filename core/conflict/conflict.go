// Package conflict finds the merge conflicts that git has marked in a text, and names their sides. It reads no files.
package conflict

import (
	"bytes"
	"slices"
)

// DefaultMarkerSize is how many characters git's markers have, unless the attribute conflict-marker-size says otherwise.
const DefaultMarkerSize = 7

// Side is one of the versions in a conflict.
type Side int

// The sides, in the order in which git writes them. Only the styles diff3 and zdiff3 have a Base.
const (
	Ours Side = iota
	Base
	Theirs
)

// Lines is a run of lines, counted from 0. End is the line after the last.
type Lines struct{ First, End int }

// Conflict is one marked region. Its lines are counted from 0.
type Conflict struct {
	// Start, BaseStart, Divider and End are the lines of the markers <, |, = and >. Without a base, BaseStart equals Divider.
	Start, BaseStart, Divider, End int
	// Labels holds, for each side, the text after its marker.
	Labels [3]string
	// Ambiguous says that the sides have lines that look like markers, so where they end is unknown.
	Ambiguous  bool
	MarkerSize int
}

// HasBase reports whether the conflict shows the common ancestor's version.
func (c Conflict) HasBase() bool { return c.BaseStart != c.Divider }

// Contains reports whether a line is in the conflict or is one of its markers.
func (c Conflict) Contains(line int) bool { return c.Start <= line && line <= c.End }

// SideAt returns the side to which a line of the conflict belongs, and whether the line is a marker.
func (c Conflict) SideAt(line int) (side Side, isMarker bool) {
	isMarker = line == c.Start || line == c.BaseStart || line == c.Divider || line == c.End
	switch {
	case line < c.BaseStart:
		return Ours, isMarker
	case line < c.Divider:
		return Base, isMarker
	}
	return Theirs, isMarker
}

// Removals returns, in order, the lines to delete so that only some sides remain.
func (c Conflict) Removals(keep ...Side) []Lines {
	sides := [...]Lines{Ours: {c.Start + 1, c.BaseStart}, Base: {c.BaseStart + 1, c.Divider}, Theirs: {c.Divider + 1, c.End}}
	var removals []Lines
	from := c.Start
	for side, lines := range sides {
		if slices.Contains(keep, Side(side)) && lines.First < lines.End {
			removals = append(removals, Lines{from, lines.First})
			from = lines.End
		}
	}
	return append(removals, Lines{from, c.End + 1})
}

// marker is a line that starts with a run of one of git's four marker characters.
type marker struct {
	kind  byte
	size  int
	label string
}

// parseMarker reports whether a line is a marker of at least the default size.
func parseMarker(line []byte) (marker, bool) {
	if len(line) < DefaultMarkerSize || line[0] != '<' && line[0] != '|' && line[0] != '=' && line[0] != '>' {
		return marker{}, false
	}
	rest := bytes.TrimLeft(line, string(line[:1]))
	size := len(line) - len(rest)
	rest = bytes.TrimRight(rest, "\r\n")
	if size < DefaultMarkerSize || len(rest) > 0 && (rest[0] != ' ' || line[0] == '=') {
		return marker{}, false
	}
	return marker{kind: line[0], size: size, label: string(bytes.TrimSpace(rest))}, true
}

// Find returns the complete conflicts of a text, in order. The markers of one conflict all have the same size. If
// conflicts differ in size, only those with the longest markers count: a file gets longer markers
// because its own text has lines like the usual ones.
func Find(text []byte) []Conflict {
	if !MayHave(text) {
		return nil
	}
	var found []Conflict
	var open *Conflict
	number, longest := -1, 0
	for line := range bytes.Lines(text) {
		number++
		m, ok := parseMarker(line)
		switch {
		case !ok:
		case m.kind == '<' && (open == nil || m.size == open.MarkerSize):
			open = &Conflict{Start: number, MarkerSize: m.size, Labels: [3]string{Ours: m.label}}
		case open == nil || m.size != open.MarkerSize: // such as a conflict that git nested in the base
		case m.kind == '>':
			if open.Divider > 0 {
				open.End = number
				open.Labels[Theirs] = m.label
				found = append(found, *open)
				longest = max(longest, m.size)
			}
			open = nil
		default:
			open.divide(m, number)
		}
	}
	return slices.DeleteFunc(found, func(c Conflict) bool { return c.MarkerSize < longest })
}

// divide takes a marker that starts the base or their side.
func (c *Conflict) divide(m marker, line int) {
	switch {
	case c.Divider > 0 || m.kind == '|' && c.BaseStart > 0:
		c.Ambiguous = true
	case m.kind == '|':
		c.BaseStart = line
		c.Labels[Base] = m.label
	default:
		c.Divider = line
		if c.BaseStart == 0 {
			c.BaseStart = line
		}
	}
}

// MayHave reports, much more quickly than Find, whether some text could hold the start of a conflict.
func MayHave(text []byte) bool { return bytes.Contains(text, []byte("<<<<<<<")) }

// FirstMarker returns the first line of a text that is left from a conflict, even if the other markers
// are gone. The line counts from 1, and is 0 if there is none. Lines that the committed version
// has too do not count. Nor does a row of equal signs, which also underlines headings.
func FirstMarker(text, committed []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		m, ok := parseMarker(line)
		if ok && m.label != "" && !bytes.Contains(committed, bytes.TrimRight(line, "\r\n")) {
			return number
		}
	}
	return 0
}
