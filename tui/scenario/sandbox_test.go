//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/core/ide/idetest"
	"kazma/tui/screentest"
)

// runInSandbox runs a script under `kazma run` from another terminal.
func runInSandbox(t *testing.T, app *screentest.App, name, script string) {
	t.Helper()
	if r := app.Run("run", "--name", name, "--", "sh", "-c", script); r.Code != 0 {
		t.Fatalf("%s: %+v", script, r)
	}
}

func roundTheSum() agenttest.Reply {
	return agenttest.Use("file_apply_patch", "path", "cart.go", "old_string", "sum + tax", "new_string", "round(sum + tax)")
}

var withRounding = strings.Replace(withBoth, "sum + tax", "round(sum + tax)", 1)

func TestTryASandboxCommentOnItAndAcceptOneCard(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		model := agenttest.Start(t, agenttest.Use("file_apply_patch", "patch", taxPatch), agenttest.Say("Done."), roundTheSum(), agenttest.Say("Rounded."))
		app := screentest.Start(t, screentest.Files{"cart.go": cart}, screentest.Env(model.Env("openai")...), size).Sees("Ask scripted")
		app.Press("f6").Type("/mode sandbox\n").Sees("mode sandbox").Type("add the tax\n").Sees("Turn 1 changed", "1 card waiting").FileIs("cart.go", cart)

		app.Press("f5").Sees(ready).Press("$").Sees("Run in the sandbox agent")
		app.Type("echo found$(grep -c tax cart.go)\n").Sees("[sandbox agent]", "found1", "done")

		// The comments go to the sandbox even if the mode has been changed meanwhile.
		app.Press("f6").Type("/mode ask\n").Sees("mode ask")
		app.Press("f10").Sees(ready).NotSees("Approvals").Press("l", "M").Type("Round it.\n").Sees("1 comment")
		app.Press("S").Sees("go on in the sandbox agent").Press("enter").Sees("Turn 2 changed", "mode sandbox", "1 card waiting").FileIs("cart.go", cart)
		says(t, model.Request(2).Prompt(), "Round it.")

		app.Press("f10").Sees("round(sum + tax)", ready).Press("a").FileIs("cart.go", withRounding)
		app.Press("shift+f2").Sees("idle", "open conversation").Press("d").Sees("is in use")
	})
}

func TestCommentsResumeTheConversationOfASandbox(t *testing.T) {
	model := agenttest.Start(t, agenttest.Use("file_apply_patch", "patch", taxPatch), agenttest.Say("Taxed."), roundTheSum(), agenttest.Say("Rounded."))
	app := withModel(t, model)
	app.Run("ask", "--mode", "sandbox", "add the tax")
	app.Run("comments", "add", "cart.go:5", "Round it.")
	app.Sees("1 card waiting").Press("f5").Sees(ready).Press("S").Sees("go on in the sandbox").Press("enter").Sees("Turn 2 changed", "1 card waiting")
	says(t, model.Request(2).Body, "Taxed.", "Round it.")
	app.FileIs("cart.go", cart).Press("f5").Sees("round(sum + tax)", ready).Press("a").FileIs("cart.go", withRounding)
}

func TestTheChatTakesOverTheSandboxOfAProgram(t *testing.T) {
	model := agenttest.Start(t, roundTheSum(), agenttest.Say("Rounded."))
	app := withModel(t, model)
	runInSandbox(t, app, "try", "printf %s '"+withBoth+"' >cart.go")
	app.Run("comments", "add", "cart.go:5", "Round it.")
	app.Sees("1 card waiting").Press("f10").Sees(ready).Press("S").Sees("copy them", "go on in the sandbox try").Press("c").Sees("Turn 1 changed", "1 card waiting")
	app.FileIs("cart.go", cart).Press("f10").Sees("round(sum + tax)", ready).Press("a").FileIs("cart.go", withRounding)
}

func TestACommandThatWaitsComesBeforeTheCardOfItsSandbox(t *testing.T) {
	model := agenttest.Start(t, agenttest.Use("file_apply_patch", "patch", taxPatch), agenttest.Say("Taxed."),
		agenttest.Use("shell_exec", "command", "echo 20 >rate", "needs", "the network"), agenttest.Say("Fetched."))
	app := withModel(t, model)
	app.Press("f6").Type("/mode sandbox\n").Sees("mode sandbox").Type("add the tax\n").Sees("Turn 1 changed", "1 card waiting")
	app.Type("fetch the rate\n").Sees("2 cards waiting").Press("f5").Sees("Needs: the network", ready).Press("a")
	app.Sees("Turn 2 changed", "1 card waiting").FileIs("cart.go", cart).NoFile("rate")
}

func TestACardFollowsAShellInItsSandbox(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		app := screentest.Start(t, screentest.Files{"a.txt": "a\n"}, screentest.Env(env, "SHELL=/bin/sh"), screentest.Size(160, 45)).Sees("No cards waiting")
		runInSandbox(t, app, "try", "echo b >>a.txt")
		app.Sees("sandbox · try").Press("f5").Sees(ready).Press("X").Sees("[sandbox try] shell", "working")
		app.Type("echo new >made.txt\n").Press("f5").Sees("made.txt", "may still change").NoFile("made.txt")

		// The same key goes back to the same shell.
		app.Sees(ready).Press("X").Sees("1 job", "interrupt").Type("exit\n").Sees("shell done").NotSees("working")
		app.Press("f5").Sees(ready).Press("a").FileIs("a.txt", "a\nb\n").FileIs("made.txt", "new\n")
		app.Press("shift+f2").Sees("No sandboxes")
	})
}

func TestListRemoveAndBringBackASandbox(t *testing.T) {
	atBothSizes(t, func(t *testing.T, size screentest.Option) {
		app := screentest.Start(t, screentest.Files{"a.txt": "a\n"}, size).Sees("No cards waiting")
		app.Press("shift+f2").Sees("No sandboxes")
		runInSandbox(t, app, "one", "echo 1 >>a.txt")
		runInSandbox(t, app, "two", "echo 2 >b.txt")
		app.Sees("one  waiting", "two  waiting", "card 2", "KiB")

		app.Press("down", "d").Sees("Remove the sandbox two?").Press("enter").NotSees("Remove the sandbox").Sees("two  waiting")
		app.Press("d").Sees("Remove the sandbox two?").Press("y").Sees("Removed the sandbox two").NotSees("two  waiting")
		app.Press("f7").Sees("proposes again").Press("Q").Sees("Card 3", ready).Press("a").FileIs("b.txt", "2\n")
		app.Press("shift+f2").Sees("one  waiting").Press("enter").Sees("Card 1", ready)
	})
}

func TestACommandTypedForASandboxNeverRunsInTheUsersFiles(t *testing.T) {
	app := startShop(t)
	runInSandbox(t, app, "try", "echo b >b.txt")
	app.Sees("1 card waiting").Press("f5").Sees(ready).Press("$").Sees("Run in the sandbox").Type("echo x >>count; echo runs$(grep -c x count)\n").Sees("runs1", "done")
	app.Press("alt+;").Sees("runs2").NotSees("1 job", "working")
	app.Run("cards", "reject", "1")
	app.Sees("No cards waiting").Press("alt+;").Sees("the sandbox try")
	app.Press("alt+;").Sees("Run a command").NoFile("count")
}
