//go:build unix

package screentest_test

import (
	"testing"

	"kazma/tui/keymap"
	"kazma/tui/screentest"
)

func TestMain(m *testing.M) { screentest.Main(m) }

func start(t *testing.T) *screentest.App {
	return screentest.Start(t, screentest.Files{"dir/a.txt": "a\n"}, screentest.Program(screentest.Build(t, "./testdata/echo")))
}

func TestEveryDefaultKeyArrivesAsSpelled(t *testing.T) {
	keys, err := keymap.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	app := start(t)
	for _, section := range keys.Sections() {
		for _, b := range section.Bindings {
			if len(b.Keys) > 0 && b.Action != keymap.Quit {
				app.Press(b.Keys[0]).Sees("[key " + b.Keys[0] + "]")
				// A function key ends the pause that Press makes after a letter.
				app.Press("shift+f11").Sees("[key shift+f11]")
			}
		}
	}
	if code := app.Press("ctrl+q").ExitCode(); code != 0 {
		t.Errorf("exit status %d", code)
	}
}

func TestMousePasteAndResize(t *testing.T) {
	app := start(t).Sees("size 120x36").CursorAt(2, 1)
	app.ClickOn("[").Sees("mouse left 5,1").NotSees("size")
	app.Drag(1, 1, 7, 3).Sees("mouse left 7,3").Wheel(4, 4, -1).Sees("wheelup 4,4")
	app.Paste("a\nb").Sees(`paste "a\rb"`)
	app.Resize(60, 10).Sees("size 60x10")
	app.Kill().Restart().Sees("size 60x10")
}

func TestWorkspaceIsACleanRepository(t *testing.T) {
	app := start(t)
	app.Write("dir/a.txt", "b\n").FileIs("dir/a.txt", "b\n").NoFile("other")
	if got := app.Git("status", "--short"); got != " M dir/a.txt\n" {
		t.Errorf("status: %q", got)
	}
	if got := app.Propose("7\n"); got != "7" {
		t.Errorf("propose printed %q", got)
	}
}
