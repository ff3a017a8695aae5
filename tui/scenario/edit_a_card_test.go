//go:build unix

package scenario

import (
	"strings"
	"testing"
)

func TestEditTheProposedTextBeforeAccepting(t *testing.T) {
	app := shop(t)
	id := app.Propose(taxPatch)
	app.Sees("1 card waiting").Press("f5", "e").Sees("cart.go (card 1)")
	app.Press("end").Type(" * 2").Press("f5").Sees(ready).Press("a").Sees("is open in the editor")
	app.Press("f3", "ctrl+s").Sees("edited by you", "[e] 1", ready)
	app.Press("a").FileIs("cart.go", strings.Replace(withBoth, "+ tax", "+ tax * 2", 1)).Sees("Applied")
	says(t, app.Run("cards", "show", id).Stdout, "The user edited cart.go")
}

func TestAHunkDroppedBeforeAnEditStaysDropped(t *testing.T) {
	app := shop(t)
	app.Propose(taxPatch)
	app.Sees("1 card waiting").Press("f5").Sees(ready).Press("j", "space", "k", "e").Sees("cart.go (card 1)")
	app.Press("end").Type(" * 2").Press("ctrl+s").Sees("[e] 1", "[ ] 2", "apply 1 of 2 hunks", ready)
	app.Press("a").FileIs("cart.go", strings.Replace(withTax, "+ tax", "+ tax * 2", 1)).Sees("Applied 1 of 2 hunks")
}

func TestQuitAsksAboutAnEditedCard(t *testing.T) {
	app := shop(t)
	app.Run("tool", "file_write", `{"path": "new.txt", "content": "theirs\n"}`, "--no-wait")
	app.Press("f5").Sees("theirs").Press("e").Sees("put this on the card").Type("mine ").Press("ctrl+s").Sees("edited by you")
	app.Press("ctrl+q").Sees("Your edit of card 1").Press("y")
	restored(t, app)
}
