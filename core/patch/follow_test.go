package patch

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLinesAreFollowed(t *testing.T) {
	const before = "a b c } d e f"
	for _, c := range []struct {
		name, after string
		first, last int
		want        string
	}{
		{"pushed down", "x y a b c } d e f", 2, 3, "4-5 kept"},
		{"pulled up", "c } d e f", 5, 5, "3-3 kept"},
		{"moved", "a } d e f b c", 2, 3, "6-7 kept"},
		{"indented", "a \tb \tc } d e f", 2, 3, "2-3 kept"},
		{"moved, and in two places", "a c } d e b f b", 2, 2, "2-2 gone"},
		{"a line added inside", "a b x c } d e f", 2, 3, "2-4 changed"},
		{"the first line rewritten", "a x y z c } d e f", 2, 3, "4-5 changed"},
		{"the last line removed", "a b } d e f", 2, 3, "2-2 changed"},
		{"rewritten", "a b X } d e f", 3, 3, "3-3 gone"},
		{"only the bracket is left", "a x } d e f", 2, 4, "2-2 gone"},
		{"the end removed", "a b", 6, 7, "2-2 gone"},
		{"emptied", "", 1, 1, "0-0 gone"},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			m := NewLineMap([]byte(strings.ReplaceAll(before, " ", "\n")), []byte(strings.ReplaceAll(c.after, " ", ending)))
			first, last, fate := m.Follow(c.first, c.last)
			if got := fmt.Sprintf("%d-%d %s", first, last, []string{"kept", "changed", "gone"}[fate]); got != c.want {
				t.Errorf("%s: %s, want %s", c.name, got, c.want)
			}
		}
	}
}

// A hunk that is drawn without some lines must be the change that is written without them.
func TestASelectedHunkIsWhatSelectWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 4))
	text := func() (text []byte) {
		for range 1 + random.IntN(6) {
			text = fmt.Appendf(text, "%d\n", random.IntN(5))
		}
		return text
	}
	for range 500 {
		before, after := text(), text()
		hunks := Diff(before, after)
		if len(hunks) != 1 || hunks[0].OldLines != CountLines(before) {
			continue
		}
		bits := random.Uint32()
		keep := func(line int) bool { return bits>>line&1 == 1 }
		var old, written string
		for _, line := range hunks[0].Select(keep).Lines {
			if line.Kind != Added {
				old += line.Text
			}
			if line.Kind != Removed {
				written += line.Text
			}
		}
		if want := Select(before, after, func(_, line int) bool { return keep(line) }); old != string(before) || written != string(want) {
			t.Fatalf("lines %b of\n%sare drawn as %q to %q, and written as %q", bits, Unified(hunks), old, written, want)
		}
	}
}
