package changeset

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kazma/core/patch"
)

func edit(before, after string) Change {
	return Change{Path: "a", Before: &File{Mode: 0o644, Data: []byte(before)}, After: &File{Mode: 0o644, Data: []byte(after)}}
}

func TestApplyingAndRevertingLines(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		lines               []int
		applied, reverted   string
	}{
		{"a whole hunk", "a\nb\n", "A\nB\n", nil, "A\nB\n", "a\nb\n"},
		{"the first of two replaced lines", "a\nb\n", "A\nB\n", []int{0, 2}, "A\nb\n", "a\nB\n"},
		{"the second of them", "a\nb\n", "A\nB\n", []int{1, 3}, "a\nB\n", "A\nb\n"},
		{"only a removal", "x\na\n", "x\nA\n", []int{1}, "x\n", "x\na\nA\n"},
		{"the second edit of a hunk", "a\nx\nb\n", "x\nb\nc\n", []int{3}, "a\nx\nb\nc\n", "x\nb\n"},
		{"a line of context", "x\na\n", "x\nA\n", []int{0}, "x\na\n", "x\nA\n"},
		{"after a last line with no ending", "x\r\na", "x\r\nb", []int{2}, "x\r\na\r\nb", "x\r\n"},
		{"a binary file, which cannot be divided", "\x00a", "\x00b", []int{0}, "\x00b", "\x00a"},
	} {
		change := edit(c.before, c.after)
		part := Selection{1: c.lines}
		applied, reverted := string(change.Apply(part).Data), string(change.Revert(part).Data)
		if applied != c.applied || reverted != c.reverted {
			t.Errorf("%s: applied %q, reverted %q; want %q and %q", c.name, applied, reverted, c.applied, c.reverted)
		}
	}
}

// Every line is unique, so a text can be compared with the set of lines that it should have.
func TestASelectionAndItsComplementMakeTheWholeChange(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var before, after strings.Builder
		for i := range 60 {
			kind := rng.IntN(12)
			if kind != 0 {
				fmt.Fprintf(&before, "old %d\n", i)
			}
			if kind > 2 {
				fmt.Fprintf(&after, "old %d\n", i)
			} else if kind != 1 {
				fmt.Fprintf(&after, "new %d\n", i)
			}
		}
		change := edit(before.String(), after.String())
		want := slices.Collect(strings.Lines(before.String()))
		part, rest := Selection{}, Selection{}
		for n, hunk := range patch.Diff(change.Before.Data, change.After.Data) {
			for i, line := range hunk.Lines {
				if rng.IntN(2) == 0 {
					rest[n+1] = append(rest[n+1], i)
					continue
				}
				part[n+1] = append(part[n+1], i)
				switch line.Kind {
				case patch.Added:
					want = append(want, line.Text)
				case patch.Removed:
					want = slices.DeleteFunc(want, func(text string) bool { return text == line.Text })
				}
			}
		}
		applied := string(change.Apply(part).Data)
		slices.Sort(want)
		if !slices.Equal(slices.Sorted(strings.Lines(applied)), want) {
			t.Fatalf("seed %d: applying %v gives\n%s", seed, part, applied)
		}
		if reverted := string(change.Revert(rest).Data); reverted != applied {
			t.Fatalf("seed %d: reverting the rest gives\n%s\nwant\n%s", seed, reverted, applied)
		}
	}
}

func TestAReferenceFollowsItsHunkAndNoticesAChange(t *testing.T) {
	const gap = "\n1\n2\n3\n4\n5\n6\n7\n"
	diffs := func(first, second string) []Diff {
		return Set{edit("a"+gap+"b\n", first+gap+second+"\n")}.Describe()
	}
	shown := diffs("A", "B")[0]
	for _, c := range []struct {
		name    string
		now     []Diff
		ref     HunkRef
		number  int
		failure string
	}{
		{"nothing has changed", diffs("A", "B"), shown.Ref(2), 2, ""},
		{"an earlier hunk has grown", diffs("A\nmore", "B"), shown.Ref(2), 2, ""},
		{"an earlier hunk has gone", diffs("a", "B"), shown.Ref(2), 1, ""},
		{"the hunk has changed", diffs("A", "C"), shown.Ref(2), 0, "has changed since it was shown"},
		{"the file has changed", diffs("A", "C"), shown.Ref(0), 0, "has changed since it was shown"},
		{"the file has gone", nil, shown.Ref(1), 0, "has changed since it was shown"},
		{"by number alone", diffs("A", "C"), HunkRef{Path: "a", Number: 2}, 2, ""},
		{"a number too high", diffs("A", "B"), HunkRef{Path: "a", Number: 3}, 0, "its hunks are 1 to 2"},
		{"another file", diffs("A", "B"), HunkRef{Path: "b"}, 0, "not among the changed files"},
	} {
		_, found, err := Find(c.now, c.ref)
		if c.failure == "" && (err != nil || found.Number != c.number) {
			t.Errorf("%s: hunk %d, %v; want %d", c.name, found.Number, err, c.number)
		}
		if c.failure != "" && (!strings.Contains(fmt.Sprint(err), c.failure) || errors.Is(err, ErrRevised) != (c.ref.Revision != "")) {
			t.Errorf("%s: error %v, want %q", c.name, err, c.failure)
		}
	}
}
