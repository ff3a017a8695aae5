package patch

import (
	"strings"
	"testing"
)

func TestMergeLines(t *testing.T) {
	for _, c := range []struct{ name, base, current, proposed, want string }{
		{"apart", "a b c d", "A b c d", "a b c D", "A b c D"},
		{"adjacent", "a b c d", "a B c d", "a b C d", "a B C d"},
		{"added next to a change", "a b c", "a B c", "a b x c", "a B x c"},
		{"added before a change", "a b c", "a B c", "a x b c", "a x B c"},
		{"adjacent removals", "a b c d", "a c d", "a b d", "a d"},
		{"same change", "a b c d", "a B c d", "a B c D", "a B c D"},
		{"same addition", "a b c", "a x b c", "a x b C", "a x b C"},
		{"same change beside another", "a b c d", "a B C d", "a B c d", "a B C d"},
		{"same change between others", "a b c d", "A B c d", "a B C d", "A B C d"},
		{"same line", "a b c", "n a X c", "a Y c", "!line 3"},
		{"two additions at one place", "a b", "a x b", "a y b", "!line 2"},
		{"changed and removed", "a b c", "a c", "a B c", "!line 2"},
		{"added inside a removal", "a b c d", "a d", "a b x c d", "!conflict"},
		{"same addition beside a change", "a b c", "a B x c", "a b x c", "!conflict"},
		{"two conflicts", "a b c d e", "1 b c 2 3", "4 b c 5 6", "!lines 1 and 4-5"},
		{"equal lines changed in place", "x x x x x x x", "x a x x x b x", "x x x c x x x", "x a x c x b x"},
		{"one of equal lines removed", "a x x x b", "a x x b", "a y x x b", "!conflict"},
		{"one of equal blocks removed", "h a b a b t", "h a b t", "h a B a b t", "!conflict"},
		{"block repeated", "h a b t", "h a b a b t", "h a B t", "!conflict"},
		{"equal blocks, shifted", "a b a b", "n a b a b", "a b a B", "n a b a B"},
		{"changes beside a run", "a x x b", "a x b", "A x x B", "A x B"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Merge([]byte(rows(c.base)), []byte(rows(c.current)), []byte(rows(c.proposed)))
			check(t, got, err, rows(c.want))
			if c.want[0] == '!' {
				c.want = "!conflict"
			}
			got, err = Merge([]byte(rows(c.base)), []byte(rows(c.proposed)), []byte(rows(c.current)))
			check(t, got, err, rows(c.want))
		})
	}
}

func TestMergeBytes(t *testing.T) {
	for _, c := range []struct{ name, base, current, proposed, want string }{
		{"current converted", "a\nb\n", "A\r\nb\r\n", "a\nb\nc\n", "A\r\nb\r\nc\r\n"},
		{"mixed endings converted", "a\r\nb\nc\n", "a\nb\nc\n", "A\r\nb\nc\n", "A\nb\nc\n"},
		{"odd line merely removed", "a\r\nb\nc\n", "b\nc\n", "a\r\nb\nC\r\n", "b\nC\r\n"},
		{"conversion undone", "a\r\nb\r\n", "a\r\nB\r\n", "a\nb\n", "a\nB\n"},
		{"final newline removed", "a\nb\n", "a\nb", "a\nb\nc\n", "a\nb\nc"},
		{"final newline added", "a\nb", "a\nb\n", "a\nB", "a\nB\n"},
		{"added after an open line", "a\r\nb", "a\r\nB", "a\r\nb\r\nc", "a\r\nB\r\nc"},
		{"BOM added", "a\n", bom + "a\n", "b\n", bom + "b\n"},
		{"to UTF-16", "a\nb\n", utf16LE("A\nb\n"), "a\né\n", utf16LE("A\né\n")},
		{"legacy bytes into UTF-16", "a\nb\n", utf16LE("A\nb\n"), "a\n\xe9\n", "!encoding"},
		{"binary, unchanged", "\x00a", "\x00a", "\x00b", "\x00b"},
		{"binary", "\x00\na\nb\n", "\x00\nA\nb\n", "\x00\na\nB\n", "!binary"},
		{"both created", "", "a\n", "b\n", "!line 1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Merge([]byte(c.base), []byte(c.current), []byte(c.proposed))
			check(t, got, err, c.want)
		})
	}
}

func TestMatchEndings(t *testing.T) {
	saved, current := rows("a 1 2 3 4 5 6 7 b"), rows("A 1 2 3 4 5 6 7 B")
	dos := func(s string) string { return strings.ReplaceAll(s, lf, crlf) }
	for _, c := range []struct{ saved, current, want string }{
		{saved, current, saved},
		{saved, dos(current), dos(saved)},
		{saved, dos(saved), saved},
		{"a\nb\r\n", "a\nB\n", "a\nb\r\n"},
		{"\x00old", "\x00new", "\x00old"},
	} {
		check(t, MatchEndings([]byte(c.saved), []byte(c.current)), nil, c.want)
	}
}
