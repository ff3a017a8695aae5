package ide_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

func openReview(b *idetest.Fixture, target ide.Target) ide.Review {
	b.T.Helper()
	review, err := b.W.Reviews.Open(b.Ctx, target)
	b.Check(err)
	return review
}

func workingTree(b *idetest.Fixture) ide.Review {
	b.T.Helper()
	return openReview(b, ide.Target{})
}

// shows ends the test unless a review has exactly the given files, each as "path +added -removed" with its marks.
func shows(b *idetest.Fixture, review ide.Review, want ...string) {
	b.T.Helper()
	var got []string
	for _, file := range review.Files {
		line := fmt.Sprintf("%s +%d -%d", file.Path, file.Added, file.Removed)
		if file.From != "" {
			line = file.From + " → " + line
		}
		if file.Seen {
			line += " seen"
		}
		if news := file.SinceSeen; news != nil {
			line += fmt.Sprintf(" new +%d -%d", news.Added, news.Removed)
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		b.T.Fatalf("%s shows %q, want %q", review.Title, got, want)
	}
}

func fileOf(b *idetest.Fixture, review ide.Review, name string) ide.ReviewFile {
	b.T.Helper()
	at := slices.IndexFunc(review.Files, func(file ide.ReviewFile) bool { return file.Path == name })
	if at < 0 {
		b.T.Fatalf("%s does not show %s", review.Title, name)
	}
	return review.Files[at]
}

// pick selects the changed lines of a file that read as given, such as "+two".
func pick(b *idetest.Fixture, file ide.ReviewFile, wanted ...string) ide.Selection {
	b.T.Helper()
	part := ide.Selection{}
	for i, hunk := range file.Hunks {
		for j, line := range hunk.Lines {
			if slices.Contains(wanted, string(rune(line.Kind))+strings.TrimRight(line.Text, "\r\n")) {
				part[i+1] = append(part[i+1], j)
			}
		}
	}
	if part.Count() != len(wanted) {
		b.T.Fatalf("%s does not have each of %q once:\n%s", file.Path, wanted, file.Text())
	}
	return part
}

// lineAction is an action on lines, such as TakeBack.
type lineAction func(context.Context, ide.Review, ide.ReviewFile, ide.Selection) ide.Result

// act calls an action on some lines of a file, or with none on all of it.
func act(b *idetest.Fixture, action lineAction, review ide.Review, name string, wanted ...string) ide.Result {
	b.T.Helper()
	file := fileOf(b, review, name)
	if len(wanted) == 0 {
		return action(b.Ctx, review, file, nil)
	}
	return action(b.Ctx, review, file, pick(b, file, wanted...))
}

// staging returns Stage as a lineAction.
func staging(b *idetest.Fixture) lineAction {
	return func(ctx context.Context, review ide.Review, file ide.ReviewFile, part ide.Selection) ide.Result {
		result, _ := b.W.Reviews.Stage(ctx, review, file, part)
		return result
	}
}

// inTurn runs work as one turn of the fixture's agent.
func inTurn(b *idetest.Fixture, work func()) ide.Target {
	b.T.Helper()
	turn := ide.Turn{Source: b.Agent.Source, Prompt: "add a feature"}
	_, err := b.W.Turns.Begin(b.Ctx, &turn, ide.TurnStart{Record: func(ide.ID) []byte { return []byte("{}") }})
	b.Check(err)
	b.Agent.Turn = turn.ID
	work()
	b.Agent.Turn = 0
	turn, err = b.W.Turns.Get(b.Ctx, turn.ID)
	b.Check(err)
	b.Check(b.W.Turns.End(b.Ctx, turn))
	return ide.Target{Turn: turn.ID}
}

func TestTheWorkingTreeIsComparedWithHEAD(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(9), "staged.txt", "one\n", "old name.txt", lines(20), "gone.txt", "bye\n", "touched.txt", "same\n", "cached.txt", "kept\n", ".gitignore", "*.log\n")
	shows(b, workingTree(b))
	b.Write("a.txt", lines(9, 2, "two"), "staged.txt", "two\n", "new/née.txt", "fresh\n", "x.log", "noise\n", "touched.txt", "same\n", "new name.txt", lines(20, 5, "five"))
	b.Git("add", "staged.txt")
	b.Git("rm", "-q", "--cached", "cached.txt")
	b.Check(errors.Join(os.Remove(b.Abs("gone.txt")), os.Remove(b.Abs("old name.txt"))))
	b.Sub("embedded").Init("inner.txt", "x\n")
	review := workingTree(b)
	shows(b, review, "a.txt +1 -1", "gone.txt +0 -1", "old name.txt → new name.txt +1 -1", "new/née.txt +1 -0", "staged.txt +1 -1")
	if review.Title != "Working tree since HEAD" || !review.Live || !review.CanTakeBack || !review.CanStage || review.CanLeaveOut {
		t.Errorf("the review is %+v", review)
	}

	b.Write("staged.txt", "two\nthree\n")
	again, err := b.W.Reviews.Reopen(b.Ctx, review)
	b.Check(err)
	shows(b, again, "a.txt +1 -1", "gone.txt +0 -1", "old name.txt → new name.txt +1 -1", "new/née.txt +1 -0", "staged.txt +2 -1")
	if &again.Files[0].Hunks[0] != &review.Files[0].Hunks[0] {
		t.Error("a file that did not change was compared again")
	}
}

func TestAReviewBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	b := idetest.New(t)
	b.Write("staged.txt", "one\n", "new.txt", "two\n")
	b.Git("add", "staged.txt")
	shows(b, workingTree(b), "new.txt +1 -0", "staged.txt +1 -0")
}

func TestAReviewAllowsForGitsLineEndings(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "one\ntwo\nthree\n", "same.txt", "same\n")
	b.Git("config", "core.autocrlf", "true")
	b.Write("a.txt", "one\r\nTWO\r\nthree\r\nfour\r\n", "same.txt", "same\r\n", "new.txt", "x\r\ny\r\n")
	review := workingTree(b)
	shows(b, review, "a.txt +2 -1", "new.txt +2 -0")
	b.Is(act(b, staging(b), review, "a.txt", "+four"), ide.OK)
	indexHolds(b, "a.txt", "one\ntwo\nthree\nfour\n")
	b.Is(act(b, b.W.Reviews.TakeBack, review, "a.txt", "-two", "+TWO"), ide.OK)
	b.Is(act(b, b.W.Reviews.TakeBack, review, "new.txt"), ide.OK)
	b.Holds("a.txt", "one\r\ntwo\r\nthree\r\nfour\r\n", "new.txt", gone)

	b.Check(os.Remove(b.Abs("same.txt")))
	b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), "same.txt"), ide.OK)
	b.Holds("same.txt", "same\r\n")

	turn := openReview(b, inTurn(b, func() { b.Apply("file_write", "path", "turn.txt", "content", "x\r\ny\r\n") }))
	b.Is(act(b, staging(b), turn, "turn.txt", "+y"), ide.OK)
	indexHolds(b, "turn.txt", "y\n")
	b.Check(b.W.Reviews.SetSeen(b.Ctx, turn, turn.Files, true))
	shows(b, workingTree(b), "a.txt +1 -0", "turn.txt +2 -0 seen")
}

func TestAMarkNeedsNoGitAndOutlivesItsProcess(t *testing.T) {
	t.Parallel()
	b := idetest.In(gittest.Folder(t, ""))
	b.Write("a.txt", lines(9), "dir/b.txt", "b\n", "becomes.txt/c.txt", "c\n")
	for _, err := range []error{b.W.Reviews.Check(b.Ctx, ide.Target{}), second(b.W.Reviews.Open(b.Ctx, ide.Target{}))} {
		fails(b, err, "kazma mark")
	}
	b.Check(b.W.Reviews.Mark(b.Ctx, "tester"))
	b.Check(errors.Join(os.RemoveAll(b.Abs("dir")), os.RemoveAll(b.Abs("becomes.txt"))))
	b.Write("a.txt", lines(9, 2, "two"), "becomes.txt", "a file\n", "new/deep/d.txt", "d\n")
	b.Apply("shell_exec", "command", "echo made > made.txt") // it takes and releases a baseline of its own
	restart(b)
	review := workingTree(b)
	shows(b, review, "a.txt +1 -1", "becomes.txt +1 -0", "becomes.txt/c.txt +0 -1", "dir/b.txt +0 -1", "made.txt +1 -0", "new/deep/d.txt +1 -0")
	b.Says(review.Title, "since the mark")
	if cards, _ := b.W.Cards.Proposals(b.Ctx); len(cards) != 1 || review.CanStage {
		t.Errorf("recovery made a card of the mark, or staging is on offer: %+v", cards)
	}
	b.Is(act(b, b.W.Reviews.TakeBack, review, "dir/b.txt"), ide.OK)
	b.Is(act(b, b.W.Reviews.TakeBack, review, "new/deep/d.txt"), ide.OK)
	b.Holds("dir/b.txt", "b\n", "new", gone)

	b.Check(b.W.Reviews.Mark(b.Ctx, "tester"))
	shows(b, workingTree(b))
	for _, want := range []bool{true, false} {
		if found, err := b.W.Reviews.ClearMark(b.Ctx, "tester"); found != want || err != nil {
			t.Errorf("ClearMark gave %t, %v", found, err)
		}
	}
	fails(b, second(b.W.Reviews.Open(b.Ctx, ide.Target{})), "kazma mark")
}

func second[T any](_ T, err error) error { return err }

func TestAMarkHoldsAcrossCommitsAndLeavesOutWhatGitIgnores(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "one\n", ".gitignore", ".env\nnode_modules/\n")
	b.Write("a.txt", "one\ntwo\n", ".env", "KEY=1\n")
	b.Check(b.W.Reviews.Mark(b.Ctx, "tester"))
	b.Commit("second", "a.txt", "one\ntwo\nthree\n")
	b.Write(".env", "KEY=2\n", "node_modules/x/index.js", "x\n", ".git/hooks/pre-commit", "#!/bin/sh\n")
	b.Git("gc", "-q", "--prune=now")
	shows(b, workingTree(b), "a.txt +1 -0")
}

func TestRangesAreAsGitHasThem(t *testing.T) {
	t.Parallel()
	top := gittest.Folder(t, "").Init("app/a.txt", lines(20), "other/o.txt", "o\n")
	top.Git("switch", "-qc", "topic")
	top.Git("mv", "app/a.txt", "app/b.txt")
	top.Commit("rename", "app/b.txt", lines(20, 3, "three"), "other/o.txt", "outside\n")
	top.Git("switch", "-q", "main")
	top.Commit("on main", "app/main.txt", "m\n")
	top.Git("tag", "-am", "a tag", "before")
	top.Git("merge", "-q", "--no-edit", "topic")
	b := idetest.In(top.Sub("app"))
	for _, c := range []struct {
		spec, title string
		files       []string
	}{
		{"before...topic", "topic since it branched from before", []string{"a.txt → b.txt +1 -1"}},
		{"before..topic", "topic compared with before", []string{"a.txt → b.txt +1 -1", "main.txt +0 -1"}},
		{"topic..", "HEAD compared with topic", []string{"main.txt +1 -0"}},
		{"topic", "compared with its parent: rename", []string{"a.txt → b.txt +1 -1"}},
		{"HEAD", "compared with its first parent", []string{"a.txt → b.txt +1 -1"}},
		{"topic~1", "First commit", []string{"a.txt +20 -0"}},
		{"HEAD..HEAD", "HEAD compared with HEAD", nil},
	} {
		review := openReview(b, ide.Target{Range: c.spec})
		shows(b, review, c.files...)
		b.Says(review.Title, c.title)
	}
	for spec, says := range map[string]string{
		"nope": "nope is not a commit", "main...nope": "nope is not a commit", "a..b..c": "not a commit", "^main": "not a commit", "b.txt": "not a commit",
		"HEAD:other/o.txt": "not a revision", "--output=x": "not a revision", "HEAD^{tree}": "not a commit", "HEAD~99": "not a commit",
	} {
		fails(b, second(b.W.Reviews.Open(b.Ctx, ide.Target{Range: spec})), says)
		fails(b, b.W.Reviews.Check(b.Ctx, ide.Target{Range: spec}), says)
	}
	for _, target := range []ide.Target{{Turn: 9}, {Card: 9}} {
		if err := second(b.W.Reviews.Open(b.Ctx, target)); !errors.Is(err, ide.ErrNotFound) || !errors.Is(b.W.Reviews.Check(b.Ctx, target), ide.ErrNotFound) {
			t.Errorf("%s: %v", target, err)
		}
	}
}

func TestTakeBackKeepsLaterEditsAndIsUndone(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(20))
	b.Write("a.txt", lines(20, 2, "two", 3, "three"))
	review := workingTree(b)
	b.Write("a.txt", lines(20, 2, "two", 3, "three", 18, "later"))
	result := b.Is(act(b, b.W.Reviews.TakeBack, review, "a.txt", "-3", "+three"), ide.OK, "Take back 2 lines at a.txt:3")
	b.Holds("a.txt", lines(20, 2, "two", 18, "later"))
	if card := b.Show(result.Card); card.Tool != "take_back" || card.Source != "user" {
		t.Errorf("the card is %+v", card.Card)
	}
	b.Is(act(b, b.W.Reviews.TakeBack, review, "a.txt", "-3", "+three"), ide.OK, "already that way")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("a.txt", lines(20, 2, "two", 3, "three", 18, "later"))

	b.Write("a.txt", lines(20, 2, "two", 3, "mine"))
	b.Is(act(b, b.W.Reviews.TakeBack, review, "a.txt", "-3", "+three"), ide.Error, "conflict", "Nothing was written")
	file := review.Files[0]
	for says, part := range map[string]ide.Selection{"no hunk 2": {2: nil}, "has only": {1: {99}}, "no changed line": {1: {0}}} {
		b.Is(b.W.Reviews.TakeBack(b.Ctx, review, file, part), ide.Error, says)
	}
	b.Holds("a.txt", lines(20, 2, "two", 3, "mine"))
}

func TestTakeBackOfFilesThatComeGoAndMove(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "deleted.txt", "a\nb\nc\n", "old.txt", lines(20), "image.bin", "\x00\x01")
	b.Check(errors.Join(os.Remove(b.Abs("deleted.txt")), os.Remove(b.Abs("old.txt"))))
	b.Write("created.txt", "x\ny\nz\n", "moved/new.txt", lines(20, 2, "two", 19, "nineteen"), "image.bin", "\x00\x02")
	takeBack := func(name string, wanted ...string) {
		t.Helper()
		b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), name, wanted...), ide.OK)
	}
	takeBack("created.txt", "+y")
	takeBack("deleted.txt", "-b")
	takeBack("moved/new.txt", "-2", "+two")
	b.Holds("created.txt", "x\nz\n", "deleted.txt", "b\n", "moved/new.txt", lines(20, 19, "nineteen"), "old.txt", gone)
	takeBack("created.txt", "+x", "+z")
	takeBack("deleted.txt")
	takeBack("moved/new.txt")
	takeBack("image.bin")
	b.Holds("created.txt", gone, "moved", gone)
	shows(b, workingTree(b))
}

func TestTakeBackFromATurnShrinksIt(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(20))
	turn := inTurn(b, func() {
		b.Apply("file_write", "path", "a.txt", "content", lines(20, 2, "two", 18, "eighteen"))
		b.Apply("file_write", "path", "new/b.txt", "content", "b\n")
	})
	review := openReview(b, turn)
	shows(b, review, "a.txt +2 -2", "new/b.txt +1 -0")
	b.Check(b.W.Reviews.SetSeen(b.Ctx, review, review.Files, true))
	review = openReview(b, turn)
	b.Is(act(b, b.W.Reviews.TakeBack, review, "a.txt", "-2", "+two"), ide.OK)
	b.Is(act(b, b.W.Reviews.TakeBack, review, "new/b.txt"), ide.OK)
	shows(b, openReview(b, turn), "a.txt +1 -1 seen")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	shows(b, openReview(b, turn), "a.txt +1 -1 seen", "new/b.txt +1 -0 seen")
}

func TestTakeBackFromACommitLineByLine(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "top\none\ntwo\nthree\nbottom\n")
	b.Commit("remove three lines", "a.txt", "top\nbottom\n")
	target := ide.Target{Range: "HEAD"}
	for _, line := range []string{"-three", "-one"} {
		b.Is(act(b, b.W.Reviews.TakeBack, openReview(b, target), "a.txt", line), ide.OK)
	}
	b.Holds("a.txt", "top\none\nthree\nbottom\n")
	review := openReview(b, target)
	if file := review.Files[0]; !reflect.DeepEqual(file.TakenBack, pick(b, file, "-one", "-three")) {
		t.Errorf("%v is shown as taken back", file.TakenBack)
	}
	b.Is(act(b, staging(b), review, "a.txt"), ide.Error, "committed already")
	b.Git("checkout", "a.txt")
	b.Is(act(b, b.W.Reviews.TakeBack, review, "a.txt", "-one"), ide.OK)
	b.Holds("a.txt", "top\none\nbottom\n")
}

func TestWhatGitOnlyPointsToIsNeverWritten(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "large.txt", strings.Repeat("large\n", 500), "a.lfs", "pointer\n", ".gitattributes", "*.lfs filter=lfs\n")
	b.Sub("module").Init("inner.txt", "1\n")
	b.Commit("add a submodule")
	b.Sub("module").Commit("second", "inner.txt", "2\n")
	b.Git("config", "filter.lfs.clean", "false")
	b.Configure("[limits]\nfile_bytes = 2000\n")
	b.Write("large.txt", "small\n", "a.lfs", "content\n")
	review := workingTree(b)
	shows(b, review, "a.lfs +1 -1", "large.txt +0 -0", "module +1 -1")
	for name, says := range map[string]string{"a.lfs": "filter", "large.txt": "too large", "module": "submodule"} {
		b.Is(act(b, b.W.Reviews.TakeBack, review, name), ide.Error, says)
	}
	b.Holds("large.txt", "small\n", "a.lfs", "content\n")
	var patch strings.Builder
	fails(b, second(b.W.Reviews.Patch(b.Ctx, ide.Target{}, &patch)), "large.txt", "file_bytes")
	if patch.Len() > 0 {
		t.Errorf("a part of the patch was written:\n%s", &patch)
	}
}

func indexHolds(b *idetest.Fixture, name, want string) {
	b.T.Helper()
	got, err := b.Command("show", ":"+name).Output()
	if err != nil {
		got = []byte(gone)
	}
	if string(got) != want {
		b.T.Fatalf("the index holds %q for %s, want %q", got, name, want)
	}
}

func TestStageAndUnstageLines(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "top\nold\nbottom\n", "deleted.txt", "a\nb\n", "from.txt", lines(20))
	b.Write("a.txt", "top\none\ntwo\nthree\nbottom\n", "new.sh", "#!/bin/sh\nx\ny\n", "to.txt", lines(20, 2, "two", 19, "nineteen"))
	b.Check(errors.Join(os.Remove(b.Abs("deleted.txt")), os.Remove(b.Abs("from.txt"))))
	const stage, unstage = false, true
	for _, step := range []struct {
		unstage    bool
		name       string
		lines      []string
		afterwards string
	}{
		{stage, "a.txt", []string{"+three"}, "top\nold\nthree\nbottom\n"},
		{stage, "a.txt", []string{"+three"}, "top\nold\nthree\nbottom\n"},
		{stage, "a.txt", []string{"+one"}, "top\nold\none\nthree\nbottom\n"},
		{stage, "a.txt", []string{"-old", "+two"}, "top\none\ntwo\nthree\nbottom\n"},
		{unstage, "a.txt", []string{"+two"}, "top\none\nthree\nbottom\n"},
		{unstage, "a.txt", []string{"+one"}, "top\nthree\nbottom\n"},
		{stage, "a.txt", nil, "top\none\ntwo\nthree\nbottom\n"},
		{unstage, "a.txt", nil, "top\nold\nbottom\n"},
		{stage, "new.sh", []string{"+y"}, "y\n"},
		{stage, "new.sh", []string{"+x"}, "x\ny\n"},
		{unstage, "new.sh", []string{"+x", "+y"}, gone},
		{stage, "deleted.txt", []string{"-a"}, "b\n"},
		{stage, "deleted.txt", []string{"-b"}, gone},
		{unstage, "deleted.txt", []string{"-a"}, "a\n"},
		{stage, "to.txt", []string{"-2", "+two"}, lines(20, 2, "two")},
	} {
		if step.unstage {
			staged := ide.ReviewFile{Diff: gitDiff(b, step.name, true)}
			var part ide.Selection
			if step.lines != nil {
				part = pick(b, staged, step.lines...)
			}
			b.Is(b.W.Git.UnstageLines(b.Ctx, staged.Ref(0), part), ide.OK)
		} else {
			b.Is(act(b, staging(b), workingTree(b), step.name, step.lines...), ide.OK)
		}
		indexHolds(b, step.name, step.afterwards)
	}
	indexHolds(b, "from.txt", gone)
	b.Holds("a.txt", "top\none\ntwo\nthree\nbottom\n")

	// The index holds an older version of the same line.
	b.Git("add", "a.txt")
	b.Write("a.txt", "top\none\nTWO\nthree\nbottom\n")
	b.Is(act(b, staging(b), workingTree(b), "a.txt", "+TWO"), ide.OK)
	indexHolds(b, "a.txt", "top\none\nTWO\nthree\nbottom\n")

	staged := ide.ReviewFile{Diff: gitDiff(b, "a.txt", true)}
	b.Is(b.W.Git.UnstageLines(b.Ctx, staged.Ref(0), pick(b, staged, "+three")), ide.OK)
	indexHolds(b, "a.txt", "top\none\nTWO\nbottom\n")
	b.Is(b.W.Git.UnstageLines(b.Ctx, staged.Ref(0), pick(b, staged, "+one")), ide.Error, "changed since it was shown")
}

func TestStagingATurnTakesOnlyItsChange(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(20), ".gitignore", "ignored.txt\n")
	b.Write("a.txt", lines(20, 2, "mine"))
	review := openReview(b, inTurn(b, func() {
		b.Apply("file_apply_patch", "path", "a.txt", "old_string", "18\n", "new_string", "agent\n")
		b.Apply("file_write", "path", "ignored.txt", "content", "x\ny\n")
	}))
	b.Is(act(b, staging(b), review, "a.txt"), ide.OK)
	indexHolds(b, "a.txt", lines(20, 18, "agent"))
	b.Is(act(b, staging(b), review, "ignored.txt", "+x"), ide.Error, "git ignores")

	b.Write("a.txt", lines(20, 18, "later"))
	b.Git("add", "a.txt")
	b.Is(act(b, staging(b), review, "a.txt"), ide.Error, "conflict")
	indexHolds(b, "a.txt", lines(20, 18, "later"))
}

func TestLinesAreLeftOutOfAPendingCard(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "top\nold\nbottom\n")
	id := b.Card("file_write", "path", "a.txt", "content", "top\nnew\ndebug\nbottom\n")
	first := openReview(b, ide.Target{Card: id})
	file := first.Files[0]
	b.Is(act(b, b.W.Reviews.TakeBack, first, "a.txt"), ide.Error, "still pending")

	review, err := b.W.Reviews.LeaveOut(b.Ctx, first, file, pick(b, file, "-old", "+new", "+debug"))
	b.Check(err)
	if !review.Files[0].LeftOut() {
		t.Error("a hunk whose every line is left out is not dropped")
	}
	if _, err := b.W.Reviews.PutBack(b.Ctx, first, file, nil); !errors.Is(err, ide.ErrRevised) {
		t.Errorf("a choice on an old revision gave %v", err)
	}
	_, err = b.W.Reviews.PutBack(b.Ctx, review, file, pick(b, file, "-old", "+new"))
	b.Check(err)

	restart(b)
	card := b.Show(id)
	b.Says(card.Text(), "hunk 1 (a.txt:2) goes in without these lines:\n#   3: +debug\n", "@@ -1,3 +1,3 @@ hunk 1\n top\n-old\n+new\n bottom\n")
	if card.Added != 1 || card.Removed != 1 {
		t.Errorf("the card counts +%d -%d", card.Added, card.Removed)
	}
	b.Is(b.Accept(id, 1), ide.OK, "Applied 1 of 1 hunk, without 1 line", "left these lines out of hunk 1", "3: +debug")
	b.Holds("a.txt", "top\nnew\nbottom\n")

	applied := openReview(b, ide.Target{Card: id})
	shows(b, applied, "a.txt +1 -1")
	b.Is(act(b, b.W.Reviews.TakeBack, applied, "a.txt", "+new"), ide.OK)
	b.Holds("a.txt", "top\nbottom\n")
}

func TestACardIsComparedWithTheRejectedOneThatItFollows(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(30), "b.txt", "b\n")
	rejected := b.Card("file_write", "path", "a.txt", "content", lines(30, 2, "two", 15, "wrong"))
	b.W.Cards.Reject(b.Ctx, rejected, "", "tester", "no")
	unrelated := b.Card("file_write", "path", "b.txt", "content", "B\n")
	b.Write("a.txt", lines(30, 28, "mine"))
	next := b.Card("file_write", "path", "a.txt", "content", lines(30, 2, "two", 15, "right", 28, "mine"))
	if follows := openReview(b, ide.Target{Card: next}).Follows; follows != rejected {
		t.Fatalf("the card follows %d", follows)
	}
	review := openReview(b, ide.Target{Card: next, SinceRejected: true})
	shows(b, review, "a.txt +1 -1")
	pick(b, review.Files[0], "-wrong", "+right")
	fails(b, second(b.W.Reviews.Open(b.Ctx, ide.Target{Card: unrelated, SinceRejected: true})), "follows no rejected card")

	b.Accept(next)
	if follows := openReview(b, ide.Target{Card: b.Card("file_append", "path", "a.txt", "content", "x\n")}).Follows; follows != 0 {
		t.Errorf("a card after an accepted one follows %d", follows)
	}
}

func TestAFileThatWasSeenShowsWhatIsNew(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(30))
	b.Write("a.txt", lines(30, 2, "mine"))
	edit := func(old, text string) ide.Target {
		return inTurn(b, func() { b.Apply("file_apply_patch", "path", "a.txt", "old_string", old+"\n", "new_string", text+"\n") })
	}
	turn := openReview(b, edit("15", "first"))
	b.Check(b.W.Reviews.SetSeen(b.Ctx, turn, turn.Files, true))
	shows(b, workingTree(b), "a.txt +2 -2 seen")

	// Pruning drops every object that nothing holds.
	b.Configure("[limits]\ncheckpoint_bytes = 1\n")
	for i := range 22 {
		b.Apply("file_write", "path", "b.txt", "content", fmt.Sprintln(i))
	}
	b.Check(os.Remove(b.Abs("b.txt")))
	b.Write("a.txt", lines(30, 2, "mine", 15, "first", 28, "second"))
	review := workingTree(b)
	shows(b, review, "a.txt +3 -3 new +1 -1")

	news := *review.Files[0].SinceSeen
	b.Is(b.W.Reviews.TakeBack(b.Ctx, review, news, pick(b, news, "-28")), ide.OK)
	review = workingTree(b)
	shows(b, review, "a.txt +3 -2 new +1 -0")
	b.Check(b.W.Reviews.SetSeen(b.Ctx, review, []ide.ReviewFile{*review.Files[0].SinceSeen}, true))
	shows(b, workingTree(b), "a.txt +3 -2 seen")

	b.Check(os.Rename(b.Abs("a.txt"), b.Abs("c.txt")))
	review = workingTree(b)
	shows(b, review, "a.txt → c.txt +3 -2 new +0 -0")
	b.Check(b.W.Reviews.SetSeen(b.Ctx, review, review.Files, false))
	shows(b, workingTree(b), "a.txt → c.txt +3 -2")
}

func TestAChangeBackToASeenVersionIsNotHidden(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "one\n")
	b.Write("a.txt", "two\n")
	review := workingTree(b)
	b.Check(b.W.Reviews.SetSeen(b.Ctx, review, review.Files, true))
	b.Commit("later work", "a.txt", "three\n")
	b.Write("a.txt", "two\n")
	b.Check(os.Chtimes(b.Abs("a.txt"), time.Time{}, time.Now().Add(time.Minute)))
	shows(b, workingTree(b), "a.txt +1 -1")
}

func TestAReviewRunsNoProgramThatTheRepositoryNames(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, ".gitattributes", "*.txt filter=spy diff=spy text\n", "a.txt", "one\n", "racy.txt", "same\n")
	b.Commit("second", "a.txt", "two\n")
	b.Write("../spy", "#!/bin/sh\necho ran >>'"+b.Abs("../ran")+"'\ncat\n")
	for _, key := range []string{"filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "diff.spy.command", "diff.external", "core.fsmonitor"} {
		b.Git("config", key, b.Abs("../spy"))
	}
	b.Write("a.txt", "three\r\n", "racy.txt", "same\n", "new.txt", "new\r\n")
	index, err := os.ReadFile(b.Abs(".git/index"))
	b.Check(err)
	shows(b, workingTree(b), "a.txt +1 -1", "new.txt +1 -0")
	shows(b, openReview(b, ide.Target{Range: "HEAD~1...HEAD"}), "a.txt +1 -1")
	b.Holds("../ran", gone, ".git/index", string(index))
}

func TestAReviewDuringAMergeConflictInASubfolder(t *testing.T) {
	t.Parallel()
	top := gittest.Folder(t, "").Init("app/a.txt", "base\n", "app/the same é.txt", "same\n")
	top.Git("switch", "-qc", "topic")
	top.Commit("theirs", "app/a.txt", "theirs\n")
	top.Git("switch", "-q", "main")
	top.Commit("ours", "app/a.txt", "ours\n")
	if top.Command("merge", "topic").Run() == nil {
		t.Fatal("the merge has no conflict")
	}
	top.Git("config", "core.autocrlf", "true")
	top.Write("app/the same é.txt", "same\r\n")
	b := idetest.In(top.Sub("app"))
	review := workingTree(b)
	shows(b, review, "a.txt +4 -0")
	b.Is(act(b, staging(b), review, "a.txt", "+theirs"), ide.Error, "merge conflict")
	b.Is(act(b, staging(b), review, "a.txt"), ide.Error, "conflict marker")
}

func TestReopeningNoticesAnEditThatKeepsTheSizeAndTheTime(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows reports no time that a program cannot set back")
	}
	b := idetest.New(t, "a.txt", "old\n")
	longAgo := time.Now().Add(-time.Hour)
	write := func(text string) {
		b.Write("a.txt", text)
		b.Check(os.Chtimes(b.Abs("a.txt"), longAgo, longAgo))
	}
	for _, marked := range []bool{false, true} {
		if marked {
			write("old\n")
			b.Check(b.W.Reviews.Mark(b.Ctx, "tester"))
		}
		write("first\n")
		review := workingTree(b)
		same, err := b.W.Reviews.Reopen(b.Ctx, review)
		b.Check(err)
		if &same.Files[0].After[0] != &review.Files[0].After[0] {
			t.Error("a file that did not change is held twice")
		}
		time.Sleep(20 * time.Millisecond) // for the clock that stamps files to move on
		write("other\n")
		changed, err := b.W.Reviews.Reopen(b.Ctx, same)
		b.Check(err)
		pick(b, changed.Files[0], "+other")
	}
}

func TestFilesThatWereOnlyTouchedAreNotHeld(t *testing.T) {
	t.Parallel()
	var files []string
	for i := range 3100 {
		files = append(files, fmt.Sprintf("%d/%d.txt", i/100, i), "the same text\n")
	}
	b := idetest.New(t, files...).Configure("[limits]\nfile_bytes = 1000\n")
	for i := 0; i < len(files); i += 2 {
		b.Check(os.Chtimes(b.Abs(files[i]), time.Time{}, time.Now().Add(time.Hour)))
	}
	b.Write("9/999.txt", "another text\n")
	shows(b, workingTree(b), "9/999.txt +1 -1")
}
