package patch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A section is the part of a file under an "@@ heading".
type section struct {
	heading int  // the heading's row
	end     int  // the first row that is not under it
	bounded bool // the heading opens a block; otherwise it only marks where to start looking
}

// sections returns the parts of the file that f's headings may refer to. Each heading is looked
// for under the previous one.
func (p *placer) sections(f fragment) []section {
	found := []section{{heading: -1, end: len(p.rows)}}
	for n, heading := range f.headings {
		rows := p.headingRows(normalize(heading))
		var inner []int
		for _, outer := range found {
			from, _ := slices.BinarySearch(rows, outer.heading+1)
			to, _ := slices.BinarySearch(rows, outer.end)
			if n > 0 {
				to = min(to, from+1)
			}
			inner = append(inner, rows[from:to]...)
		}
		slices.Sort(inner)
		found = nil
		for _, row := range slices.Compact(inner) {
			found = append(found, sectionAt(p.rows, row))
		}
	}
	return found
}

// headingRows returns the rows that equal the heading, or else those that contain it. Matches
// that end at a word boundary are preferred, so "def pay" matches "def payment" only as a last
// resort.
func (p *placer) headingRows(heading string) []int {
	index := p.looseIndex()
	if rows := index.find([]string{heading}); len(rows) > 0 {
		return rows
	}
	var whole, partial []int
	for i, row := range index.rows {
		_, after, holds := strings.Cut(row, heading)
		switch {
		case !holds:
		case startsWord(after):
			partial = append(partial, i)
		default:
			whole = append(whole, i)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return partial
}

func startsWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || unicode.IsDigit(first) || first == '_' || first == '$'
}

// sectionAt finds how far the heading in a row reaches: over the lines that are
// indented under it, or to the next heading of a Markdown or INI file.
func sectionAt(rows []string, heading int) section {
	title, below := rows[heading], rows[heading+1:]
	depth := len(indentOf(title))
	var ends func(row string) bool
	switch {
	case strings.HasPrefix(title, "##"):
		level := len(title) - len(strings.TrimLeft(title, "#"))
		ends = func(row string) bool {
			marks := len(row) - len(strings.TrimLeft(row, "#"))
			return marks > 1 && marks <= level
		}
	case strings.HasPrefix(title, "[") && strings.HasSuffix(title, "]") && !opensBlock(below, depth):
		ends = func(row string) bool { return strings.HasPrefix(row, "[") }
	case opensBlock(below, depth):
		ends = func(row string) bool { return len(indentOf(row)) <= depth && startsStatement(strings.TrimSpace(row)) }
	default:
		return section{heading: heading, end: len(rows)}
	}
	length := slices.IndexFunc(below, ends)
	if length < 0 {
		length = len(below)
	}
	return section{heading: heading, end: heading + 1 + length, bounded: true}
}

// opensBlock reports whether the first of rows that is not blank is a brace, or is indented past depth.
func opensBlock(rows []string, depth int) bool {
	for _, row := range rows {
		if text := strings.TrimSpace(row); text != "" {
			return text == "{" || len(indentOf(row)) > depth
		}
	}
	return false
}

// startsStatement reports whether a line begins something new, unlike a closing
// bracket, a comment, a label or a further branch of the block above.
func startsStatement(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	isLabel := rest == "" && strings.HasSuffix(word, ":")
	continues := slices.Contains([]string{"else", "elif", "elsif", "except", "catch", "rescue", "ensure", "case", "when", "where", "end"}, word)
	return startsWord(line) && !isLabel && !continues
}

// placesUnder keeps the places that lie in one of the sections. Each place is a row at which a
// hunk with size old lines fits. A hunk may start above a heading that it includes. If a
// section has no known end, only its first place is kept.
func placesUnder(sections []section, places []int, size int) []int {
	var kept []int
	for _, s := range sections {
		from, _ := slices.BinarySearch(places, s.heading-size+1)
		to, _ := slices.BinarySearch(places, s.end+1)
		if !s.bounded {
			to = min(to, from+1)
		}
		kept = append(kept, places[from:to]...)
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
