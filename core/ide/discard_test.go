package ide_test

import (
	"os"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread"
)

func shownDiff(b *idetest.Fixture, path string, staged bool) ide.Diff {
	b.T.Helper()
	diffs, err := b.W.Git.Diff(b.Ctx, gitread.Entry{Path: path}, staged)
	b.Check(err)
	if len(diffs) != 1 {
		b.T.Fatalf("%s has %d differences", path, len(diffs))
	}
	return diffs[0]
}

func TestAFilteredFileNeverCrossesRaw(t *testing.T) {
	gap := strings.Repeat("0\n", 9)
	b := idetest.New(t, ".gitattributes", "*.key filter=crypt\n")
	b.Git("config", "filter.crypt.clean", "tr a-z A-Z")
	b.Git("config", "filter.crypt.smudge", "tr A-Z a-z")
	b.Write("a.key", "one\n"+gap+"two\n")
	b.Git("add", "a.key")
	b.Write("a.key", "secret\n"+gap+"two\n")
	b.Is(b.W.Git.Stage(b.Ctx, shownDiff(b, "a.key", false).Ref(1)), ide.Error, "through a filter", "whole file")
	b.Is(b.W.Git.Discard(b.Ctx, shownDiff(b, "a.key", false).Ref(0)), ide.Error, "through a filter", "git restore")
	b.Apply("git_stage")
	b.Says(b.Git("show", ":a.key"), "SECRET")
}

func TestADiscardedDeletionComesBackAsCheckedOut(t *testing.T) {
	b := idetest.New(t, ".gitattributes", "*.bat eol=crlf\n", "sub/a.bat", "one\r\n")
	b.Check(os.Remove(b.Abs("sub/a.bat")))
	inner := idetest.In(b.Sub("sub"))
	inner.Is(inner.W.Git.Discard(inner.Ctx, shownDiff(inner, "a.bat", false).Ref(0)), ide.OK)
	inner.Holds("a.bat", "one\r\n")
}

func TestAHugeBlobIsNamedAndNeverLoaded(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n").Configure("[limits]\nfile_bytes = 1000\n")
	b.Write("a.txt", strings.Repeat("big\n", 1000))
	b.Apply("git_stage")
	b.Says(shownDiff(b, "a.txt", true).Text(), "file_bytes")
	b.Write("a.txt", "small\n")
	b.Is(b.W.Git.Discard(b.Ctx, shownDiff(b, "a.txt", false).Ref(0)), ide.Error, "git restore")
	b.Is(b.W.Git.TakeBack(b.Ctx, shownDiff(b, "a.txt", false), nil), ide.Error, "too large")
	b.Holds("a.txt", "small\n")
}

func TestAConflictIsStagedOnlyOnceResolved(t *testing.T) {
	b := idetest.New(t, "a.txt", "top\nbase\n")
	b.Write("a.txt", "top\ntheirs\n")
	b.Git("commit", "-qam", "Theirs")
	b.Git("branch", "other")
	b.Git("reset", "-q", "--hard", "HEAD~")
	b.Write("a.txt", "top\nours\n")
	b.Git("commit", "-qam", "Ours")
	b.Is(b.Accept(b.Card("shell_exec", "command", "git merge other")), ide.Error, "CONFLICT")
	b.Is(b.Call("git_stage"), ide.Error, "a.txt:2", "conflict marker")
	b.Write("a.txt", "top\nours\n=======\ntheirs\n>>>>>>> other\n")
	b.Is(b.Call("git_stage"), ide.Error, "a.txt:5", "conflict marker")
	b.Write("a.txt", "top\nboth\n")
	b.Apply("git_stage")
	status(b, "M  a.txt")
}
