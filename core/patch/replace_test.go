package patch

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		raw, text, name string
		binary          bool
	}{
		{"", "", "UTF-8", false},
		{"é\r\n", "é\r\n", "UTF-8", false},
		{bom + bom + "a", bom + "a", "UTF-8 BOM", false},
		{"caf\xe9", "caf\xe9", "not UTF-8", false},
		{bom + "caf\xe9", "caf\xe9", "not UTF-8", false},
		{"\xff\xfea\x00\x3d\xd8\x00\xde", "a😀", "UTF-16LE", false},
		{"\xfe\xff\x00a", "a", "UTF-16BE", false},
		{"\xff\xfea\x00b", "\xff\xfea\x00b", "not UTF-8", true},
		{"\xff\xfe\x3d\xd8", "\xff\xfe\x3d\xd8", "not UTF-8", true},
		{"a\x00b", "a\x00b", "UTF-8", true},
	} {
		text, enc := Decode([]byte(c.raw))
		if string(text) != c.text || enc.String() != c.name || IsBinary([]byte(c.raw)) != c.binary || string(enc.Encode(text)) != c.raw {
			t.Errorf("Decode(%q) = %q, %s; binary %v; encodes to %q", c.raw, text, enc, IsBinary([]byte(c.raw)), enc.Encode(text))
		}
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		name, file, old, new, want string
		all, noted                 bool
	}{
		{name: "CRLF edit in an LF file", file: "a\nb\n", old: "a\r\nb", new: "a\r\nx\r\nb", want: "a\nx\nb\n"},
		{name: "new line inside one CRLF line", file: "a\nb\r\nc\n", old: "b", new: "b\nx", want: "a\nb\r\nx\r\nc\n"},
		{name: "new line on an unterminated last line", file: "a\r\nb", old: "b", new: "b\nc", want: "a\r\nb\r\nc"},
		{name: "mixed endings inside the match", file: "a\r\nb\nc\r\nd\n", old: "a\nb\nc\nd", new: "a\nB\nc\nx\nd", want: "a\r\nB\nc\r\nx\r\nd\n"},
		{name: "match starts at an ending", file: "a\r\nb\r\n", old: "\nb", new: "", want: "a\r\n"},
		{name: "lone CR stays", file: "a\rb\r\r\nc\n", old: "c", new: "C", want: "a\rb\r\r\nC\n"},
		{name: "all, with mixed endings", file: "x\r\nx\n", old: "x", new: "y\nz", all: true, want: "y\r\nz\r\ny\nz\n"},
		{name: "all does not overlap", file: "aaa", old: "aa", new: "b", all: true, want: "ba"},
		{name: "overlapping matches count", file: "aaa", old: "aa", new: "b", want: "!more than once, at line 1"},
		{name: "many matches", file: strings.Repeat("x\n", 50), old: "x", new: "y", want: "!9, 10 and more"},
		{name: "many matches, several in a line", file: strings.Repeat("xx\n", 11), old: "x", new: "y", want: "!9, 10 and more"},
		{name: "backslashes", file: "p", old: "p", new: `\1\n\\`, want: `\1\n\\`},
		{name: "BOM sent too", file: bom + "a\n", old: bom + "a", new: bom + "b", want: bom + "b\n"},
		{name: "UTF-16 takes any text", file: utf16LE("a\r\n"), old: "a", new: "日\n本", want: utf16LE("日\r\n本\r\n")},
		{name: "legacy file keeps the UTF-8 it had", file: "\xe9 é 1", old: "é 1", new: "é 2", want: "\xe9 é 2"},
		{name: "empty old fills an empty file", file: "", old: "", new: "a\r\n", want: "a\r\n"},
		{name: "empty old", file: "a", old: "", new: "b", want: "!old_string is empty"},
		{name: "no change", file: "a", old: "a", new: "a", want: "!the same"},
		{name: "binary", file: "a\x00", old: "a", new: "b", want: "!binary"},
		{name: "already made", file: "x = 22\n", old: "x = 11", new: "x = 22", want: "!already at line 1"},
		{name: "no-break spaces", noted: true, file: "a\u00a0b = \"10\u202fkg\" // x\u00a0y\n", old: "\"10 kg\"", new: "\"12 kg\"", want: "a\u00a0b = \"12\u202fkg\" // x\u00a0y\n"},
		{name: "decomposed accents", noted: true, file: "re\u0301sume\u0301(cafe\u0301, 1) e\u0301\n", old: "(café, 1)", new: "(2)", want: "re\u0301sume\u0301(2) e\u0301\n"},
		{name: "closest block", file: "zero\nfunc a() {\n\treturn 1\n}\n", old: "func a() {\n\treturn 2\n}", new: "", want: "!lines 2-4:\n     2\tfunc a() {\n     3\t\treturn 1\n     4\t}\nin the place of line 3 you sent: \treturn 2"},
		{name: "nothing close", file: "abc\n", old: "xyz", new: "", want: "!nothing in the file's 1 lines"},

		{name: "deeper level in tabs", noted: true, file: "{\n\tif a {\n\t\tb\n\t}\n}\n", old: "  if a {\n    b\n  }", new: "  if a {\n    if c {\n      b\n    }\n  }",
			want: "{\n\tif a {\n\t\tif c {\n\t\t\tb\n\t\t}\n\t}\n}\n"},
		{name: "tabs sent for two spaces", noted: true, file: "a:\n  b:\n    c\n", old: "\tb:\n\t\tc\n", new: "\tb:\n\t\tc:\n\t\t\td\n", want: "a:\n  b:\n    c:\n      d\n"},
		{name: "four spaces sent for two", noted: true, file: "a:\n  b:\n    c\n", old: "    b:\n        c\n", new: "    b:\n        c:\n            d\ne\n", want: "a:\n  b:\n    c:\n      d\ne\n"},
		{name: "dedented block", noted: true, file: "class A:\n    def f():\n        x\n", old: "def f():\n    x", new: "def f():\n    if y:\n        x\n\ndef g():\n    z",
			want: "class A:\n    def f():\n        if y:\n            x\n\n    def g():\n        z\n"},
		{name: "first line quoted from its first word", noted: true, file: "{\n\tif a {\n\t\tb\n\t}\n}\n", old: "if a {\n        b\n    }", new: "if c {\n        b\n    }\n    d",
			want: "{\n\tif c {\n\t\tb\n\t}\n\td\n}\n"},
		{name: "one line, spaces for tabs", noted: true, file: "{\n\t{\n\t\treturn\n", old: "        return", new: "        if a {\n            return\n        }",
			want: "{\n\t{\n\t\tif a {\n\t\t\treturn\n\t\t}\n"},
		{name: "trailing space is kept", noted: true, file: "a  \r\nb \r\nc\r\n", old: "a\nb\nc", new: "a\nB\nc", want: "a  \r\nB \r\nc\r\n"},
		{name: "blank line with spaces", noted: true, file: "a\n  \nb\n", old: "a\n\nb", new: "a\n\nc", want: "a\n  \nc\n"},
		{name: "whole lines removed", noted: true, file: "a\n\tb\n\tc\n", old: "  b\n", new: "", want: "a\n\tc\n"},
		{name: "quotes within a line", noted: true, file: "x, it’s “a” y\n", old: `it's "a"`, new: `it's "b"`, want: "x, it’s “b” y\n"},
		{name: "curly quotes sent for code", noted: true, file: "f(\"a\")\n", old: "f(“a”)", new: "f(“a”, “b”)", want: "f(\"a\", \"b\")\n"},
		{name: "trailing space marks the end", file: "x = 10\n", old: "x = 1 ", new: "x = 2 ", want: "!no match"},
		{name: "two tolerant matches", file: "\ta\n\t\ta\n", old: "  a", new: "  b", all: true, want: "!lines 1 and 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			res, err := Replace([]byte(c.file), c.old, c.new, c.all)
			check(t, res.Data, err, c.want)
			if noted := len(res.Notes) > 0; noted != c.noted {
				t.Errorf("notes are %q", res.Notes)
			}
		})
	}
}

func TestOverwrite(t *testing.T) {
	for _, c := range [][3]string{
		{"", "a\r\nb\n", "a\r\nb\n"},
		{"a\r\nb\nc\r\n", "a\nb\nx\nc\ny", "a\r\nb\nx\nc\r\ny"},
		{"a\nb\r\nc", "a\nb\nc\n", "a\nb\r\nc\r\n"},
		{"a\n", "b\r\n", "b\n"},
		{bom + "a", bom + "b", bom + "b"},
		{utf16LE("a\r\n"), "é\n", utf16LE("é\r\n")},
		{"caf\xe9\n", "café\n", "!not UTF-8"},
		{"\x00\xff\r\n", "é\n", "é\n"},
	} {
		got, err := Overwrite([]byte(c[0]), c[1])
		check(t, got, err, c[2])
	}
}

func TestAppend(t *testing.T) {
	for _, c := range [][3]string{
		{"", "a\r\n", "a\r\n"},
		{"a\nb\r\n", "c\n", "a\nb\r\nc\r\n"},
		{"a\r\nb", "c\n", "a\r\nbc\r\n"},
		{utf16LE("a\n"), "é\n", utf16LE("a\né\n")},
		{"caf\xe9\n", "é", "!not UTF-8"},
		{"\x00", "a", "!binary"},
	} {
		got, err := Append([]byte(c[0]), c[1])
		check(t, got, err, c[2])
	}
}
