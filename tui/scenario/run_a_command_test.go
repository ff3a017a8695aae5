//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"testing"
)

func TestACommandStreamsIsCancelledAndUndone(t *testing.T) {
	app := startShop(t)
	call(t, app, "shell_exec", map[string]any{"command": "echo made > made.txt; echo $((6*7))nd; sleep 100"})
	app.Press("f5").Sees("Runs: sleep 100", ready).Press("a").Sees("42nd", "running")
	app.Press("ctrl+q").Sees("A command is still running").Press("n")
	app.Press("c").Sees("cancelled", "1 made.txt:1 new").Press("j").Sees("+ made")
	app.Press("u").NoFile("made.txt").Sees("No cards waiting")
}

func TestAlwaysAllowUntilRevoked(t *testing.T) {
	app := startShop(t)
	call(t, app, "shell_exec", map[string]any{"command": "ls docs"})
	app.Press("f5").Sees("would always allow: ls", ready).Press("!").Sees("Confinement lifted").Press("A").Sees("notes.txt", "Finished")
	says(t, app.Run("log").Stdout, "confinement lifted")
	says(t, app.Run("tool", "shell_exec", `{"command":"ls docs"}`, "--no-wait").Stdout, "notes.txt")

	command(app, "Show access").Sees("always allowed").Press("d").Sees("will ask again").Press("esc")
	call(t, app, "shell_exec", map[string]any{"command": "ls docs"})
	app.Sees("1 card waiting", ready)
}

func TestACommandThatCannotBeUndoneAsksFirst(t *testing.T) {
	app := startShop(t)
	call(t, app, "shell_exec", map[string]any{"command": "rm docs/notes.txt"})
	if err := os.WriteFile(filepath.Join(app.Home, "data", "spaces", "1", "baselines"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	app.Press("f5").Sees("Undo covers", ready).Press("a").Sees("Run without undo?", "was not started")
	app.Press("n").Sees("1 card waiting", ready).Press("a").Sees("Run without undo?")
	app.Press("y").NoFile("docs/notes.txt").Sees("ran without undo")
}
