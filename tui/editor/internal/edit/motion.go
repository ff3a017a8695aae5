package edit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"kazma/core/visible"
	"kazma/tui/internal/rope"
)

const (
	// maxCharBytes is an upper bound on the length of one character, including its combining marks.
	maxCharBytes = 256
	// maxScan is how many bytes are read to find the end of a word or an indent.
	maxScan = 4096
)

// A Motion gives the offset to which a cursor moves.
type Motion func(t *rope.Text, from int) int

// snap returns the start of the character that holds offset. A line ending is one character.
func snap(t *rope.Text, offset int) int {
	offset = max(min(offset, t.Len()), 0)
	line := t.LineAt(offset)
	if offset >= line.End {
		return line.End
	}
	at := max(line.Start, offset-maxCharBytes)
	s := t.Slice(at, min(line.End, offset+maxCharBytes))
	for {
		n, _ := visible.Next(s)
		if at+n > offset {
			return at
		}
		at += n
		s = s[n:]
	}
}

// Left moves back one character.
func Left(t *rope.Text, from int) int { return snap(t, from-1) }

// Right moves on one character.
func Right(t *rope.Text, from int) int {
	line := t.LineAt(from)
	if from >= line.End {
		return line.Next
	}
	n, _ := visible.Next(t.Slice(from, min(line.End, from+maxCharBytes)))
	return from + n
}

// IsWord reports whether r can be part of a word.
func IsWord(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

// kindOf returns a test for characters of the same kind as r: word, blank or other.
func kindOf(r rune) func(rune) bool {
	return func(o rune) bool { return IsWord(o) == IsWord(r) && isBlank(o) == isBlank(r) }
}

// around returns the text of a line on each side of an offset.
func around(t *rope.Text, at int) (before, after string) {
	line := t.LineAt(at)
	return t.Slice(max(line.Start, at-maxScan), at), t.Slice(at, min(line.End, at+maxScan))
}

// WordLeft moves to the start of the word before.
func WordLeft(t *rope.Text, from int) int {
	before, _ := around(t, from)
	rest := strings.TrimRightFunc(before, isBlank)
	r, _ := utf8.DecodeLastRuneInString(rest)
	return snap(t, from-max(len(before)-len(strings.TrimRightFunc(rest, kindOf(r))), 1))
}

// WordRight moves to the end of the word after.
func WordRight(t *rope.Text, from int) int {
	_, after := around(t, from)
	rest := strings.TrimLeftFunc(after, isBlank)
	r, _ := utf8.DecodeRuneInString(rest)
	return max(snap(t, from+len(after)-len(strings.TrimLeftFunc(rest, kindOf(r)))), Right(t, from))
}

// WordStart moves over the word characters just before the cursor, if any.
func WordStart(t *rope.Text, from int) int {
	before, _ := around(t, from)
	return from - len(before) + len(strings.TrimRightFunc(before, IsWord))
}

// WordAt returns the ends of the run of word characters, blanks or punctuation at an offset.
func WordAt(t *rope.Text, at int) (from, to int) {
	before, after := around(t, at)
	r, _ := utf8.DecodeRuneInString(after)
	if after == "" {
		r, _ = utf8.DecodeLastRuneInString(before)
	}
	return at - len(before) + len(strings.TrimRightFunc(before, kindOf(r))), at + len(after) - len(strings.TrimLeftFunc(after, kindOf(r)))
}

// Home moves to the end of the indent, or from there to the start of the line.
func Home(t *rope.Text, from int) int {
	line := t.LineAt(from)
	if text := line.Start + len(indentOf(line)); text != from {
		return text
	}
	return line.Start
}

func indentOf(line rope.Line) string {
	s := line.Slice(0, maxScan)
	return s[:len(s)-len(strings.TrimLeftFunc(s, isBlank))]
}

// Offset converts a line and a column in code points, both counted from 0, to the nearest offset in the text.
func Offset(t *rope.Text, line, column int) int {
	l := t.Line(line)
	if column <= 0 {
		return l.Start
	}
	for i := range l.Slice(0, min(column, l.Len())*utf8.UTFMax) {
		column--
		if column < 0 {
			return l.Start + i
		}
	}
	return l.End
}
