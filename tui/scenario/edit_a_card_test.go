//go:build unix

package scenario

import (
	"strings"
	"syscall"
	"testing"

	"kazma/tui/screentest"
)

func TestEditTheProposedTextBeforeAccepting(t *testing.T) {
	app := startShop(t)
	id := app.Propose(taxPatch)
	app.Sees("1 card waiting").Press("f5", "e").Sees("cart.go (card 1)")
	app.Press("end").Type(" * 2").Sees("tax * 2").NotSees(ready).Press("f5").Sees(ready).Press("a").Sees("is open in the editor")
	app.Press("f3").NotSees(ready).Press("ctrl+s").Sees("edited by you", "[e] 1", ready)
	app.Press("a").FileIs("cart.go", strings.Replace(withBoth, "+ tax", "+ tax * 2", 1)).Sees("Applied")
	says(t, app.Run("cards", "show", id).Stdout, "The user edited cart.go")
}

func TestAHunkDroppedBeforeAnEditStaysDropped(t *testing.T) {
	app := startShop(t)
	app.Propose(taxPatch)
	app.Sees("1 card waiting").Press("f5").Sees(ready).Press("j", "space", "k", "e").Sees("cart.go (card 1)")
	app.Press("end").Type(" * 2").Press("ctrl+s").Sees("[e] 1", "[ ] 2", "apply 1 of 2 hunks", ready)
	app.Press("a").FileIs("cart.go", strings.Replace(withTax, "+ tax", "+ tax * 2", 1)).Sees("Applied 1 of 2 hunks")
}

// typeIntoCard proposes a new file as card 1, and types into its text.
func typeIntoCard(t *testing.T) *screentest.App {
	app := startShop(t)
	app.Run("tool", "file_write", `{"path": "new.txt", "content": "theirs\n"}`, "--no-wait")
	return app.Sees("1 card waiting").Press("f5").Sees("theirs").Press("e").Sees("put this on the card").Type("mine ").Sees("mine theirs")
}

func cardShows(app *screentest.App, text string) *screentest.App {
	return app.Until("the card to show "+text, func() bool { return strings.Contains(app.Run("cards", "show", "1").Stdout, text) })
}

func TestTextTypedIntoACardOutlivesTheScreen(t *testing.T) {
	for name, end := range map[string]func(*screentest.App){
		"saved, then killed": func(app *screentest.App) { app.Press("ctrl+s").Sees("edited by you").Kill() },
		"killed":             func(app *screentest.App) { cardShows(app, "+mine theirs").Kill() },
		"hung up":            func(app *screentest.App) { app.Signal(syscall.SIGHUP).ExitCode() },
		"quit":               func(app *screentest.App) { app.Press("ctrl+q").ExitCode() },
	} {
		t.Run(name, func(t *testing.T) {
			app := typeIntoCard(t)
			end(app)
			app.Restart("tui").Sees("1 card waiting").Press("f5").Sees("mine theirs", "[e] 1", ready)
			app.Press("a").FileIs("new.txt", "mine theirs\n")
		})
	}
}

func TestDiscardedTextLeavesTheCard(t *testing.T) {
	app := cardShows(typeIntoCard(t), "+mine theirs")
	app.Press("ctrl+w").Sees("Drop this text?").Press("d")
	cardShows(app, "+theirs").Press("f5").Sees("[x] 1", ready).Press("a").FileIs("new.txt", "theirs\n")
}

func TestTheScreenFollowsChoicesMadeElsewhere(t *testing.T) {
	app := startShop(t)
	id := app.Propose(taxPatch)
	app.Sees("1 card waiting").Press("f5").Sees(ready).Press("j", "space").Sees("[ ] 2")
	says(t, app.Run("cards", "show", id).Stdout, "is left out")
	app.Run("cards", "reset", id)
	app.Sees("changed in another window", "[x] 2", "apply 2 of 2", ready).Press("a").FileIs("cart.go", withBoth)
}
