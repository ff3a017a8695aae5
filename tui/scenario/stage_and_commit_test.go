//go:build unix

package scenario

import (
	"path/filepath"
	"testing"
)

func TestStageAHunkDiscardAnotherCommitAndPush(t *testing.T) {
	app := startShop(t)
	remote := filepath.Join(app.Home, "remote.git")
	app.Git("init", "-q", "--bare", remote)
	app.Git("remote", "add", "origin", remote)
	app.Git("push", "-qu", "origin", "main")

	app.Write("cart.go", withBoth).Sees("M cart.go").Press("f4", "s").Sees("Staged", "Unstaged")
	if staged := app.Git("show", ":cart.go"); staged != withTax {
		t.Fatalf("staged:\n%s", staged)
	}
	app.Press("x", "y").FileIs("cart.go", withTax).Press("u").FileIs("cart.go", withBoth)
	app.Press("c").Type("Add tax\n").Sees("Committed", "↑1")
	app.Press("P", "y").Sees("Pushed main").NotSees("↑1")
	says(t, app.Git("--git-dir", remote, "log", "-1", "main"), "Add tax")

	app.Press("L").Sees("Add tax", "Start", "sum + tax").Press("esc")
	app.Press("b").Type("fix/empty\n").Sees("On branch fix/empty")
	app.Press("enter").Sees("15:1").Press("alt+g").Sees("not committed")
	app.Press("f4", "space", "C").Sees("Commit message").Type("Allow refunds\n\nThey are negative.").Press("ctrl+s").Sees("Committed", "No changes")
	says(t, app.Git("log", "-1"), "They are negative.")
}

func TestStageAndUnstageAFilesOnlyHunk(t *testing.T) {
	app := startShop(t)
	app.Write("cart.go", withTax).Sees("M cart.go", "Unstaged").Press("f4", "s").Sees("Staged").NotSees("Unstaged")
	says(t, app.Git("status", "--short"), "M  cart.go")
	app.Press("s").Sees("Unstaged")
	says(t, app.Git("status", "--short"), " M cart.go")
}
