package ide_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/core/changeset"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// randomChange returns two different texts of a file. With repeats, many of their lines are the same. One of the two may be gone.
func randomChange(random *rand.Rand, repeats bool) (before, after string) {
	ending := []string{"\n", "\n", "\r\n"}[random.IntN(3)]
	count := 0
	line := func() string {
		count++
		if repeats && random.IntN(3) == 0 {
			return []string{"", "}", "return"}[random.IntN(3)] + ending
		}
		return fmt.Sprint("line ", count, ending)
	}
	for range 1 + random.IntN(25) {
		switch kept := line(); random.IntN(8) {
		case 0:
			before += kept
		case 1:
			after += kept + line()
		case 2:
			before += kept
			after += line()
		default:
			before += kept
			after += kept
		}
	}
	before += "last" + ending
	after += "final" + ending
	switch random.IntN(8) {
	case 0:
		return gone, after
	case 1:
		return before, gone
	case 2:
		return strings.TrimSuffix(before, ending), strings.TrimSuffix(after, ending)
	}
	return before, after
}

// split divides the changed lines of a file at random into two selections, and leaves out one that is empty.
func split(random *rand.Rand, file ide.ReviewFile) []ide.Selection {
	parts := []ide.Selection{{}, {}}
	for i := range file.Hunks {
		for _, index := range file.Whole()[i+1] {
			part := parts[random.IntN(2)]
			part[i+1] = append(part[i+1], index)
		}
	}
	return slices.DeleteFunc(parts, func(part ide.Selection) bool { return len(part) == 0 })
}

func put(b *idetest.Fixture, name, text string) {
	b.Check(os.RemoveAll(b.Abs(name)))
	if text != gone {
		b.Write(name, text)
	}
}

// randomFiles commits the earlier version of many files, and leaves the later ones in the working tree. It returns both, by path.
func randomFiles(t *testing.T, random *rand.Rand, count int, repeats bool) (b *idetest.Fixture, before, after map[string]string) {
	b = idetest.New(t, "README", "")
	before, after = map[string]string{}, map[string]string{}
	for i := range count {
		name := fmt.Sprintf("%02d.txt", i)
		before[name], after[name] = randomChange(random, repeats)
		// Lines of its own keep a created file from being taken for a deleted one under a new name.
		before[name] = strings.ReplaceAll(before[name], "line", name)
		after[name] = strings.ReplaceAll(after[name], "line", name)
		put(b, name, before[name])
	}
	b.Commit("before")
	for name, text := range after {
		put(b, name, text)
	}
	return b, before, after
}

func TestTakingBackASelectionAndItsComplementTakesBackAll(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(16, 1))
	b, before, after := randomFiles(t, random, 60, true)
	review := workingTree(b)
	if len(review.Files) != len(before) {
		t.Fatalf("%d files are shown", len(review.Files))
	}
	for _, file := range review.Files {
		parts := split(random, file)
		for _, part := range parts {
			if result := b.W.Reviews.TakeBack(b.Ctx, review, file, part); result.Checkpoint == 0 {
				t.Fatalf("%v of\n%s\ngave %+v", parts, file.Text(), result)
			}
		}
		b.Holds(file.Path, before[file.Path])
		for range parts {
			b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
		}
		b.Holds(file.Path, after[file.Path])
	}
}

func TestStagingASelectionAndItsComplementStagesAll(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(16, 2))
	b, _, after := randomFiles(t, random, 25, false)
	review := workingTree(b)
	for _, file := range review.Files {
		parts := split(random, file)
		for _, part := range parts {
			if result, _ := b.W.Reviews.Stage(b.Ctx, review, file, part); result.Status != ide.OK {
				t.Fatalf("%v of\n%s\ngave %+v", parts, file.Text(), result)
			}
		}
		indexHolds(b, file.Path, after[file.Path])
	}
}

func TestACardWithoutASelectionAndTakingBackItsComplementAgree(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(16, 3))
	b := idetest.New(t, "README", "")
	for round := range 40 {
		before, after := randomChange(random, true)
		name := fmt.Sprintf("%02d.txt", round)
		propose := func() ide.Review {
			put(b, name, before)
			if after == gone {
				return openReview(b, ide.Target{Card: b.Card("file_delete", "path", name)})
			}
			return openReview(b, ide.Target{Card: b.Card("file_write", "path", name, "content", after)})
		}
		review := propose()
		file := review.Files[0]
		parts := split(random, file)
		if len(parts) < 2 {
			continue
		}
		chosen, err := b.W.Reviews.LeaveOut(b.Ctx, review, file, parts[0])
		b.Check(err)
		added, removed := changeset.CountLines(chosen.Card.Diffs)
		if added+removed != parts[1].Count() {
			t.Fatalf("round %d: the card counts +%d -%d without %v:\n%s", round, added, removed, parts[0], file.Text())
		}
		b.Is(b.Accept(review.Card.ID), ide.OK)
		withoutSelection, err := os.ReadFile(b.Abs(name))
		b.Check(err)

		// Accepting all and then taking the same lines back gives the same file, and the complement then gives the start.
		whole := propose().Target
		b.Is(b.Accept(whole.Card), ide.OK)
		applied := openReview(b, whole)
		b.Is(b.W.Reviews.TakeBack(b.Ctx, applied, applied.Files[0], parts[0]), ide.OK)
		b.Holds(name, string(withoutSelection))
		b.Is(b.W.Reviews.TakeBack(b.Ctx, applied, applied.Files[0], parts[1]), ide.OK)
		b.Holds(name, before)
	}
}

func TestATurnsPatchAppliedToItsStartGivesItsEnd(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(16, 5))
	b := idetest.New(t, "README", "")
	name := func() string { return fmt.Sprintf("dir %d/%d.txt", random.IntN(2), random.IntN(3)) }
	for round := range 12 {
		b.Commit("start")
		turn := inTurn(b, func() {
			for range 6 {
				_, text := randomChange(random, true)
				calls := [][]any{
					{"file_write", "path", name(), "content", text}, {"file_append", "path", name(), "content", "more\n"},
					{"file_delete", "path", name()}, {"file_move", "from", name(), "to", name()},
					{"shell_exec", "command", fmt.Sprintf("cp %q %q", name(), name())},
				}
				call := calls[random.IntN(len(calls))]
				// A call on a file that does not exist fails, and is just not part of the turn.
				if result := b.Call(call[0].(string), call[1:]...); result.Status == ide.Pending {
					b.Accept(result.Card)
				}
			}
		})
		if review := openReview(b, turn); len(review.Files) > 0 && len(review.Files[0].Hunks) > 0 {
			b.Is(b.W.Reviews.TakeBack(b.Ctx, review, review.Files[0], split(random, review.Files[0])[0]), ide.OK)
		}
		var patch strings.Builder
		b.Check(second(b.W.Reviews.Patch(b.Ctx, turn, &patch)))
		b.Git("add", "-A")
		end := b.Git("write-tree")
		b.Git("reset", "-q", "--hard")
		b.Write("../turn.diff", patch.String())
		if patch.Len() > 0 {
			b.Git("apply", "--index", "../turn.diff")
		}
		if b.Git("write-tree") != end {
			t.Fatalf("round %d: the patch gives other files than the turn:\n%s", round, &patch)
		}
	}
}
