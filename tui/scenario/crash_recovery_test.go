//go:build unix

package scenario

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"
)

func TestUnsavedWorkSurvivesKill9(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	db, err := sql.Open("sqlite", filepath.Join(app.Home, "data", "kazma.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	app.Paste("mine ").Sees("mine one")
	app.Until("the draft to be stored", func() bool { return db.QueryRow("SELECT path FROM drafts").Scan(new(string)) == nil })
	app.Kill().Restart("tui").Sees("Recovered unsaved changes", "mine one")
	app.Press("k", "ctrl+s").FileIs("docs/notes.txt", "mine one\n")
}

func TestTypingOnDoesNotDiscardRecoveredWork(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Type("mine ").Sees("mine one").Press("ctrl+q", "k")
	exitsCleanly(t, app)
	app.Restart().Sees("keep them").Type("and ").Press("ctrl+s").FileIs("docs/notes.txt", "and mine one\n")
}
