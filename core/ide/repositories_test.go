package ide_test

import (
	"os"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestStagingTakesBothPathsOfAMoveThatWasAddedWithIntent(t *testing.T) {
	for _, edited := range []bool{false, true} {
		b := idetest.New(t, "old.txt", lines(20))
		if edited {
			b.Write("old.txt", lines(21))
			b.Git("add", "old.txt")
		}
		b.Check(os.Rename(b.Abs("old.txt"), b.Abs("new.txt")))
		b.Git("add", "-N", "new.txt")
		b.Apply("git_stage")
		status(b, "R  old.txt -> new.txt")
	}
}

func TestAFileOutsideASparseCheckoutIsNotTakenForAbsent(t *testing.T) {
	b := idetest.New(t, "in/a", "a\n", "out/my settings", "committed\n")
	b.Git("sparse-checkout", "set", "--cone", "in")
	b.Is(b.Call("file_read", "path", "./out/my settings"), ide.Error, "sparse-checkout add")
	b.Is(b.Call("file_write", "path", "out/my settings", "content", "mine\n"), ide.Error, "sparse-checkout add")
	b.Is(b.Call("file_move", "from", "in/a", "to", "out/my settings"), ide.Error, "sparse-checkout add")
	b.Is(b.Call("file_read", "path", "out/other"), ide.Error, "does not exist")
	b.Is(b.Call("file_write", "path", "out/other", "content", "new\n"), ide.Pending)
}
