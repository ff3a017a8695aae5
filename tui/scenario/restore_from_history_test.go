//go:build unix

package scenario

import (
	"strings"
	"testing"
)

func TestRestoreAHunkAndUndoAnEarlierCard(t *testing.T) {
	app := startShop(t)
	app.Run("cards", "accept", app.Propose("--- a/docs/notes.txt\n+++ b/docs/notes.txt\n@@ -1 +1 @@\n-one\n+two\n"))
	app.Run("cards", "accept", app.Propose(taxPatch))
	app.Press("f7").Sees("Card 2:").Press("tab").Sees("to the files now")
	app.Press("r").FileIs("cart.go", strings.Replace(cart, "== 0", "<= 0", 1)).Sees("Restored")
	app.Press("G", "u").FileIs("docs/notes.txt", "one\n").Sees("undone by")
	app.Press("k", "f").FileIs("cart.go", cart)
}

func TestTheCursorStaysOnItsHunkWhenAnEarlierLineChanges(t *testing.T) {
	app := startShop(t)
	middle := strings.Repeat("-\n", 20)
	app.Write("long.txt", "top\n"+middle+"old\n")
	app.Run("tool", "file_apply_patch", `{"path": "long.txt", "old_string": "old", "new_string": "new"}`, "--no-wait")
	app.Run("cards", "accept", "1")
	app.Press("f7").Sees("Card 1:").Press("tab").Sees("to the files now", "▸ 1 long.txt:22")
	app.Write("long.txt", "mine\n"+middle+"new\n").Sees("▸ 2 long.txt:22").NotSees("just changed")
	app.Press("r").FileIs("long.txt", "mine\n"+middle+"old\n")
}
