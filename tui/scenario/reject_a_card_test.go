//go:build unix

package scenario

import (
	"testing"
)

func TestRejectWithANote(t *testing.T) {
	app := startShop(t)
	id := app.Propose(taxPatch)
	app.Press("f5").Sees(ready).Press("r").Type("tax is a rate\n").Sees("Rejected card 1", "No cards waiting")
	says(t, app.Run("cards", "show", id).Stdout, "tax is a rate")
	says(t, app.Run("log").Stdout, "screen")
	app.FileIs("cart.go", cart)
}
