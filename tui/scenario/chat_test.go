//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/tui/screentest"
)

// withModel starts the screen on cart.go, with the focus in the chat.
func withModel(t *testing.T, model *agenttest.Server) *screentest.App {
	t.Helper()
	t.Parallel()
	files := screentest.Files{"cart.go": cart, "docs/my notes.txt": "tax is 20%\n"}
	return screentest.Start(t, files, screentest.Args("tui", "cart.go:5"), screentest.Env(model.Env("openai")...)).
		Sees("return sum", "No cards waiting", "Ask scripted").Press("f6")
}

func TestChatToACardAndBack(t *testing.T) {
	model := agenttest.Start(t, agenttest.Use("file_apply_patch", "patch", taxPatch), agenttest.Say("Tax is **added**. You are welcome."))
	app := withModel(t, model)
	app.Type("add tax as in @notes").Press("tab").Sees(`@"docs/my notes.txt"`).Press("ctrl+j").Type("please\n").Sees("card 1 in the queue")
	says(t, model.Request(0).Prompt(), "tax is 20%", "cart.go, with the cursor at line 5", "\nplease")

	app.Type("thanks\n").Sees("withdraw the card").Press("esc").NotSees("withdraw the card").Sees("next step: thanks")
	app.Press("shift+tab", "enter").Sees("[x] 2", ready).Press("j", "space", "a").FileIs("cart.go", withTax)
	app.Sees("Tax is added.", "You are welcome.", "tokens in")
	says(t, model.Request(1).Body, "1 of 2")
	says(t, model.Request(1).Last().Text, "thanks")
	app.Sees("file_apply_patch cart.go card 1 ✓ 1 of 2", "Turn 1 changed 1 file, +1 −1").ClickOn("card 1 ✓").Sees("History")
}

func TestCancelATurnThenQuitAndResume(t *testing.T) {
	edit := agenttest.Use("file_delete", "path", "cart.go")
	model := agenttest.Start(t, agenttest.Reply{Text: "Half a tho", Hold: make(chan struct{})}, edit, edit, agenttest.Say("I remember."))
	app := withModel(t, model)
	app.Type("first wish\n").Sees("Half a tho").Press("esc").Sees("Cancelled.")
	app.Type("second\n").Sees("1 card waiting").Press("esc").Sees("withdrawn", "No cards waiting")
	app.Press("up", "enter").Sees("card 2 in the queue").Press("ctrl+q").Sees("An agent is still at work").Press("y").ExitCode()
	says(t, app.Run("cards", "show", "2").Stdout, "withdrawn")

	app.Restart().Sees("Ask scripted").Press("f6", "ctrl+r").Sees("first wish").Press("enter").Sees("card 2")
	app.Press("ctrl+o").Type("List\n").Sees("scripted-large").Type("large\n").Sees("answers from the next message")
	app.Press("up", "enter").Sees("I remember.").FileIs("cart.go", cart)
	says(t, model.Request(3).Model+model.Request(3).Body, "scripted-large", "first wish")
	says(t, model.Request(3).Prompt(), "second")
}

func TestChatWithNoModel(t *testing.T) {
	app := startShop(t).Press("f6").Sees("Set up a model", "Anthropic")
	app.Type("/ide grep price\n").Sees("cart.go:9:func Add")
	app.Type("/ide delete docs\n").Sees("card 1 in the queue").Press("f5").Sees(ready).Press("a").NoFile("docs/notes.txt")
	app.Press("f6").Type("hello\n").Sees("✗ no model is set", "KAZMA_API_KEY")
	app.Type("/ide open cart.go:9\n").Sees("9:1")
}

func TestSendASelectionToTheSwarm(t *testing.T) {
	model := agenttest.Serve(t, func(r agenttest.Request) agenttest.Reply {
		switch {
		case strings.HasSuffix(r.Prompt(), "dawdle"):
			return agenttest.Use("file_delete", "path", "docs")
		case r.Last().Role == "user":
			return agenttest.Use("file_apply_patch", "patch", taxPatch)
		}
		return agenttest.Say("Taxed it.")
	})
	app := withModel(t, model).Press("f3", "home", "shift+down", "shift+down")
	command(app, "Send to swarm").Sees("It gets your selection").Type("dawdle\n").Sees("◇ worker-1 dawdle", "waiting for card 1")
	says(t, model.Request(0).Prompt(), "cart.go:5", "return sum\n}")
	app.Type("add tax").Press("alt+s").Sees("◇ worker-2 add tax", "waiting for card 2")

	app.Press("alt+w").Type("worker-2\n").Sees("go to its card").Press("o").Sees("[x] 2", ready).Press("a").FileIs("cart.go", withBoth)
	app.Sees("worker-2 finished", "Taxed it.")
	app.Press("f6", "alt+w").Type("worker-1\n").Sees("stop the worker").Press("c").Sees("worker-1 cancelled", "No cards waiting")
	says(t, app.Run("cards", "--all").Stdout, "withdrawn", "worker-2")
}
