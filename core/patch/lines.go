package patch

import (
	"bytes"
	"slices"
	"strings"
)

const (
	lf   = "\n"
	crlf = "\r\n"
)

// lines is a text split after each newline. It stores offsets, which take a third of the memory
// of a slice for each line, and hold no pointers for the garbage collector to follow.
type lines struct {
	text   []byte
	starts []int // one for each line, then len(text)
}

func splitLines(text []byte) lines {
	starts := make([]int, 1, countLF(text)+2)
	for at := 0; at < len(text); {
		at = lineEnd(text, at)
		starts = append(starts, at)
	}
	return lines{text, starts}
}

func (l lines) len() int                 { return len(l.starts) - 1 }
func (l lines) at(i int) []byte          { return l.span(i, i+1) }
func (l lines) span(from, to int) []byte { return l.text[l.starts[from]:l.starts[to]] }

// lineStart returns where the line that holds offset at begins.
func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset just past the line that holds offset at.
func lineEnd(text []byte, at int) int {
	if i := bytes.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func countLF(text []byte) int { return bytes.Count(text, []byte(lf)) }

// unterminated reports whether text has a last line with no ending.
func unterminated(text []byte) bool { return len(text) > 0 && text[len(text)-1] != '\n' }

// terminated returns text with the ending eol after a last line that has none.
func terminated(text []byte, eol string) []byte {
	if unterminated(text) {
		return append(slices.Clip(text), eol...)
	}
	return text
}

// ending returns the line ending that text ends with, if any.
func ending(text []byte) string {
	switch {
	case bytes.HasSuffix(text, []byte(crlf)):
		return crlf
	case bytes.HasSuffix(text, []byte(lf)):
		return lf
	}
	return ""
}

// chomp returns text without its last line ending.
func chomp(text []byte) []byte { return text[:len(text)-len(ending(text))] }

// endingAt returns the ending of the line that holds offset at, or else of the
// line before. It is empty only for a text with no line ending at all.
func endingAt(text []byte, at int) string {
	if eol := ending(text[:lineEnd(text, at)]); eol != "" {
		return eol
	}
	return ending(text[:lineStart(text, at)])
}

// soleEnding returns the ending that every line has; "" if they differ or there is none.
func soleEnding(text []byte) string {
	all := countLF(text)
	withCR := bytes.Count(text, []byte(crlf))
	switch {
	case all > 0 && withCR == 0:
		return lf
	case all > 0 && withCR == all:
		return crlf
	}
	return ""
}

// convert gives every line the ending eol.
func convert(text []byte, eol string) []byte {
	if bytes.Contains(text, []byte(crlf)) {
		text = bytes.ReplaceAll(text, []byte(crlf), []byte(lf))
	}
	if eol == crlf {
		text = bytes.ReplaceAll(text, []byte(lf), []byte(crlf))
	}
	return text
}

func toLF(s string) string { return strings.ReplaceAll(s, crlf, lf) }

// inheritEndings returns text, which replaces old, with old's line endings: a
// line that stays keeps its own, a changed line takes that of the line it
// replaces, and an added line that of the line before. Where old has no ending
// to give, near is used, and if that is empty too, text stays as it is.
func inheritEndings(old, text []byte, near string) []byte {
	if countLF(old) == 0 {
		if near == "" {
			return text
		}
		return convert(text, near)
	}
	if eol := soleEnding(old); eol != "" {
		return convert(text, eol)
	}
	was := splitLines(old)
	a := splitLines(convert(old, lf))
	b := splitLines(convert(text, lf))
	out := make([]byte, 0, len(text)+b.len())
	put := func(line []byte, like int) {
		body, ended := bytes.CutSuffix(line, []byte(lf))
		out = append(out, body...)
		if !ended {
			return
		}
		eol := ending(was.at(like))
		if eol == "" && near == "" {
			eol = ending(was.at(like - 1))
		} else if eol == "" {
			eol = near
		}
		out = append(out, eol...)
	}
	i, j := 0, 0
	for _, e := range append(diffLines(a, b), edit{a.len(), a.len(), b.len(), b.len()}) {
		for ; j < e.b0; i, j = i+1, j+1 {
			put(b.at(j), i)
		}
		for ; j < e.b1; j++ {
			put(b.at(j), max(0, min(e.a0+j-e.b0, e.a1-1)))
		}
		i = e.a1
	}
	return out
}
