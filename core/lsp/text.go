package lsp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"kazma/core/patch"
)

// cursor is a Question with its place as a byte offset.
type cursor struct {
	path   string
	text   []byte
	offset int
}

// cursorAt converts a line and column to an offset. A column past the end of its line means the end of that line.
func cursorAt(q Question) (cursor, error) {
	lines := bytes.Count(q.Text, []byte("\n")) + 1
	if q.Line < 1 || q.Line > lines || q.Column < 1 {
		return cursor{}, fmt.Errorf("%s has no line %d, column %d; both count from 1, and it has %d lines", q.Path, q.Line, q.Column, lines)
	}
	offset := 0
	for range q.Line - 1 {
		offset += bytes.IndexByte(q.Text[offset:], '\n') + 1
	}
	end := offset + len(lineAt(q.Text, offset))
	for column := 1; column < q.Column && offset < end; column++ {
		_, size := utf8.DecodeRune(q.Text[offset:])
		offset += size
	}
	return cursor{q.Path, q.Text, offset}, nil
}

// lineAt returns the line that holds an offset, without its ending.
func lineAt(text []byte, offset int) []byte {
	line, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:offset], '\n')+1:], []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r"))
}

// placeAt is the reverse of cursorAt.
func placeAt(text []byte, offset int) (line, column int) {
	before := text[:offset]
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// word returns the name at or just before the cursor, the part of it before the
// cursor, and the name that qualifies it, as in qualifier.word.
func (c cursor) word() (word, prefix, qualifier string) {
	start := len(bytes.TrimRightFunc(c.text[:c.offset], inWord))
	end := len(c.text) - len(bytes.TrimLeftFunc(c.text[c.offset:], inWord))
	for _, dot := range []string{".", "::", "->"} {
		if before, found := bytes.CutSuffix(c.text[:start], []byte(dot)); found {
			qualifier = string(before[len(bytes.TrimRightFunc(before, inWord)):])
		}
	}
	return string(c.text[start:end]), string(c.text[start:c.offset]), qualifier
}

// lineIndex converts between byte offsets and the protocol's positions, which count
// UTF-16 units from 0 and end a line at a lone CR too.
type lineIndex struct {
	text   []byte
	starts []int
}

func newLineIndex(text []byte) lineIndex {
	r := lineIndex{text: text, starts: []int{0}}
	for i, b := range text {
		if b == '\n' || b == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")) {
			r.starts = append(r.starts, i+1)
		}
	}
	return r
}

func (r lineIndex) position(offset int) protocol.Position {
	line, exact := slices.BinarySearch(r.starts, offset)
	if !exact {
		line--
	}
	return protocol.Position{Line: uint32(line), Character: uint32(len(utf16.Encode(bytes.Runes(r.text[r.starts[line]:offset]))))}
}

func (r lineIndex) offset(p protocol.Position) int {
	if int(p.Line) >= len(r.starts) {
		return len(r.text)
	}
	offset := r.starts[p.Line]
	for units := 0; units < int(p.Character) && offset < len(r.text) && r.text[offset] != '\n' && r.text[offset] != '\r'; {
		char, size := utf8.DecodeRune(r.text[offset:])
		offset += size
		units += utf16.RuneLen(char)
	}
	return offset
}

// applyEdits returns text with a server's edits made, in its own line endings.
func applyEdits(text []byte, edits []protocol.TextEdit) ([]byte, error) {
	r := newLineIndex(text)
	slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int { return cmp.Compare(r.offset(a.Range.Start), r.offset(b.Range.Start)) })
	var edited []byte
	done := 0
	for _, edit := range edits {
		start := r.offset(edit.Range.Start)
		end := r.offset(edit.Range.End)
		if start < done || end < start {
			return nil, errors.New("its edits overlap")
		}
		edited = append(edited, text[done:start]...)
		edited = append(edited, edit.NewText...)
		done = end
	}
	edited = append(edited, text[done:]...)
	if utf8.Valid(text) {
		return patch.Overwrite(text, string(edited))
	}
	// The server saw a replacement character for each byte that is not UTF-8.
	for _, edit := range edits {
		if _, encoding := patch.Decode(text); encoding.Check([]byte(edit.NewText)) != nil {
			return nil, errors.New("the file is not UTF-8, and its edits would damage the other bytes")
		}
	}
	return edited, nil
}
