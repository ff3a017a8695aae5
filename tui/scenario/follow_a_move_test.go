//go:build unix

package scenario

import (
	"testing"
)

func TestATabWithUnsavedEditsFollowsAMoveAcceptedElsewhere(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Type("mine ").Sees("mine one")
	call(t, app, "file_move", map[string]any{"from": "docs/notes.txt", "to": "thé vert.txt"})
	app.Run("cards", "accept", "1")
	app.Sees("thé vert.txt ●").Press("ctrl+s").FileIs("thé vert.txt", "mine one\n").NoFile("docs/notes.txt")
}

func TestATabFollowsAMoveByACommand(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Type("mine ").Sees("mine one")
	call(t, app, "shell_exec", map[string]any{"command": "git mv docs/notes.txt moved.txt"})
	app.Run("cards", "accept", "1")
	app.Sees("moved.txt ●").Press("ctrl+s").FileIs("moved.txt", "mine one\n").NoFile("docs/notes.txt")
}
