//go:build unix

package scenario

import (
	"testing"
)

func TestACardKeepsUnsavedEdits(t *testing.T) {
	app := startShop(t, "cart.go")
	app.Type("// Mine.\n").Sees("// Mine.")
	app.Propose(taxPatch)
	app.Press("f5").Sees("Your unsaved edits to cart.go stay", ready).Press("a").FileIs("cart.go", withBoth)
	app.Press("f3").Sees("// Mine.", "sum + tax").Press("ctrl+s").FileIs("cart.go", "// Mine.\n"+withBoth)
}
