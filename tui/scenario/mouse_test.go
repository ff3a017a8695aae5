//go:build unix

package scenario

import (
	"testing"
)

func TestOpenAFileAndChooseHunksWithTheMouse(t *testing.T) {
	app := startShop(t)
	app.ClickOn("docs").ClickOn("notes.txt").Sees("one").Type("x").Sees("xone")
	app.Propose(taxPatch)
	app.ClickOn("[x] 2").Sees("[ ] 2", ready).Press("a").FileIs("cart.go", withTax)
}
