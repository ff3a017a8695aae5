//go:build unix

package scenario

import (
	"testing"

	"kazma/tui/screentest"
)

func TestSuspendAndResume(t *testing.T) {
	kazma := screentest.Build(t, "kazma/cmd/kazma")
	app := screentest.Start(t, screentest.Files{"a.txt": "one\n"},
		screentest.Program("/bin/sh"), screentest.Args("-i"), screentest.Env("PS1=shell> ", "KAZMA="+kazma))
	app.Sees("shell>").Type("\"$KAZMA\" tui a.txt\n").Sees("1:1").Type("mine ").Sees("mine one")
	app.Press("ctrl+k").Type("suspend\n").Sees("Stopped", "shell>")
	app.Type("echo two >>a.txt; fg\n").Sees("mine one", "two").Press("ctrl+s")
	app.FileIs("a.txt", "mine one\ntwo\n").Press("ctrl+q").Sees("shell>")
}

func TestSuspendWithNoShellStays(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Press("ctrl+k").Type("suspend\n").Sees("no shell to go back to").Type("x").Sees("xone")
}
