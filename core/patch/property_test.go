package patch

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// randomLine chooses among few distinct lines, so that texts have many repeats.
func randomLine(r *rand.Rand) string {
	kinds := []string{"a\n", "a\n", "b\n", "b\r\n", "\n", "\t}\n", "-- x\n", "++ y\n", "@@\n", "\\ z\n", "é\n", "```\n"}
	if r.IntN(4) == 0 {
		return fmt.Sprintln(r.IntN(100))
	}
	return kinds[r.IntN(len(kinds))]
}

func randomText(r *rand.Rand) string {
	var b strings.Builder
	for range r.IntN(60) {
		b.WriteString(randomLine(r))
	}
	if r.IntN(5) == 0 {
		b.WriteString("end")
	}
	return b.String()
}

// mutate changes each line with a probability of 1/every.
func mutate(r *rand.Rand, text string, every int) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		switch r.IntN(3 * every) {
		case 0:
		case 1:
			b.WriteString(randomLine(r) + line)
		case 2:
			b.WriteString(randomLine(r))
		default:
			b.WriteString(line)
		}
	}
	return b.String()
}

// checkDiff checks the properties that the diff of any two texts must have.
func checkDiff(t *testing.T, a, b []byte, chosen uint64) {
	t.Helper()
	hunks := Diff(a, b)
	if got := Select(a, b, func(int, int) bool { return true }); string(got) != string(b) {
		t.Fatalf("all hunks from %q to %q give %q", a, b, got)
	}
	if got := Select(a, b, func(int, int) bool { return false }); string(got) != string(a) {
		t.Fatalf("no hunks from %q to %q give %q", a, b, got)
	}
	if IsBinary(a) || IsBinary(b) {
		return
	}
	if (len(hunks) == 0) != (string(a) == string(b)) {
		t.Fatalf("%d hunks from %q to %q", len(hunks), a, b)
	}
	_, encA := Decode(a)
	_, encB := Decode(b)
	if encA != encB || encA.notUTF8 || encA.mark == bom {
		return // the text of the hunks is not the bytes of the file
	}
	keep := func(n int) bool { return chosen>>(n%64)&1 == 1 }
	var kept []Hunk
	shift := 0
	for n, h := range hunks {
		if keep(n) {
			h.NewStart = h.OldStart + shift
			shift = shift + h.NewLines - h.OldLines
			kept = append(kept, h)
		}
	}
	if kept != nil {
		got, notes, err := tree{"f": string(a)}.patched(Unified(kept), "f")
		if want := Select(a, b, func(hunk, _ int) bool { return keep(hunk) }); err != nil || notes != nil || got["f"] != string(want) {
			t.Fatalf("applying to %q\n%s\ngave %q, %q, %v\nwant %q", a, Unified(kept), got["f"], notes, err, want)
		}
	}
}

func TestDiffThenApply(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for i := range 3000 {
		a := randomText(r)
		if i%20 == 0 {
			a = strings.Repeat(randomLine(r), 250) + a + strings.Repeat(randomLine(r), 250)
		}
		b := mutate(r, a, 1+r.IntN(1+len(a)/5))
		switch r.IntN(12) {
		case 0:
			a = utf16LE(a)
			b = utf16LE(b)
		case 1:
			b = bom + b
		case 2:
			a = utf16LE(a)
		}
		checkDiff(t, []byte(a), []byte(b), []uint64{r.Uint64(), ^uint64(0)}[i%2])
	}
}

func TestSmallDiffsAreMinimal(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 1000 {
		a := randomText(r)
		b := mutate(r, a, 3)
		x, y := slices.Collect(strings.Lines(a)), slices.Collect(strings.Lines(b))
		common := make([]int, len(y)+1)
		for i := range x {
			previous := slices.Clone(common)
			for j := range y {
				common[j+1] = max(common[j], previous[j+1])
				if x[i] == y[j] {
					common[j+1] = previous[j] + 1
				}
			}
		}
		if got, want := diffSize(Diff([]byte(a), []byte(b))), len(x)+len(y)-2*common[len(y)]; got != want {
			t.Fatalf("%d lines from %q to %q, where %d would do", got, a, b, want)
		}
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 2000 {
		a := "top\nfence\n" + randomText(r)
		b := "top\nfence\n" + mutate(r, a[len("top\nfence\n"):], 8)
		applied := Select([]byte(a), []byte(b), func(int, int) bool { return r.IntN(2) == 0 })
		undone, err := Merge(applied, applied, []byte(a))
		check(t, undone, err, a)
		undone, err = Merge(applied, append([]byte("my\nown "), applied...), []byte(a))
		check(t, undone, err, "my\nown "+a)
	}
}

// Each side edits lines by position, so the correct result is known. The text has few distinct
// lines. A merge may report a conflict, but if it succeeds it must give the correct result.
func TestMergeNeverMisplaces(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	merged := 0
	for range 3000 {
		base := make([]string, 4+r.IntN(12))
		for i := range base {
			base[i] = fmt.Sprintln(r.IntN(2))
		}
		at := r.IntN(len(base) - 1)
		size := 1 + r.IntN(2)
		marked := r.IntN(len(base))
		removes := r.IntN(2) == 0
		edit := func(text []string, at int) []byte {
			if removes {
				return []byte(strings.Join(slices.Concat(text[:at], text[at+size:]), ""))
			}
			return []byte(strings.Join(slices.Concat(text[:at], base[at:at+size], text[at:]), ""))
		}
		proposed := slices.Clone(base)
		proposed[marked] = "changed\n"
		got, err := Merge([]byte(strings.Join(base, "")), edit(base, at), []byte(strings.Join(proposed, "")))
		if _, conflict := errors.AsType[*ConflictError](err); conflict {
			continue
		}
		merged++
		if want := edit(proposed, at); string(got) != string(want) {
			t.Fatalf("base %q, current %q, proposed %q\ngot  %q\nwant %q", base, edit(base, at), proposed, got, want)
		}
	}
	if merged < 1500 {
		t.Errorf("only %d merged", merged)
	}
}

func TestReplaceLeavesTheRest(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	for range 2000 {
		head, tail := "\xe9\n"+randomText(r), randomText(r)
		middle := "<" + strings.ReplaceAll(randomText(r), "é", "e") + ">"
		old := toLF(middle)
		res, err := Replace([]byte(head+middle+tail), old, old[:len(old)-1]+"$1>", false)
		check(t, res.Data, err, head+middle[:len(middle)-1]+"$1>"+tail)

		whole := head + middle + tail
		same, err := Overwrite([]byte(whole), toLF(whole))
		check(t, same, err, whole)
	}
}

func FuzzDiff(f *testing.F) {
	f.Add([]byte("a\nb\r\nc"), []byte("\xff\xfea\x00"), []byte("a\nc\n"), uint64(1))
	f.Add([]byte("a\nb\na\nb\n"), []byte("a\nb\n"), []byte("a\nx\na\nb"), uint64(3))
	f.Fuzz(func(t *testing.T, a, b, c []byte, chosen uint64) {
		checkDiff(t, a, b, chosen)
		if _, err := Merge(a, b, c); err != nil && err.Error() == "" {
			t.Error("a conflict says nothing")
		}
	})
}

func FuzzReplace(f *testing.F) {
	f.Add("x\r\n\tsay “hi” \r\n\t\ty\n", "  say \"hi\"\n    y", "  say \"ho\"\n      z\n", false)
	f.Add("a b\n \nc", "b\n\nc ", "\n", true)
	f.Fuzz(func(t *testing.T, content, old, new string, all bool) {
		res, err := Replace([]byte(content), old, new, all)
		plain := !strings.ContainsAny(content+old+new, "\r"+bom) && utf8.ValidString(content)
		if want := strings.ReplaceAll(content, old, new); err == nil && res.Notes == nil && plain && string(res.Data) != want {
			t.Fatalf("got %q, want %q", res.Data, want)
		}
	})
}
