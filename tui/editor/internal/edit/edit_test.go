package edit

import (
	"slices"
	"strings"
	"testing"

	"kazma/index/regex"
	"kazma/tui/internal/rope"
)

// parse reads a text in which | is the cursor and ^ the selection's other end.
func parse(s string) *Cursor {
	head := strings.Index(strings.Replace(s, "^", "", 1), "|")
	anchor := strings.Index(strings.Replace(s, "|", "", 1), "^")
	if anchor < 0 {
		anchor = head
	}
	b := New(rope.New(strings.NewReplacer("|", "", "^", "").Replace(s))).NewCursor()
	b.Select(anchor, head)
	return b
}

func show(b *Cursor) string {
	t := b.text.Replace(b.sel.Head, b.sel.Head, "|")
	if !b.sel.Empty() {
		at := Map(b.sel.Anchor, Change{b.sel.Head, b.sel.Head, "|"})
		t = t.Replace(at, at, "^")
	}
	return t.String()
}

func TestCommands(t *testing.T) {
	comment := func(open, closing string) func(*Cursor) { return func(b *Cursor) { b.ToggleComment(open, closing) } }
	del := func(m Motion) func(*Cursor) { return func(b *Cursor) { b.Delete(m) } }
	move := func(by int) func(*Cursor) { return func(b *Cursor) { b.MoveLines(by) } }
	for _, c := range []struct {
		name, before string
		do           func(*Cursor)
		after        string
	}{
		{"new line takes its neighbour's ending", "a\n\tb|\r\nc", (*Cursor).NewLine, "a\n\tb\r\n\t|\r\nc"},
		{"new line on the last line", "a\r\nb|", (*Cursor).NewLine, "a\r\nb\r\n|"},
		{"new line between brackets", "a\n  f{|}", (*Cursor).NewLine, "a\n  f{\n    |\n  }"},
		{"new line leaves no blanks", "\t|", (*Cursor).NewLine, "\n\t|"},
		{"closing bracket lines up", "\tif {\n\t\t|", func(b *Cursor) { b.Type("}") }, "\tif {\n\t}|"},
		{"paste adopts endings", "a|\r\n", func(b *Cursor) { b.Insert("1\r\n2\n3") }, "a1\r\n2\r\n3|\r\n"},
		{"backspace over CRLF", "a\r\n|b", (*Cursor).Backspace, "a|b"},
		{"backspace over an emoji", "a👩\u200d👧|", (*Cursor).Backspace, "a|"},
		{"backspace over a level", "a\n    b\n        |c", (*Cursor).Backspace, "a\n    b\n    |c"},
		{"delete an accented letter", "|e\u0301\xe9", del(Right), "|\xe9"},
		{"delete a word back", "a.héllo  |x", del(WordLeft), "a.|x"},
		{"delete a word on", "a| b_1(", del(WordRight), "a|("},
		{"indent", "^a\n\nb\n|c", (*Cursor).Indent, "^\ta\n\n\tb\n|c"},
		{"outdent", "^\ta\n      b|", (*Cursor).Outdent, "^a\n  b|"},
		{"comment", "^\ta\n\n\t\tb|", comment("//", ""), "^\t// a\n\n\t// \tb|"},
		{"uncomment", "\t// a|\r\n", comment("//", ""), "\ta|\r\n"},
		{"block comment", "|a\r\n", comment("<!--", "-->"), "<!-- |a -->\r\n"},
		{"block uncomment", "<!-- |a -->", comment("<!--", "-->"), "|a"},
		{"move up the unended line", "a\r\nb|", move(-1), "b|\r\na"},
		{"move down", "^a\nb\n|c\n", move(1), "c\n^a\nb\n|"},
		{"duplicate the unended line", "a\nb|", (*Cursor).DuplicateLines, "a\nb\nb|"},
		{"delete lines", "a\nb|b\nc", (*Cursor).DeleteLines, "a\n|c"},
		{"tidy touches only new lines", "old \nnew |", func(b *Cursor) {
			b.Style.Configure(map[string]string{"trim_trailing_whitespace": "true", "insert_final_newline": "true"})
			b.Tidy(rope.New("old \n"))
		}, "old \nnew|\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := parse(c.before)
			c.do(b)
			if show(b) != c.after {
				t.Fatalf("got %q, want %q", show(b), c.after)
			}
			b.Undo()
			if show(b) != c.before || b.State() != 0 {
				t.Errorf("undo gives %q", show(b))
			}
			b.Redo()
			if show(b) != c.after {
				t.Errorf("redo gives %q", show(b))
			}
		})
	}
}

func TestTypingIsUndoneByWords(t *testing.T) {
	b := parse("|")
	for _, r := range "one two" {
		b.Type(string(r))
	}
	b.Undo()
	if show(b) != "one|" {
		t.Errorf("got %q", show(b))
	}
}

func TestPartnerSkipsQuotedBrackets(t *testing.T) {
	text := rope.New(`f(")", (a))`)
	quoted := func(at int) bool { return at >= 2 && at < 5 }
	for at, want := range map[int]int{1: 10, 11: 1, 7: 9} {
		if _, got, _ := MatchingBracket(text, at, 100, quoted); got != want {
			t.Errorf("from %d: got %d, want %d", at, got, want)
		}
	}
}

func TestSearchGoesRoundALargeText(t *testing.T) {
	filler := strings.Repeat("nothing\r\n", 20000)
	text := rope.New("Key=1\r\n" + filler + "key=2\r\n" + filler)
	p, err := Compile(`^(key)=(.)$`, regex.Options{IgnoreCase: true})
	if err != nil {
		t.Fatal(err)
	}
	second := 7 + len(filler)
	for _, c := range []struct{ at, next, previous int }{{0, 0, second}, {1, second, 0}, {text.Len(), 0, second}} {
		next, _ := p.Next(t.Context(), text, c.at)
		previous, _ := p.Previous(t.Context(), text, c.at)
		if next.Anchor != c.next || previous.Anchor != c.previous {
			t.Errorf("from %d: next %v, previous %v", c.at, next, previous)
		}
	}
	b := New(text)
	b.Apply(slices.Collect(p.Changes(t.Context(), text, 0, text.Len(), `$2\n$1`, "\r\n"))...)
	if b.text.String() != "1\r\nKey\r\n"+filler+"2\r\nkey\r\n"+filler {
		t.Error("wrong replacement")
	}
}
