package difflayout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kazma/core/patch"
)

func diff(before, after string) []patch.Hunk { return patch.Diff([]byte(before), []byte(after)) }

func numbered(prefix string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s%d\n", prefix, i+1)
	}
	return text.String()
}

// sketch writes rows in a short form: "@5" is a heading after 5 folded lines, "…5" a fold, "=3" an
// unchanged line, "~3" a respaced one, and "-3", "+3" or "-3+4" changed ones.
func sketch(rows []Row) string {
	var words []string
	for _, row := range rows {
		word := map[Kind]string{
			Heading: fmt.Sprint("@", row.Folded), Fold: fmt.Sprint("…", row.Folded),
			Unchanged: fmt.Sprint("=", row.Number[New]), Respaced: fmt.Sprint("~", row.Number[New]),
		}[row.Kind]
		for side, sign := range []string{"-", "+"} {
			if row.Kind == Changed && row.Has[side] {
				word += fmt.Sprint(sign, row.Number[side])
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestRows(t *testing.T) {
	long := numbered("line ", 30)
	edited := strings.Replace(long, "line 15\n", "fifteen\n", 1)
	for _, c := range []struct {
		name, before, after string
		options             Options
		want                string
	}{
		{"folds", long, edited, Options{}, "@11 =12 =13 =14 -15 +15 =16 =17 =18 …12"},
		{"unfolded on either side", long, "new\n" + long, Options{Unfolded: [2][]Range{{{10, 11}}, {{31, 99}}}}, "@0 +1 =2 =3 =4 …6 =11 =12 …18 =31"},
		{"new file", "", "a\nb", Options{}, "@0 +1 +2"},
		{"deleted file", "a\n", "", Options{}, "@0 -1"},
		{"no hunks", long, long, Options{}, "…30"},
		{"similar lines are side by side", "total = price\n", "# Add the tax.\ntotal = price + tax\n", Options{SideBySide: true}, "@0 +1 -1+2"},
		{"whitespace shown", "a\nb\n", "if x:\n  a\n  b\n", Options{}, "@0 -1 -2 +1 +2 +3"},
		{"whitespace hidden", "a\nb\n", "if x:\n  a\n  b\n", Options{HideWhitespace: true}, "@0 +1 ~2 ~3"},
		{"line endings are whitespace", "a\r\nb\r\n", "a\nc\n", Options{HideWhitespace: true}, "@0 ~1 -2 +2"},
		{"respaced lines fold", long, strings.ReplaceAll(edited, " ", "  "), Options{HideWhitespace: true}, "@0 …11 ~12 ~13 ~14 -15 +15 ~16 ~17 ~18 …12"},
		{"only whitespace", "a b\n", "a  b\n", Options{HideWhitespace: true}, "@0 …1"},
	} {
		if got := sketch(Rows(diff(c.before, c.after), strings.Count(c.before, "\n"), c.options)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestRowsNameTheRealLinesInEveryLayout(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() (lines []string) {
		for range r.IntN(40) {
			lines = append(lines, []string{"", " ", "\t"}[r.IntN(3)]+[]string{"", "a", "b c", "}", "long line"}[r.IntN(5)]+"\n")
		}
		return lines
	}
	for range 500 {
		sides := [2][]string{random(), random()}
		hunks := diff(strings.Join(sides[Old], ""), strings.Join(sides[New], ""))
		options := Options{SideBySide: r.IntN(2) == 0, HideWhitespace: r.IntN(2) == 0, Unfolded: [2][]Range{{{5, r.IntN(30)}}}}
		next := [2]int{1, 1}
		for _, row := range Rows(hunks, len(sides[Old]), options) {
			if row.Number != next {
				t.Fatalf("%+v follows %v in %q", row, next, sides)
			}
			for side, has := range row.Has {
				if has && row.Hunk >= 0 && hunks[row.Hunk].Lines[row.Index[side]].Text != sides[side][next[side]-1] {
					t.Fatalf("%+v is not its line in %q", row, sides)
				}
				next[side] += row.Folded
				if has {
					next[side]++
				}
			}
		}
		if next != [2]int{len(sides[Old]) + 1, len(sides[New]) + 1} {
			t.Fatalf("the rows end at %v in %q", next, sides)
		}
	}
}

const helper = `def is_valid(user, token):
    """Report whether the user may log in."""
    if user.is_locked or token.has_expired():
        return False
    return check_signature(token)
`

// describeMoves lists each move, and the words that changed in its added lines.
func describeMoves(files [][2]string) string {
	var hunks [][]patch.Hunk
	for _, f := range files {
		hunks = append(hunks, diff(f[Old], f[New]))
	}
	moves := FindMoves(hunks)
	var parts []string
	for file, f := range files {
		for i, text := range slices.Collect(strings.Lines(f[New])) {
			moved, found := moves.At(file, New, i+1)
			if found && moved.Line[New] == i+1 {
				parts = append(parts, fmt.Sprintf("%d:%d→%d:%d edited %d", moved.File[Old], moved.Line[Old], moved.File[New], moved.Line[New], moved.Move.Edited))
			}
			if found && moved.Edited {
				for _, span := range ChangedWords(text, moved.Other) {
					parts = append(parts, fmt.Sprintf("%q", text[span.From:span.To]))
				}
			}
		}
	}
	return strings.Join(parts, " ")
}

func TestFindMoves(t *testing.T) {
	rest := numbered("filler = ", 136)
	indented := "  " + strings.ReplaceAll(strings.TrimSuffix(helper, "\n"), "\n", "\n  ") + "\n"
	down := func(old, fresh string) [][2]string {
		return [][2]string{{helper + rest, rest + strings.Replace(helper, old, fresh, 1)}}
	}
	for _, c := range []struct {
		name  string
		files [][2]string
		want  string
	}{
		{"unchanged", down("", ""), "0:1→0:137 edited 0"},
		{"one word", down(" or ", " and "), `0:1→0:137 edited 1 "and"`},
		{"the first line", down("is_valid", "allowed"), `0:1→0:137 edited 1 "allowed"`},
		{"the last line", down("return check", "return not check"), `0:1→0:137 edited 1 "not "`},
		{"a line added", down("        return False\n", "        log(user)\n        return False\n"), "0:1→0:137 edited 1"},
		{"a line dropped", down("        return False\n", ""), "0:1→0:137 edited 1"},
		{"one line outdented", down("        return False", "    return False"), "0:1→0:137 edited 1"},
		{"to another file, indented", [][2]string{{helper + rest, rest}, {"class A:\n", "class A:\n" + indented}}, "0:1→1:2 edited 0"},
		{"indented and changed", [][2]string{{helper, ""}, {"", strings.Replace(indented, " or ", " and ", 1)}}, `0:1→1:1 edited 1 "and"`},
		{"a second copy is new", [][2]string{{helper, ""}, {"", helper}, {"", helper}}, "0:1→1:1 edited 0"},
		{"indented in place", [][2]string{{helper, "class A:\n" + indented}}, ""},
		{"too short", [][2]string{{"if err != nil {\nreturn err\n}\n", ""}, {"", "if err != nil {\nreturn err\n}\n"}}, ""},
		{"nothing removed", [][2]string{{"", helper}}, ""},
	} {
		if got := describeMoves(c.files); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestChangedWords(t *testing.T) {
	const line = "total := price * count + tax"
	var got []string
	for _, s := range ChangedWords(line, "total := cost * count") {
		got = append(got, line[s.From:s.To])
	}
	if strings.Join(got, "|") != "price| + tax" {
		t.Errorf("got %q", got)
	}
}

func TestEnclosing(t *testing.T) {
	body := numbered("\t\tx = ", 9)
	for _, c := range []struct{ above, want string }{
		{"func Total() int {\n\tfor {\n" + body, "func Total() int {"},
		{"class Cart:\n\tdef total(self):\n" + body, "def total(self):"},
		{"class Cart:\n" + body + "\tdef total(self):\n", ""},
		{body, ""},
	} {
		hunk := diff(c.above+"\t\told\n", c.above+"\t\tnew\n")[0]
		above := strings.Join(slices.Collect(strings.Lines(c.above))[:hunk.OldStart-1], "")
		if got := Enclosing([]byte(above), hunk); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// BenchmarkFindMoves shows that ten times the lines cost about ten times, also when all lines are alike.
func BenchmarkFindMoves(b *testing.B) {
	for _, lines := range []int{10_000, 100_000} {
		for name, text := range map[string]string{"distinct": numbered("value = compute", lines/2), "alike": strings.Repeat("x\n}\n", lines/4)} {
			hunks := [][]patch.Hunk{diff(text, ""), diff("", text)}
			b.Run(fmt.Sprintf("%s-%d", name, lines), func(b *testing.B) {
				for b.Loop() {
					FindMoves(hunks)
				}
			})
		}
	}
}
