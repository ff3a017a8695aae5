//go:build unix && interop

package ide_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread"
)

func TestWithRealGitLFS(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Git("lfs", "install", "--local")
	b.Git("lfs", "track", "*.bin", "*.csv")
	picture, table := "\x00"+strings.Repeat("picture", 1000), lines(40)
	b.Commit("Add large files", "a b.bin", picture, "t.csv", table)
	repo, err := b.W.Git.Repo()
	b.Check(err)
	lists := func(want ...gitread.Entry) {
		t.Helper()
		got, err := repo.CountedStatus(b.Ctx)
		b.Check(err)
		if len(got.Entries) != len(want) || len(want) > 0 && got.Entries[0] != want[0] || got.Filtered {
			t.Fatalf("the status is %+v, want %+v", got, want)
		}
	}
	touch := func(name string, age time.Duration) {
		b.Check(os.Chtimes(b.Abs(name), time.Now().Add(-age), time.Now().Add(-age)))
	}

	touch("a b.bin", time.Hour)
	touch("t.csv", time.Hour)
	lists()
	shows(b, workingTree(b))

	sameSize := strings.Replace(picture, "picture", "PICTURE", 1)
	b.Write("a b.bin", sameSize)
	lists(gitread.Entry{Path: "a b.bin", Unstaged: 'M'})
	_, pointerChange, _ := strings.Cut(b.Git("diff"), "\n-oid")
	b.Says(gitDiff(b, "a b.bin", false).Text(), pointerChange)
	b.Says(fileOf(b, workingTree(b), "a b.bin").Text(), pointerChange)

	discard := b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "a b.bin", false).Ref(0)), ide.OK)
	b.Holds("a b.bin", picture)
	lists()
	b.Is(b.W.Checkpoints.Undo(b.Ctx, discard.Checkpoint), ide.OK)
	b.Holds("a b.bin", sameSize)
	b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), "a b.bin"), ide.OK)
	b.Holds("a b.bin", picture)
	for _, restore := range []func() ide.Result{
		func() ide.Result { return b.W.Git.Discard(b.Ctx, gitDiff(b, "t.csv", false).Ref(0)) },
		func() ide.Result { return act(b, b.W.Reviews.TakeBack, workingTree(b), "t.csv") },
	} {
		b.Check(os.Remove(b.Abs("t.csv")))
		b.Is(restore(), ide.OK)
		b.Holds("t.csv", table)
	}

	edited := lines(40, 2, "two", 39, "last")
	b.Write("t.csv", edited, "a b.bin", sameSize, "new.bin", "\x00new")
	size := "+size 115"
	b.Is(act(b, staging(b), workingTree(b), "t.csv", size), ide.Error, "Git LFS", "whole file")
	b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), "t.csv", size), ide.Error, "Git LFS", "whole file")
	b.Is(act(b, staging(b), workingTree(b), "t.csv"), ide.OK)
	b.Is(b.W.Git.Stage(b.Ctx, gitDiff(b, "a b.bin", false).Ref(1)), ide.OK)
	b.Apply("git_stage", "paths", []string{"new.bin"})
	b.Apply("git_commit", "message", "Change large files")
	for _, name := range []string{"t.csv", "a b.bin", "new.bin"} {
		b.Says(b.Git("show", "HEAD:"+name), b.Git("lfs", "pointer", "--file", name))
	}
	b.Git("lfs", "fsck")
	lists()
	status(b, "")

	b.Check(os.RemoveAll(b.Abs(".git/lfs/objects")))
	b.Write("t.csv", "mine\n")
	b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "t.csv", false).Ref(0)), ide.Error, "git lfs fetch")
	b.Holds("t.csv", "mine\n")
}
