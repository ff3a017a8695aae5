//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"testing"

	"kazma/tui/screentest"
)

func TestOddFoldersAndFilesGetAClearMessage(t *testing.T) {
	t.Parallel()
	app := screentest.Start(t, screentest.Files{"photo.bin": "\x00\x01\x02", "\x1b[2Jtrap\u202e.txt": ""}, screentest.NoGit())
	app.Sees("Not a git repository", "␛[2Jtrap<U+202E>")
	app.Press("f4", "c").Sees("not a git repository")
	app.Press("ctrl+p").Type("photo\n").Sees("binary")
	if err := os.Symlink(app.Home, filepath.Join(app.Dir, "out")); err != nil {
		t.Fatal(err)
	}
	app.Press("f2").ClickOn("  out").Sees("Cannot open out: denied")
	app.Press("f5", "u").Sees("nothing to undo")

	app.Git("init", "-q", "-b", "main")
	app.Sees("Untracked").Press("f4", "L").Sees("There are no commits yet")
}

func TestNoTerminal(t *testing.T) {
	t.Parallel()
	says(t, screentest.New(t, nil).Run("tui").Stderr, "needs a terminal")
}

func TestTheGitPaneRecoversFromAHalfMadeRepository(t *testing.T) {
	t.Parallel()
	app := screentest.Start(t, screentest.Files{"a.txt": ""}, screentest.NoGit()).Sees("Not a git repository")
	app.Write(".git/description", "").Write("b.txt", "").Sees("b.txt")
	app.Write(".git/HEAD", "ref: refs/heads/main\n").Sees("Git failed")
	app.Git("init", "-q")
	app.Sees("Untracked")
}
