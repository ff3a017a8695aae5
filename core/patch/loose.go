package patch

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"kazma/index/typed"
)

const (
	blanks               = " \t"
	toleratedDifferences = "indentation, trailing space, typographic quotes, no-break spaces or the encoding of accents"
)

// straightQuote returns the ASCII form of a typographic quote, or 0.
func straightQuote(r rune) byte {
	switch r {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„', '‟':
		return '"'
	}
	return 0
}

// straightenQuotes replaces typographic quotes. Unlike strings.Map it leaves
// bytes that are not UTF-8 alone.
func straightenQuotes(s string) string {
	if !strings.Contains(s, "\xe2\x80") {
		return s
	}
	var b strings.Builder
	at := 0
	for i, r := range s {
		if q := straightQuote(r); q != 0 {
			b.WriteString(s[at:i])
			b.WriteByte(q)
			at = i + utf8.RuneLen(r)
		}
	}
	return b.String() + s[at:]
}

// plainForm returns text with straight quotes, ordinary spaces and composed accents.
func plainForm(text string) string { return typed.Form(straightenQuotes(text)) }

// normalize trims a line and gives it its plainForm. A tolerant match compares lines in this form.
func normalize(line string) string { return plainForm(strings.Trim(line, blanks)) }

func normalizeAll(rows []string) []string {
	folded := make([]string, len(rows))
	for i, row := range rows {
		folded[i] = normalize(row)
	}
	return folded
}

// originalOffset converts an offset in normalize(line) to an offset in line.
func originalOffset(line string, offset int) int {
	at := len(indentOf(line))
	for offset > 0 && at < len(line) {
		size := max(norm.NFC.NextBoundaryInString(line[at:], true), 1)
		offset -= len(plainForm(line[at : at+size]))
		at += size
	}
	return at
}

// A looseMatch is the range of bytes that old matched, and the new text adjusted to their indentation and quotes.
type looseMatch struct {
	from, to int
	text     string
}

// matchLoosely finds the only place where old matches after every line is normalized. All its
// arguments have LF endings.
func matchLoosely(text []byte, old, new string) (looseMatch, error) {
	if strings.TrimSpace(old) == "" {
		return looseMatch{}, errors.New("no match for old_string, which is only white space; include some text with it")
	}
	file := strings.Split(string(text), lf)
	sent := strings.Split(old, lf)
	haystack := strings.Join(normalizeAll(file), lf)
	needle := strings.Join(normalizeAll(sent), lf)
	first, last := sent[0], sent[len(sent)-1]

	var rows []int
	var from, to int // within the first and last row
	row, rowStart, seen := 0, 0, 0
	for at := 0; len(rows) <= maxListed; at++ {
		i := strings.Index(haystack[at:], needle)
		if i < 0 {
			break
		}
		at += i
		if n := strings.Count(haystack[seen:at], lf); n > 0 {
			row += n
			rowStart = strings.LastIndexByte(haystack[:at], '\n') + 1
		}
		seen = at
		end := at + len(needle)
		startsRow := at == rowStart
		endsRow := end == len(haystack) || haystack[end] == '\n'
		// Space at either edge of old must be the edge of a line, or "x = 1 " would match in "x = 10".
		if normalize(first) != "" && indentOf(first) != "" && !startsRow || normalize(last) != "" && trailingSpaceOf(last) != "" && !endsRow {
			continue
		}
		rows = append(rows, row)
		top, bottom := file[row], file[row+len(sent)-1]
		switch {
		case first == "":
			from = len(top)
		case startsRow:
			from = 0
		default:
			from = originalOffset(top, at-rowStart)
		}
		switch {
		case last == "":
			to = 0
		case endsRow:
			to = len(bottom)
		default:
			to = originalOffset(bottom, end-strings.LastIndexByte(haystack[:end], '\n')-1)
		}
	}
	switch {
	case len(rows) == 0:
		hint := describeClosest(file, sent)
		if strings.TrimSpace(new) != "" && !strings.Contains(old, new) && strings.Count(string(text), new) == 1 {
			hint += fmt.Sprintf("\nnew_string is already at line %d: the edit may have been made",
				countLF(text[:strings.Index(string(text), new)])+1)
		}
		return looseMatch{}, fmt.Errorf("no match for old_string; %s", hint)
	case len(rows) > 1:
		for i := range rows {
			rows[i]++
		}
		return looseMatch{}, fmt.Errorf("old_string has no exact match, and ignoring %s it matches at %s; "+
			"copy the text exactly, with enough around it to pick one", toleratedDifferences, listLines(rows))
	}
	starts := splitLines(text).starts
	m := looseMatch{from: starts[rows[0]] + from, to: starts[rows[0]+len(sent)-1] + to}
	found := strings.Split(string(text[m.from:m.to]), lf)
	m.text = strings.Join(restyle(sent, found, strings.Split(new, lf), indentUnit(file), from > 0), lf)
	return m, nil
}

// restyle adapts new, which was written to replace sent, so that it can replace found. If
// midLine is true, the first row of each starts in the middle of a line.
func restyle(sent, found, new []string, fileUnit string, midLine bool) []string {
	st := newStyle(sent, found, new, fileUnit, midLine)
	asLines := func(rows []string) lines { return splitLines([]byte(strings.Join(rows, lf) + lf)) }
	var out []string
	at := 0
	for _, e := range diffLines(asLines(sent), asLines(new)) {
		out = append(out, found[at:e.a0]...)
		for j := e.b0; j < e.b1; j++ {
			i := e.a0 + j - e.b0
			row := st.line(new[j], min(i, e.a1-1), i < e.a1)
			if j == 0 && midLine {
				row = indentOf(new[0]) + strings.TrimLeft(row, blanks)
			}
			out = append(out, row)
		}
		at = e.a1
	}
	return append(out, found[at:]...)
}
