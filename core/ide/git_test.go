package ide_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread"
	"kazma/gitread/gittest"
)

func status(b *idetest.Fixture, want string) {
	b.T.Helper()
	if got := b.Git("-c", "core.quotepath=off", "status", "--short", "--untracked-files=all"); strings.TrimRight(got, "\n") != want {
		b.T.Fatalf("git status:\n%s\nwant:\n%s", got, want)
	}
}

func TestFromStagingToPushing(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n", "old.txt", "old\n")
	remote := b.Sub("../remote.git")
	remote.Git("init", "--bare")
	b.Git("remote", "add", "origin", remote.Path)
	b.Write("a.txt", "b\n", "né*.txt", "new\n", "néx.txt", "left\n")
	b.Check(os.Remove(b.Abs("old.txt")))

	b.Is(b.Call("git_commit", "message", "Too soon"), ide.Error, "nothing is staged")
	b.Apply("git_branch", "name", "fix/tax")
	stage := b.Card("git_stage", "paths", []string{"a.txt", "né*.txt", "old.txt"})
	b.Says(b.Show(stage).Text(), "-a\n+b", "+new", "-old")
	b.Is(b.Accept(stage), ide.OK)
	status(b, "M  a.txt\nA  né*.txt\nD  old.txt\n?? néx.txt")
	b.Apply("git_stage", "paths", []string{"old.txt"}, "unstage", true)

	commit := b.Card("git_commit", "message", "Add tax\n\n# Why: law")
	b.Says(b.Show(commit).Text(), "Commits to fix/tax", "-a\n+b")
	b.Is(b.Accept(commit), ide.OK)
	status(b, " D old.txt\n?? néx.txt")
	b.Says(b.Git("log", "-1", "--format=%B"), "Add tax\n\n# Why: law")

	push := b.Card("git_push")
	b.Says(b.Show(push).Text(), "Add tax", remote.Path)
	b.Is(b.Accept(push), ide.OK)
	if got, want := remote.Git("rev-parse", "fix/tax"), b.Git("rev-parse", "HEAD"); got != want {
		t.Errorf("the remote is at %s, want %s", got, want)
	}
	b.Is(b.Call("git_push"), ide.Error, "up to date")
	b.Is(b.Call("git_branch", "name", "--orphan"), ide.Error, "not a valid")
}

func TestAGitCardDoesOnlyWhatItShowed(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Sub("../remote.git").Git("init", "--bare")
	b.Git("remote", "add", "origin", "../remote.git")
	b.Write("a.txt", "b\n")
	stage := b.Card("git_stage")
	b.Write("a.txt", "secret\n")
	b.Is(b.Accept(stage), ide.Error, "changed while the card waited")

	b.Git("add", "a.txt")
	commit, push := b.Card("git_commit", "message", "One file"), b.Card("git_push")
	b.Write("b.txt", "b\n")
	b.Git("add", "b.txt")
	b.Is(b.Accept(commit), ide.Error, "changed while the card waited")
	b.Git("commit", "-m", "Unseen")
	b.Is(b.Accept(push), ide.Error, "changed while the card waited")
}

func TestTheFirstCommitOfARepository(t *testing.T) {
	b := idetest.New(t)
	b.Write("a.txt", "a\n", "b.txt", "b\n")
	b.Apply("git_branch", "name", "trunk")
	b.Apply("git_stage")
	b.Apply("git_stage", "paths", []string{"b.txt"}, "unstage", true)
	b.Apply("git_commit", "message", "Start")
	status(b, "?? b.txt")
}

func TestGitToolsOutsideARepositorySayWhy(t *testing.T) {
	b := idetest.In(gittest.Folder(t, ""))
	b.Is(b.Call("git_stage"), ide.Error, "not a git repository")
	b.Is(b.Call("git_read", "args", []string{"status"}), ide.Error, "not a git repository")
	b.Init()
	b.Is(b.Call("git_read", "args", []string{"status"}), ide.OK)
}

func TestASubfolderCommitsOnlyItsOwnPart(t *testing.T) {
	top := gittest.Folder(t, "").Init("sub/a.txt", lines(30), "out.txt", "out\n")
	b := idetest.In(top.Sub("sub"))
	top.Write("sub/a.txt", lines(30, 1, "one", 30, "end"), "out.txt", "changed\n")
	b.Is(b.W.Git.Stage(b.Ctx, gitDiff(b, "a.txt", false).Ref(1)), ide.OK)
	b.Apply("git_stage")
	top.Git("add", "out.txt")
	b.Is(b.Call("git_commit", "message", "Mine"), ide.Error, "outside the workspace")
	top.Git("reset", "out.txt")
	b.Apply("git_commit", "message", "Mine")
	status(b, " M ../out.txt")
}

func TestGitCleanCanBeUndone(t *testing.T) {
	b := idetest.New(t, ".gitignore", "*.env\n")
	b.Write("junk/a.txt", "a\n", "b.bin", "\x00\x01", "keep.env", "KEY\n")
	b.Sub("nested").Init("n.txt", "n\n")
	before := idetest.Tree(t, b.Path)
	b.Apply("git_clean")
	b.Holds("junk", gone, "b.bin", gone, "keep.env", "KEY\n", "nested/n.txt", "n\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	sameTree(b, before)
}

func gitDiff(b *idetest.Fixture, path string, staged bool) ide.Diff {
	b.T.Helper()
	repo, err := b.W.Git.Repo()
	b.Check(err)
	state, err := repo.Status(b.Ctx)
	b.Check(err)
	at := slices.IndexFunc(state.Entries, func(e gitread.Entry) bool { return e.Path == path })
	diffs, err := b.W.Git.Diff(b.Ctx, state.Entries[at], staged)
	b.Check(err)
	if len(diffs) != 1 {
		b.T.Fatalf("%d diffs of %s", len(diffs), path)
	}
	return diffs[0]
}

func TestHunksAreStagedAndDiscardedOneByOne(t *testing.T) {
	for name, onDisk := range map[string]func(string) string{"false": strings.Clone, "true": strings.NewReplacer("\n", "\r\n").Replace} {
		t.Run("autocrlf="+name, func(t *testing.T) {
			b := idetest.New(t, "a b.txt", lines(40))
			b.Git("config", "core.autocrlf", name)
			b.Write("a b.txt", onDisk(lines(40, 1, "one", 20, "twenty", 40, "end")))
			staged := func(want string) {
				t.Helper()
				if got := b.Git("show", ":a b.txt"); got != want {
					t.Fatalf("staged %q; want %q", got, want)
				}
			}

			stale := gitDiff(b, "a b.txt", false)
			b.Is(b.W.Git.Stage(b.Ctx, stale.Ref(2)), ide.OK)
			b.Is(b.W.Git.Stage(b.Ctx, stale.Ref(2)), ide.Error, "has changed since it was shown")
			b.Is(b.W.Git.Stage(b.Ctx, stale.Ref(1)), ide.OK)
			staged(lines(40, 1, "one", 20, "twenty"))
			b.Is(b.W.Git.Unstage(b.Ctx, gitDiff(b, "a b.txt", true).Ref(2)), ide.OK)
			staged(lines(40, 1, "one"))

			b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "a b.txt", false).Ref(2)), ide.OK)
			b.Holds("a b.txt", onDisk(lines(40, 1, "one", 20, "twenty")))
			b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "a b.txt", false).Ref(0)), ide.OK)
			b.Holds("a b.txt", onDisk(lines(40, 1, "one")))
			b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
			b.Holds("a b.txt", onDisk(lines(40, 1, "one", 20, "twenty")))

			b.Is(b.W.Tools.Do(b.Ctx, "git_commit", map[string]any{"message": "One"}), ide.OK)
			commit, err := b.W.Reviews.Open(b.Ctx, ide.Target{Range: "HEAD"})
			b.Check(err)
			b.Says(commit.Files[0].Text(), "-1\n+one\n")
			noCards(b)
		})
	}
}
