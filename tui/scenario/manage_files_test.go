//go:build unix

package scenario

import (
	"testing"
)

func TestCreateMoveDeleteAndUndoInTheTree(t *testing.T) {
	app := startShop(t)
	app.Press("n").Type("é b.txt\nhello").Press("ctrl+s").FileIs("docs/é b.txt", "hello")
	app.Press("f2", "r", "ctrl+u").Type("old/\n").FileIs("old/é b.txt", "hello").NoFile("docs/é b.txt")
	app.Press("d", "y").NoFile("old/é b.txt")
	app.Press("u").FileIs("old/é b.txt", "hello").Press("u").FileIs("docs/é b.txt", "hello")
}

func TestTheTreeFollowsTheDiskAndFilters(t *testing.T) {
	app := startShop(t)
	app.Write("debug.log", "").Write("deep/er/new.txt", "").Sees("▸ deep", "Untracked").NotSees("debug.log")
	app.Press("i").Sees("debug.log")
	app.Type("/note").Sees("notes.txt").NotSees("cart.go").Press("enter").Sees("one", "cart.go", "1:1")
}
