//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/tui/screentest"
)

// commit makes a commit from another terminal.
func commit(app *screentest.App, message string, files ...string) {
	for ; len(files) > 0; files = files[2:] {
		app.Write(files[0], files[1])
	}
	app.Git("add", "-A")
	app.Git("commit", "-qm", message)
}

func subjects(app *screentest.App) string {
	return strings.ReplaceAll(strings.TrimSpace(app.Git("log", "--format=%s")), "\n", ", ")
}

func historyIs(app *screentest.App, want string) {
	app.Until("the commits "+want, func() bool { return subjects(app) == want })
}

func TestAmendRewordFixUpAndUndo(t *testing.T) {
	app := startShop(t)
	commit(app, "Add tax", "cart.go", withTax)
	commit(app, "Notes", "docs/notes.txt", "two\n")

	app.Write("docs/notes.txt", "three\n").Sees("M docs/notes.txt").Press("f4", "space").Sees("Staged")
	app.Press("A").Sees("› Notes").Type(" on tax\n").Sees("Amended", "No changes")
	app.Press("R").Sees("Words of its subject").Type("add tax\n").Sees("› Add tax").Press("ctrl+j").Sees("Reword message")
	app.Press("end").Type(" to the total\n\nIt is the law.").Press("ctrl+s").Sees("Reworded")
	historyIs(app, "Notes on tax, Add tax to the total, Start")

	app.Write("cart.go", withBoth).Sees("M cart.go").Press("f4", "space").Sees("Staged")
	app.Press("O").Sees("Words of its subject").Type("total\n").Sees("Fix up").Press("y").Sees("now part of that commit", "No changes")
	says(t, app.Git("show", "HEAD~"), "It is the law.", "sum <= 0")
	app.Press("u").Sees("Fix up", "No file changes").Press("y").Sees("Undone", "Staged")
	says(t, app.Git("status", "--short"), "M  cart.go")

	app.Press("U").Sees("Undo the commit").Press("y").Sees("staged again", "M docs/notes.txt")
	app.Press("c").Sees("› Notes on tax").Press("enter").Sees("Committed")
	historyIs(app, "Notes on tax, Add tax to the total, Start")
}

func TestAMessageSurvivesAFailingHookAndAQuit(t *testing.T) {
	app := startShop(t).Write(".git/hooks/pre-commit", "#!/bin/sh\necho 'cart.go:5: no tax allowed'\necho checked\nexit 1\n")
	hook := filepath.Join(app.Dir, ".git/hooks/pre-commit")
	if err := os.Chmod(hook, 0o755); err != nil {
		t.Fatal(err)
	}
	app.Write("cart.go", withTax).Sees("M cart.go").Press("f4", "space").Sees("Staged")
	app.Press("A").Sees("› Start").Type(" with tax\n").Sees("A hook refused", "no tax allowed", "Amend message", "Start with tax")
	app.Press("ctrl+q").ExitCode()

	if err := os.Remove(hook); err != nil {
		t.Fatal(err)
	}
	app.Restart().Sees("Your edit of a commit message is back", "Staged").Press("f4", "A").Sees("› Start with tax").Press("enter").Sees("Amended")
	historyIs(app, "Start with tax")
}

func TestTheAgentDraftsTheCommitMessage(t *testing.T) {
	model := agenttest.Start(t, agenttest.Say("```\nAdd tax\n```"))
	app := withModel(t, model).Write("cart.go", withTax).Sees("M cart.go").Press("f4", "space").Sees("Staged")
	app.Press("i").Sees("› Add tax").Type(" to the total\n").Sees("Committed")
	historyIs(app, "Add tax to the total, Start")
	says(t, model.Request(0).Prompt(), "+\treturn sum + tax", "Start")
}

func TestCherryPickARangeAndRevertFromTheLog(t *testing.T) {
	app := startShop(t)
	app.Git("switch", "-qc", "other")
	commit(app, "Add tax", "cart.go", withTax)
	commit(app, "Allow refunds", "cart.go", withBoth)
	app.Git("switch", "-q", "main")
	app.Press("f4", "L").Sees("Start").Press("tab").Sees("Allow refunds").Press("home", "space", "j", "c").Sees("Add tax, ").Press("y").Sees("Cherry-picked 2 commits")
	app.FileIs("cart.go", withBoth).Press("esc", "ctrl+k").Type("git revert\n").Sees("Words of its subject").Type("refunds\n").Sees("reversed").Press("y").Sees("Reverted")
	app.FileIs("cart.go", withTax).Press("L").Sees(`Revert "Allow`).Press("u").Sees("undo it").Press("y").NotSees(`Revert "Allow`).FileIs("cart.go", withBoth)
}
