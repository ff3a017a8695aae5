package lsp

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestPositionEncodings(t *testing.T) {
	for name, c := range map[string]struct {
		text                 string
		line, column, offset int
		protocol             protocol.Position
	}{
		"an empty file":               {"", 1, 1, 0, protocol.Position{}},
		"the end of a file":           {"a\n", 2, 1, 2, protocol.Position{Line: 1}},
		"after CRLF":                  {"a\r\nbc", 2, 2, 4, protocol.Position{Line: 1, Character: 1}},
		"after two bytes":             {"éx", 1, 2, 2, protocol.Position{Character: 1}},
		"after a surrogate pair":      {"😀x", 1, 2, 4, protocol.Position{Character: 2}},
		"after a combining mark":      {"e\u0301x", 1, 3, 3, protocol.Position{Character: 2}},
		"after bytes that are no UTF": {"\xff\xfex", 1, 3, 2, protocol.Position{Character: 2}},
		"after a lone CR":             {"a\rb", 1, 3, 2, protocol.Position{Line: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			text := []byte(c.text)
			at, err := cursorAt(Question{Text: text, Line: c.line, Column: c.column})
			equal(t, err, nil)
			equal(t, at.offset, c.offset)
			line, column := placeAt(text, c.offset)
			equal(t, []int{line, column}, []int{c.line, c.column})
			equal(t, newLineIndex(text).position(c.offset), c.protocol)
			equal(t, newLineIndex(text).offset(c.protocol), c.offset)
		})
	}
}

func TestPositionsOutOfRange(t *testing.T) {
	text := []byte("ab\r\ncd")
	at, err := cursorAt(Question{Text: text, Line: 1, Column: 99})
	equal(t, err, nil)
	equal(t, at.offset, 2)
	equal(t, newLineIndex(text).offset(protocol.Position{Character: 99}), 2)
	equal(t, newLineIndex(text).offset(protocol.Position{Line: 99}), len(text))
	for _, q := range []Question{{Line: 0, Column: 1}, {Line: 3, Column: 1}, {Line: 1, Column: 0}} {
		q.Text = text
		_, err := cursorAt(q)
		contains(t, err, "both count from 1, and it has 2 lines")
	}
}

func TestWordAtTheCursor(t *testing.T) {
	for _, c := range []struct{ before, after, word, prefix, qualifier string }{
		{"x := tax.Ra", "te()", "Rate", "Ra", "tax"},
		{"std::", "vec", "vec", "", "std"},
		{"p->größe", " + 1", "größe", "größe", "p"},
		{"a + ", " b", "", "", ""},
	} {
		word, prefix, qualifier := cursor{text: []byte(c.before + c.after), offset: len(c.before)}.word()
		equal(t, []string{word, prefix, qualifier}, []string{c.word, c.prefix, c.qualifier})
	}
}

func TestApplyEdits(t *testing.T) {
	edit := func(line, from, endLine, to uint32, text string) protocol.TextEdit {
		return protocol.TextEdit{NewText: text, Range: protocol.Range{
			Start: protocol.Position{Line: line, Character: from}, End: protocol.Position{Line: endLine, Character: to},
		}}
	}
	type edits = []protocol.TextEdit
	for name, c := range map[string]struct {
		text          string
		edits         edits
		want, failure string
	}{
		"none":                        {"a\n", nil, "a\n", ""},
		"out of order":                {"a b c\n", edits{edit(0, 4, 0, 5, "C"), edit(0, 0, 0, 1, "A")}, "A b C\n", ""},
		"two inserts at one place":    {"x\n", edits{edit(0, 0, 0, 0, "1"), edit(0, 0, 0, 0, "2")}, "12x\n", ""},
		"after a surrogate pair":      {"😀 a\n", edits{edit(0, 3, 0, 4, "b")}, "😀 b\n", ""},
		"past the end of the file":    {"a\nb\n", edits{edit(1, 0, 9, 0, "c\n")}, "a\nc\n", ""},
		"new lines in a CRLF file":    {"a\r\nb\r\n", edits{edit(1, 0, 1, 0, "x\ny\n")}, "a\r\nx\r\ny\r\nb\r\n", ""},
		"ASCII in a Latin-1 file":     {"\xe9 a\n", edits{edit(0, 2, 0, 3, "b")}, "\xe9 b\n", ""},
		"damage to a Latin-1 file":    {"\xe9 a\n", edits{edit(0, 0, 0, 3, "\ufffd b")}, "", "not UTF-8"},
		"overlapping":                 {"abc\n", edits{edit(0, 0, 0, 2, ""), edit(0, 1, 0, 3, "")}, "", "overlap"},
		"an end before its own start": {"abc\n", edits{edit(0, 2, 0, 1, "")}, "", "overlap"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := applyEdits([]byte(c.text), c.edits)
			equal(t, string(got), c.want)
			equal(t, err != nil, c.failure != "")
			contains(t, err, c.failure)
		})
	}
}
