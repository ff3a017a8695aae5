package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"equal", "a\n", "a\n", ""},
		{"binary", "a\n", "\x00", ""},
		{"created", "", "a", "@@ -0,0 +1 @@\n+a\n\\ No newline at end of file\n"},
		{"emptied", "a\nb\n", "", "@@ -1,2 +0,0 @@\n-a\n-b\n"},
		{"ending", "a\n", "a\r\n", "@@ -1 +1 @@\n-a\n+a\r\n"},
		{"BOM kept", bom + "a\n", bom + "b\n", "@@ -1 +1 @@\n-a\n+b\n"},
		{"BOM added", "a\n", bom + "a\n", "@@ -1 +1 @@\n-a\n+" + bom + "a\n"},
		{"UTF-16", utf16LE("é\n"), utf16LE("ü\n"), "@@ -1 +1 @@\n-é\n+ü\n"},
		{"to UTF-16", "a\nb\n", utf16LE("a\nb\n"), "@@ -1,2 +1,2 @@\n-a\n-b\n+" + bom + "a\n+b\n"},
		{"six lines apart", rows("a 1 2 3 4 5 6 b"), rows("1 2 3 4 5 6"), "@@ -1,8 +1,6 @@\n-a\n 1\n 2\n 3\n 4\n 5\n 6\n-b\n"},
		{"seven lines apart", rows("a 1 2 3 4 5 6 7 b"), rows("1 2 3 4 5 6 7"), "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-b\n"},
		{"a block stays whole", "/*\n * b\n */\n", "/*\n * a\n */\n\n/*\n * b\n */\n", "@@ -1,3 +1,7 @@\n+/*\n+ * a\n+ */\n+\n /*\n  * b\n  */\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			check(t, []byte(Unified(Diff([]byte(c.before), []byte(c.after)))), nil, c.want)
		})
	}
}

func TestHunkPosition(t *testing.T) {
	before := strings.Join(source(1000), "")
	h := Diff([]byte(before), []byte(strings.Replace(before, "// f600\n", "x\ny\n", 1)))[0]
	added, removed := h.Counts()
	oldLine, newLine := h.FirstChange()
	if got, want := []int{h.OldStart, h.OldLines, h.NewLines, added, removed, oldLine, newLine}, []int{598, 7, 8, 2, 1, 601, 601}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// source returns n lines that repeat about as much as a program's do.
func source(n int) []string {
	shape := []string{"// f%d\n", "func f%d() error {\n", "\tv, err := g(%d)\n", "\tif err != nil {\n", "\t\treturn err\n", "\t}\n", "\tuse(v, %d)\n", "\treturn nil\n", "}\n", "\n"}
	out := make([]string, n)
	for i := range out {
		out[i] = shape[i%len(shape)]
		if strings.Contains(out[i], "%") {
			out[i] = fmt.Sprintf(out[i], i)
		}
	}
	return out
}

// scatter removes, adds or replaces each line with a probability of 1/every. New lines are
// copies of other lines of the text. It also returns how many lines it added and removed.
func scatter(r *rand.Rand, text []string, every int) (out []string, changed int) {
	for _, line := range text {
		switch other := text[r.IntN(len(text))]; r.IntN(3 * every) {
		case 0:
			changed++
		case 1:
			out = append(out, other, line)
			changed++
		case 2:
			out = append(out, other)
			changed += 2
		default:
			out = append(out, line)
		}
	}
	return out, changed
}

func diffSize(hunks []Hunk) (n int) {
	for _, h := range hunks {
		n += changesIn(h.Lines)
	}
	return n
}

func TestLargeDiffsStaySmall(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	few := make([]string, 30_000)
	for i := range few {
		few[i] = fmt.Sprintln(r.IntN(20))
	}
	for name, before := range map[string][]string{
		"source": source(30_000), "repeated source": slices.Repeat(source(10_000), 3), "twenty kinds of line": few,
	} {
		after, changed := scatter(r, before, 15)
		if name != "twenty kinds of line" {
			after = slices.Delete(after, 5000, 7000)
			changed += 2000
		}
		a, b := []byte(strings.Join(before, "")), []byte(strings.Join(after, ""))
		if got := diffSize(Diff(a, b)); got > changed*105/100 {
			t.Errorf("%s: the diff has %d lines where %d were changed", name, got, changed)
		}
		if string(Select(a, b, func(int, int) bool { return true })) != string(b) {
			t.Errorf("%s: the diff does not lead to the new text", name)
		}
	}
}
