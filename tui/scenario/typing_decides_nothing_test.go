//go:build unix

package scenario

import (
	"strings"
	"testing"
)

func TestKeysForTheEditorNeverDecideACard(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Propose(taxPatch)
	app.Sees("1 card waiting").Type("a r u e ").Press("ctrl+s").FileIs("docs/notes.txt", "a r u e one\n")
	app.Until("the bell", func() bool { return strings.Count(app.Output(), "\a") > strings.Count(app.Output(), "\x1b]") })

	app.Press("f5").Sees(ready).Paste("a\nr\n").Press("space").Sees("[ ] 1")
	says(t, app.Run("cards", "--json").Stdout, `"pending"`)
	app.FileIs("cart.go", cart)
}
