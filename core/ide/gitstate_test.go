//go:build unix

package ide_test

import (
	"os"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// behind clones a repository, whose main then moves on. The clone has a branch of its own, and a stash.
func behind(dir gittest.Dir, options ...string) (clone gittest.Dir) {
	origin := dir.Sub("origin").Init("a.txt", lines(20), "far/b.txt", "b\n")
	origin.Git("config", "uploadpack.allowFilter", "true")
	dir.Git(append(append([]string{"clone", "-q"}, options...), "file://"+origin.Path, "clone")...)
	origin.Commit("pulled", "a.txt", lines(20, 1, "pulled"), "new.txt", "new\n", "far/b.txt", "pulled\n")
	clone = dir.Sub("clone")
	clone.Git("switch", "-qc", "other")
	clone.Commit("other", "a.txt", lines(20, 1, "other"), "other.txt", "other\n")
	clone.Git("switch", "-q", "main")
	clone.Write("a.txt", lines(20, 10, "stashed"))
	clone.Git("stash", "-q")
	return clone
}

func gitState(d gittest.Dir) string {
	return d.Git("status") + d.Git("for-each-ref", "refs/heads") + d.Git("ls-files", "--stage", "-t") + d.Git("stash", "list", "--format=%H %gs")
}

// testGitCommandsAreUndone also runs under the interop tag, with a current git.
func testGitCommandsAreUndone(t *testing.T, program string, cloneOptions ...string) {
	for _, command := range []string{
		"git pull -q --ff-only",
		"git switch -q other",
		"git switch -qc new other",
		"git switch -q --detach other",
		"git reset -q --hard other",
		"echo more >> a.txt; git commit -qm work a.txt",
		"git mv a.txt b.txt",
		"git stash pop -q",
		"git switch -q other; git branch -qD main",
		"git fetch -q; git switch -q other; git merge origin/main || true",
		"git fetch -q; git switch -q other; git cherry-pick origin/main || true",
		"git fetch -q; git rebase origin/main other || true",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			b := idetest.In(behind(gittest.Folder(t, program), cloneOptions...))
			b.Git("fetch", "-q")
			tree, state := idetest.Tree(t, b.Path), gitState(b.Dir)
			id := b.Apply("shell_exec", "command", command).Card
			treeAfter, head := idetest.Tree(t, b.Path), b.Git("rev-parse", "HEAD")

			undo := b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
			sameTree(b, tree)
			if now := gitState(b.Dir); now != state {
				t.Fatalf("git has\n%s\nwant\n%s", now, state)
			}
			b.Is(b.W.Checkpoints.Undo(b.Ctx, undo.Checkpoint), ide.OK)
			sameTree(b, treeAfter)
			if b.Git("rev-parse", "HEAD") != head {
				t.Error("taking back the undo left HEAD behind")
			}
		})
	}
}

func TestGitCommandsAreUndone(t *testing.T) { testGitCommandsAreUndone(t, "") }

func TestGitCommandsAreUndoneInASparsePartialClone(t *testing.T) {
	testGitCommandsAreUndone(t, "", "--filter=blob:none", "--sparse")
}

func TestUndoOfAPullKeepsLaterEditsAndSaysWhereHEADIs(t *testing.T) {
	b := idetest.In(behind(gittest.Folder(t, "")))
	result := b.Is(b.Apply("shell_exec", "command", "git pull -q --ff-only"), ide.OK, "HEAD moved from main (")
	b.Write("a.txt", lines(20, 1, "pulled", 20, "mine"), "staged.txt", "staged\n")
	b.Git("add", "staged.txt")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.OK, "HEAD moved from main (")
	b.Holds("a.txt", lines(20, 20, "mine"), "new.txt", gone)
	b.Says(b.Git("status", "-sb"), "[behind 1]\n M a.txt\nA  staged.txt\n")
}

func TestOneCommitsFilesAreNeverLeftOnAnother(t *testing.T) {
	for name, c := range map[string]struct {
		command string
		since   func(*idetest.Fixture)
		why     string
	}{
		"a later commit":           {"git pull -q --ff-only", func(b *idetest.Fixture) { b.Commit("mine", "mine.txt", "mine\n") }, "HEAD has since moved to main ("},
		"a later switch":           {"git pull -q --ff-only", func(b *idetest.Fixture) { b.Git("switch", "-qc", "topic") }, "HEAD has since moved to topic ("},
		"the old branch has moved": {"git switch -q other", func(b *idetest.Fixture) { b.Git("branch", "-f", "main", "other") }, "the branch main has moved"},
		"the commit is pruned": {
			"git switch -q other; git reset -q --hard main; git reflog expire --expire=now --all; git gc -q --prune=now; echo more >> a.txt",
			func(b *idetest.Fixture) {}, "no longer has the commit",
		},
		"git is at work": {"git switch -q other", func(b *idetest.Fixture) { b.Write(".git/index.lock", "") }, "index.lock"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := idetest.In(behind(gittest.Folder(t, "")))
			if name == "the commit is pruned" {
				b.Git("switch", "-q", "other")
			}
			id := b.Apply("shell_exec", "command", c.command).Card
			c.since(b)
			tree, state := idetest.Tree(t, b.Path), gitState(b.Dir)
			b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.Error, c.why)
			b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{}), ide.Error, c.why)
			sameTree(b, tree)
			if now := gitState(b.Dir); now != state || b.Show(id).UndoneBy != 0 {
				t.Errorf("the card is used up, or git has\n%s\nwant\n%s", now, state)
			}
		})
	}
}

func TestASwitchThatReachesOutsideTheWorkspaceIsNotHalfUndone(t *testing.T) {
	top := gittest.Folder(t, "").Init("app/a.txt", "a\n", "b.txt", "b\n")
	top.Git("switch", "-qc", "other")
	top.Commit("other", "app/a.txt", "other\n", "b.txt", "other\n")
	top.Git("switch", "-q", "main")
	b := idetest.In(top.Sub("app"))
	b.Is(b.W.Checkpoints.Undo(b.Ctx, b.Apply("git_branch", "name", "other").Card), ide.Error, "b.txt, which is outside the workspace")
	b.Holds("a.txt", "other\n")
}

func TestABrokenIndexDoesNotStandInTheWay(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Write("notes.md", "only copy\n")
	b.Check(os.Truncate(b.Abs(".git/index"), 0))
	undoLast(b, "rm notes.md")
	b.Holds("notes.md", "only copy\n")
}

func TestUndoOnAnotherBranchLeavesTheCardStanding(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(3), "b.txt", "b\n")
	b.Git("switch", "-qc", "feature")
	earlier := b.Apply("file_write", "path", "b.txt", "content", "earlier\n").Card
	id := b.Apply("file_apply_patch", "patch", "*** Begin Patch\n*** Update File: a.txt\n@@\n 1\n-2\n+agent\n 3\n*** Add File: new.txt\n+new\n*** End Patch\n").Card
	b.Commit("work")
	b.Git("switch", "-q", "main")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "another branch", "has not been undone", "card "+earlier.String())
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{}), ide.OK, "already that way")

	// With only a part of it here, that is undone, and the rest still can be.
	b.Write("new.txt", "new\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK, "Already without the card's change: a.txt")
	b.Git("switch", "-q", "feature")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	b.Holds("a.txt", lines(3), "new.txt", gone)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.Error, "already undone")
}

func TestUndoRightAfterARestoreTakesBackTheRestore(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(30))
	id := b.Apply("file_write", "path", "a.txt", "content", lines(30, 2, "one", 28, "two")).Card
	for _, restore := range []struct {
		file string
		hunk int
	}{{"a.txt", 1}, {"", 0}} {
		b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: restore.file, Number: restore.hunk}), ide.OK)
		b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
		b.Holds("a.txt", lines(30, 2, "one", 28, "two"))
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("a.txt", lines(30))
}
