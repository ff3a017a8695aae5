// Package rope holds a text as an immutable list of pieces. An edit copies a
// piece or two and shares the rest, so it stays cheap in a text of any size or
// shape, and background work can read an old version while the user types.
package rope

import (
	"sort"
	"strings"
	"unsafe"
)

// pieceSize balances the cost of scanning a piece against that of copying the list.
const pieceSize = 16 << 10

type piece struct {
	text string
	// offset and line count the bytes and line feeds before the piece.
	offset, line int
}

// Text is a sequence of bytes, addressed by offset or by line from 0. A line
// ends with LF or CRLF; after a final ending comes one more, empty line.
type Text struct {
	pieces      []piece // never empty
	size, feeds int
}

// New returns a text that shares the memory of s.
func New(s string) *Text {
	t := &Text{pieces: make([]piece, 0, len(s)/pieceSize+1)}
	t.add(s)
	return t
}

// Share returns a text that shares the memory of data, which nobody may change afterwards.
func Share(data []byte) *Text { return New(unsafe.String(unsafe.SliceData(data), len(data))) }

// add appends s in pieces of even size.
func (t *Text) add(s string) {
	for n := len(s)/pieceSize + 1; n > 0; n-- {
		part := s[:len(s)/n]
		t.pieces = append(t.pieces, piece{part, t.size, t.feeds})
		t.size += len(part)
		t.feeds += strings.Count(part, "\n")
		s = s[len(part):]
	}
}

// Len returns the number of bytes.
func (t *Text) Len() int { return t.size }

// Lines returns the number of lines, at least 1.
func (t *Text) Lines() int { return t.feeds + 1 }

// find returns the index of the piece that holds offset.
func (t *Text) find(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].offset > offset }) - 1
}

// Replace returns the text with s in place of the bytes from from up to to.
func (t *Text) Replace(from, to int, s string) *Text {
	i := t.find(from)
	j := t.find(to)
	first, last := t.pieces[i], t.pieces[j]
	out := &Text{pieces: make([]piece, i, len(t.pieces)+len(s)/pieceSize+1), size: first.offset, feeds: first.line}
	copy(out.pieces, t.pieces)
	out.add(first.text[:from-first.offset] + s + last.text[to-last.offset:])
	if rest := t.pieces[j+1:]; len(rest) > 0 {
		bytes := out.size - rest[0].offset
		feeds := out.feeds - rest[0].line
		for _, p := range rest {
			out.pieces = append(out.pieces, piece{p.text, p.offset + bytes, p.line + feeds})
		}
		out.size = t.size + bytes
		out.feeds = t.feeds + feeds
	}
	return out
}

// Slice returns the bytes in [from, to). Both offsets are clamped to the text.
func (t *Text) Slice(from, to int) string {
	from = max(from, 0)
	to = min(to, t.size)
	if from >= to {
		return ""
	}
	i := t.find(from)
	if p := t.pieces[i]; to <= p.offset+len(p.text) {
		return p.text[from-p.offset : to-p.offset]
	}
	var out strings.Builder
	out.Grow(to - from)
	for ; out.Len() < to-from; i++ {
		p := t.pieces[i]
		out.WriteString(p.text[max(from-p.offset, 0):min(to-p.offset, len(p.text))])
	}
	return out.String()
}

// String returns the whole text.
func (t *Text) String() string { return t.Slice(0, t.size) }

// Bytes returns a copy of the whole text.
func (t *Text) Bytes() []byte {
	out := make([]byte, 0, t.size)
	for _, p := range t.pieces {
		out = append(out, p.text...)
	}
	return out
}

// LineOf returns the line that holds offset.
func (t *Text) LineOf(offset int) int {
	p := t.pieces[t.find(offset)]
	return p.line + strings.Count(p.text[:offset-p.offset], "\n")
}

// LineStart returns the offset of a line: 0 before the first, Len after the last.
func (t *Text) LineStart(line int) int {
	if line <= 0 {
		return 0
	}
	if line > t.feeds {
		return t.size
	}
	p := t.pieces[sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].line >= line })-1]
	at, left := 0, line-p.line
	// Counting a block is far quicker than finding its line feeds one by one.
	for _, block := range []int{2048, 128} {
		for at+block <= len(p.text) {
			n := strings.Count(p.text[at:at+block], "\n")
			if n >= left {
				break
			}
			at += block
			left -= n
		}
	}
	for ; left > 0; left-- {
		at += strings.IndexByte(p.text[at:], '\n') + 1
	}
	return p.offset + at
}

// Line is one line of a text.
type Line struct {
	text *Text
	// Start and End bound the line's content. Next is the offset after its line ending.
	Start, End, Next int
}

// Line returns the line of that number, or the nearest.
func (t *Text) Line(n int) Line {
	n = max(min(n, t.feeds), 0)
	l := Line{text: t, Start: t.LineStart(n), Next: t.LineStart(n + 1)}
	l.End = l.Next
	if n < t.feeds {
		l.End--
		if l.End > l.Start && t.Slice(l.End-1, l.End) == "\r" {
			l.End--
		}
	}
	return l
}

// LineAt returns the line that holds offset.
func (t *Text) LineAt(offset int) Line { return t.Line(t.LineOf(offset)) }

// Len returns the length of the line's content.
func (l Line) Len() int { return l.End - l.Start }

// Slice returns part of the line's content, counting from its start.
func (l Line) Slice(from, to int) string { return l.text.Slice(l.Start+from, min(l.Start+to, l.End)) }

// String returns the line's content.
func (l Line) String() string { return l.text.Slice(l.Start, l.End) }

// Ending returns "\n", "\r\n", or "" for the last line.
func (l Line) Ending() string { return l.text.Slice(l.End, l.Next) }
