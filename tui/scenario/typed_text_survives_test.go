//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kazma/gitread/waittest"
	"kazma/tui/screentest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTypingOutlivesTheDataFolder(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Type("saved ").Sees("saved one")
	removeData(t, app)
	app.Sees("was removed").Press("ctrl+s").FileIs("docs/notes.txt", "saved one\n").Sees("no checkpoint")
	exitsCleanly(t, app.Type("kept ").Press("ctrl+q", "k"))
	app.Restart().Sees("saved kept one")
}

// A limit on the size of files stops the database as a full disk does, and lets small files through.
func TestSavingGoesOnOnceTheStoreIsFull(t *testing.T) {
	t.Parallel()
	app := screentest.Start(t, screentest.Files{"a.txt": "one\n"}, screentest.Program("/bin/sh"),
		screentest.Args("-c", `ulimit -f 1000; exec "$KAZMA" tui a.txt`), screentest.Env("KAZMA="+screentest.Build(t, "kazma/cmd/kazma")))
	app.Sees("one")
	typed := ""
	for !strings.Contains(app.Screen(), "no checkpoint") {
		if len(typed) > 50 {
			t.Fatalf("the store never filled up\n%s", app.Screen())
		}
		typed += "x"
		app.Type("x").NotSees("Saved").Press("ctrl+s").FileIs("a.txt", typed+"one\n").Sees("Saved")
	}
	exitsCleanly(t, app.Type(" kept ").Press("ctrl+q", "k"))
	app.Restart("-c", `exec "$KAZMA" tui`).Sees(typed+" kept one").Press("ctrl+s").FileIs("a.txt", typed+" kept one\n")
}

func TestQuittingStaysIfTheTextCannotBeKept(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	check(t, os.WriteFile(filepath.Join(app.Home, ".local"), nil, 0o644))
	removeData(t, app)
	app.Sees("was removed").Type("mine ").Press("ctrl+q", "k").Sees("Leaving now would lose text").Press("n").NotSees("Leaving now")
	exitsCleanly(t, app.Press("ctrl+q", "s"))
	app.FileIs("docs/notes.txt", "mine one\n")
}

func TestTheScreenFollowsItsFolder(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Propose(taxPatch)
	app.Sees("1 card waiting").Type("mine ").Sees("mine one")
	for i, name := range []string{"renamed", "project"} {
		to := filepath.Join(filepath.Dir(app.Dir), name)
		check(t, os.Rename(app.Dir, to))
		app.Dir = to
		app.Sees("kazma   "+name, "mine ", "1 card waiting").Type("d").Sees(" " + strings.Repeat("d", i+1) + "one")
	}
	app.Press("ctrl+s").FileIs("docs/notes.txt", "mine ddone\n")
}

func TestTextOfAFileThatChangedKindGetsANameOfItsOwn(t *testing.T) {
	for kind, file := range map[string]string{"folder": "docs/notes.txt/inside", "binary": "docs/notes.txt"} {
		t.Run(kind, func(t *testing.T) {
			app := startShop(t, "docs/notes.txt")
			app.Type("mine ").Sees("mine one")
			check(t, os.Remove(filepath.Join(app.Dir, "docs/notes.txt")))
			app.Write(file, "a\x00b")
			if kind == "folder" {
				exitsCleanly(t, app.Press("ctrl+q", "k"))
				app.Restart("tui").Sees("mine one", "notes.txt.unsaved").Press("ctrl+s")
			} else {
				app.Press("ctrl+s").Sees("save it as").Press("s")
			}
			app.FileIs("docs/notes.txt.unsaved", "mine one\n").FileIs(file, "a\x00b")
		})
	}
}

func TestUnsentMessagesComeBackUntilTheyAreSent(t *testing.T) {
	app := startShop(t).Write("cart.go", withTax)
	app.Git("add", "cart.go")
	app.Sees("Staged").Press("f6").Type("/ide grep price").Press("f4", "c").Type("Add tax").Sees("Add tax")
	exitsCleanly(t, app.Signal(syscall.SIGHUP))
	app.Restart().Sees("Staged", "commit message is back").Press("f6").Sees("/ide grep price").Press("enter").Sees("cart.go:9")
	app.Press("f4", "C").Sees("Commit message", "Add tax").Press("end").Type("\n\nIt is due.").Sees("It is due.")
	exitsCleanly(t, app.Press("ctrl+q"))
	app.Restart().Sees("Staged", "commit message is back").Press("f4", "c").Sees("It is due.").Press("ctrl+s").Sees("Committed")
	says(t, app.Git("log", "-1", "--format=%B"), "Add tax\n\nIt is due.")
	exitsCleanly(t, app.Press("ctrl+q"))
	app.Write("cart.go", withBoth).Git("add", "cart.go")
	app.Restart().Sees("Staged").Press("f6").Type("x").Sees("x").NotSees("grep price").Press("f4", "c").Sees("Say what").NotSees("Add tax")
}

// The stand-in signer reads a line from the terminal that GPG_TTY names, as a pinentry does.
func TestAPassphrasePromptGetsEveryKey(t *testing.T) {
	t.Parallel()
	script := `GPG_TTY=$(tty) exec "$KAZMA" tui`
	app := screentest.New(t, screentest.Files{"a.txt": "one\n"},
		screentest.Program("/bin/sh"), screentest.Args("-c", script), screentest.Env("KAZMA="+screentest.Build(t, "kazma/cmd/kazma")))
	signer := filepath.Join(app.Home, "signer")
	check(t, os.WriteFile(signer, []byte(`#!/bin/sh
cat >/dev/null
echo 'Passphrase?' >"$GPG_TTY"
head -n 1 <"$GPG_TTY" >heard.txt
printf '\n[GNUPG:] SIG_CREATED \n' >&2
echo signature
`), 0o755))
	app.Git("config", "gpg.program", signer)
	app.Git("config", "commit.gpgsign", "true")
	app.Write("a.txt", "two\n").Git("add", "a.txt")
	app.Restart().Sees("Staged").Press("f4", "c").Type("Sign it\n").Sees("Passphrase?")
	app.Type("a banana has an oak hat\n").FileIs("heard.txt", "a banana has an oak hat\n").Sees("Committed")
}

// removeData deletes the data folder. It tries again if the running program adds a file meanwhile.
func removeData(t *testing.T, app *screentest.App) {
	t.Helper()
	waittest.Until(t, "the removal of the data folder", func() bool { return os.RemoveAll(filepath.Join(app.Home, "data")) == nil })
}
