//go:build unix && interop

package scenario

import (
	"os"
	"testing"
)

func TestThePreCommitFrameworkRunsFromItsVirtualEnvironment(t *testing.T) {
	program := os.Getenv("KAZMA_TEST_PRE_COMMIT")
	if program == "" {
		t.Skip("KAZMA_TEST_PRE_COMMIT names no pre-commit in a virtual environment")
	}
	app := startShop(t)
	commit(app, "Check", ".pre-commit-config.yaml", "repos:\n- repo: local\n  hooks:\n  - {id: tax, name: no tax, entry: tax, language: pygrep, files: go$}\n")
	runAtHome(t, app, program, "install")
	app.Write("cart.go", withTax).Sees("M cart.go").Press("f4", "space").Sees("Staged").Press("c").Type("From the pane\n")
	app.Sees("A hook refused", "hook id: tax", "cart.go:5:")
	app.Write("cart.go", cart+"\n").Git("add", "cart.go")
	app.Press("ctrl+s").Sees("Committed")

	// The unstaged change makes pre-commit write a patch to its cache, which a confined command must be able to do.
	app.Write("cart.go", cart).Git("add", "cart.go")
	app.Write("docs/notes.txt", "unstaged\n")
	call(t, app, "git_commit", map[string]any{"message": "From a card"})
	app.Press("f5").Sees(ready).Press("a")
	historyIs(app, "From a card, From the pane, Check, Start")
	app.FileIs("docs/notes.txt", "unstaged\n")
}
