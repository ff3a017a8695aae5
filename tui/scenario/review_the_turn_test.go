//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/tui/screentest"
)

func edit(path, old, new string) agenttest.Call {
	return agenttest.Tool("file_apply_patch", "path", path, "old_string", old, "new_string", new)
}

func TestPlanLetItRunReviewCommentAndRewind(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		model := agenttest.Start(t,
			agenttest.Use("file_delete", "path", "cart.go"),
			agenttest.Say("First a rate, then its use."),
			agenttest.Reply{Text: "Add the rate, and use it.", Calls: []agenttest.Call{
				agenttest.Tool("file_write", "path", "tax.go", "content", "package shop\n\nconst tax = 20\n"),
				agenttest.Tool("file_apply_patch", "patch", taxPatch)}},
			agenttest.Use("shell_exec", "command", "echo tax >NEWS"),
			agenttest.Say("Tax is added."),
			agenttest.Reply{Text: "Make it a rate.", Calls: []agenttest.Call{edit("tax.go", "20", "0.2")}},
			agenttest.Say("It is a rate now."),
			agenttest.Say("Starting over."))
		app := screentest.Start(t, screentest.Files{"cart.go": cart}, screentest.Env(model.Env("openai")...), size).Sees("mode ask")
		app.Press("f6", "ctrl+g").Sees("mode plan").Type("add tax\n").Sees("Ctrl+X carries out the plan").FileIs("cart.go", cart)

		// The command is the only decision.
		app.Press("ctrl+x").Sees("mode edits", "1 card waiting").FileIs("cart.go", withBoth)
		app.Press("f5").Sees(ready).Press("a").Sees("Turn 2 changed 3 files, +6 −2")

		app.Press("f10").Sees("Turn 2", "3 files")
		app.Press("/").Type("sum == 0\n").Press("T").FileIs("cart.go", withTax).NotSees("<= 0")
		for text, comment := range map[string]string{"sum + tax": "Round it.", "tax = 20": "A rate, not a sum.", "package shop": "Say what it is for."} {
			app.Press("G", "/").Type(text + "\n").Press("m").Sees("keep as a draft").Type(comment + "\n").NotSees("keep as a draft")
		}
		app.Sees("3 comments").Press("S").Sees("send them in the chat").Press("enter").Sees("Turn 3 changed 1 file")
		says(t, model.Request(5).Prompt(), "cart.go:5", "Round it.", "tax.go:3", "A rate, not a sum.", "Say what it is for.", "sum <= 0")

		app.Press("f10").Sees("Turn 3", "+ const tax = 0.2").NotSees("▼ cart.go").Press("q")

		app.Press("f6", "ctrl+l").Sees("3 files, +5 −1").Type("Carry out\n").Sees("this turn and 1 later one", "NEWS").Press("r")
		app.FileIs("cart.go", cart).NoFile("tax.go").NoFile("NEWS").Sees("Rewound to before turn 2", "› Carry out the plan.", "First a rate").NotSees("It is a rate now")
		app.Press("enter").Sees("Starting over.")
		if body := model.Request(7).Body; strings.Contains(body, "Round it.") || !strings.Contains(body, "First a rate") {
			t.Errorf("after the rewind the model gets %s", model.Request(7).Get("messages"))
		}
	})
}

func TestTheChatFollowsARewindFromAnotherTerminalAndItsUndo(t *testing.T) {
	app := withModel(t, agenttest.Start(t, agenttest.Use("file_apply_patch", "patch", taxPatch), agenttest.Say("Tax is added.")))
	app.Press("ctrl+g", "ctrl+g").Sees("mode edits").Type("add tax\n").Sees("Turn 1 changed", "sum + tax").NotSees("working")
	app.Run("rewind", "1")
	app.NotSees("Tax is added.", "sum + tax")
	app.Run("undo")
	app.Sees("Tax is added.", "sum + tax")
}

func TestAMessageWithdrawsTheCardThatItOvertakes(t *testing.T) {
	model := agenttest.Start(t, agenttest.Use("file_write", "path", "README", "content", "new\n"), agenttest.Say("Left alone."))
	app := withModel(t, model).Type("tidy up\n").Sees("card 1 in the queue")
	app.Type("Stop, do not touch the README\n").Sees("withdraw the card", "Create README").Press("w")
	app.Sees("Left alone.", "No cards waiting", "> Stop, do not touch the README").NoFile("README")
	says(t, model.Request(1).Last().Text, "do not touch the README")
}
