package agent_test

import (
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func write(path, content string) agenttest.Call {
	return tool("file_write", "path", path, "content", content)
}

func replace(path, old, new string) agenttest.Call {
	return tool("file_apply_patch", "path", path, "old_string", old, "new_string", new)
}

func does(text string, all ...agenttest.Call) reply { return reply{Text: text, Calls: all} }

func (f *fixture) in(mode ide.Mode) *fixture {
	f.session.Mode().Set(mode)
	return f
}

func (f *fixture) rejecting() {
	f.deciding(func(id ide.ID) { f.W.Cards.Reject(f.Ctx, id, "", "tester", "no") })
}

func (f *fixture) proposals() []ide.Card {
	f.T.Helper()
	cards, err := f.W.Cards.Proposals(f.Ctx)
	f.Check(err)
	return cards
}

func TestModeEditsAppliesEditsAndAsksAboutCommands(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, does("Shout the first word.", replace("a.txt", "alpha", "ALPHA")), use("shell_exec", "command", "echo x >c.txt"), use("git_clean"), say("Done."))
	f := newFixture(t, model.Env("openai")).in(config.ModeEdits)
	f.Write("untracked.txt", "mine\n")
	f.rejecting()
	done := f.ask("go", agent.Finished)
	f.Holds("a.txt", "ALPHA\n", "c.txt", idetest.Gone, "untracked.txt", "mine\n")
	equal(t, "cards that asked", len(f.of(agent.ApprovalRequested)), 2)
	equal(t, "the change", done.Change, agent.Change{Files: 1, Added: 1, Removed: 1})
	cards := f.proposals()
	equal(t, "the decider", cards[0].DecidedBy, "mode edits")
	equal(t, "the turn", cards[0].Turn, done.Turn)
	equal(t, "the intent", cards[0].Intent, "Shout the first word.")
	equal(t, "the intent of a call without words", cards[1].Intent, "")
	f.Says(f.Show(cards[0].ID).Text(), "+ALPHA")
	f.Says(model.Request(1).Last().Text, "Applied 1 of 1 hunk")
}

func TestModeEditsStillAsksAboutUnusualChanges(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		call agenttest.Call
		note string
	}{
		"an ignored file":         {write("run.log", "x"), "git ignores it"},
		"in an ignored folder":    {write("out/new/x.txt", "x"), "git ignores it"},
		"a move to ignored":       {tool("file_move", "from", "a.py", "to", "a.log"), "git ignores it"},
		"a secret file":           {write(".npmrc", "x"), "secret file"},
		"a new secret file":       {write("sub/.env", "x"), "secret file"},
		"outside":                 {write("../other/x.txt", "x"), "outside the workspace"},
		"a placeholder":           {write("a.py", "def a(): pass\n# ... rest of the code unchanged ...\n"), "placeholder"},
		"tracked, though matched": {write("kept.log", "x"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := agenttest.Start(t, does("", c.call), say("Done."))
			f := newFixture(t, model.Env("openai"), "a.py", "def a(): pass\ndef b(): pass\ndef c(): pass\n", "kept.log", "kept\n").in(config.ModeEdits)
			f.Write(".gitignore", "*.log\nout/\n", ".npmrc", "a=b\n", "../other/y.txt", "")
			_, err := f.W.Access.AddRoot(f.Ctx, ide.Grant{Path: f.Abs("../other"), Mode: "write"})
			f.Check(err)
			f.rejecting()
			f.ask("go", agent.Finished)
			card := f.Show(f.proposals()[0].ID)
			equal(t, "it asked", card.Status == ide.CardRejected, c.note != "")
			f.Says(card.Text(), c.note)
		})
	}
}

func TestModePlanRefusesEverythingButReads(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t,
		use("shell_exec", "command", "touch c.txt"), say("Done."),
		does("", tool("file_read", "path", "a.txt"), write("a.txt", "x"), write("b.txt", "x"), tool("shell_exec", "command", "touch d.txt"),
			tool("request_path_access", "path", "..", "mode", "read", "reason", "curious")),
		say("1. Do it."))
	f := newFixture(t, model.Env("openai"))
	f.deciding(func(id ide.ID) { f.W.Cards.Accept(f.Ctx, id, ide.Decision{Always: true}) })
	f.ask("first", agent.Finished)
	done := f.in(config.ModePlan).ask("second", agent.Finished)
	equal(t, "a plan", done.IsPlan(), true)
	equal(t, "cards", len(f.proposals()), 1)
	f.Says(model.Request(2).Prompt(), "Mode: plan")
	equal(t, "refusals", strings.Count(model.Request(3).Body, "nothing is changed or run in mode plan"), 4)
	f.Holds("a.txt", "alpha\n", "d.txt", idetest.Gone)
}

func TestAChangeOfModeHoldsInTheMiddleOfATurnAndForWorkers(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, does("", write("a.txt", "1")), does("", write("a.txt", "2")), say("Done."), does("", write("b.txt", "3")), say("Done."))
	f := newFixture(t, model.Env("openai")).configure("[agent]\nmode = 'edits'")
	f.on = func(event agent.Event) {
		if event.Type == agent.Returned {
			f.in(config.ModePlan)
		}
	}
	f.ask("go", agent.Finished)
	f.ask("/ide swarm go", agent.Finished)
	f.Holds("a.txt", "1", "b.txt", "beta\n")
	f.Says(model.Request(4).Last().Text, "mode plan")
}

func TestChatCommandsActLocally(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("One."), say("Two."))
	f := newFixture(t, model.Env("openai"))
	f.ask("remember this", agent.Finished)
	f.ask("/frobnicate now", agent.Failed, "unknown command /frobnicate", "/help")
	f.ask("/mode fast", agent.Failed, "ask, plan, edits or sandbox")
	f.ask("/clear all", agent.Failed, "usage: /clear")
	equal(t, "the mode", f.ask("/mode edits", agent.Finished).Mode, config.ModeEdits)
	f.ask("/help", agent.Finished)
	f.Says(f.text(agent.Printed), "/compact", "/ide grep")
	f.ask("/model scripted-large", agent.Finished)
	f.ask("/clear", agent.Finished)
	f.ask("/etc/hosts is odd", agent.Finished)
	equal(t, "the model", model.Request(1).Model, "scripted-large")
	f.lacks(model.Request(1).Body, "remember this")
}

func TestCompactReplacesTheMessagesOnlyWithAWholeSummary(t *testing.T) {
	t.Parallel()
	cut := reply{Text: "Half a summ", CutOff: true}
	model := agenttest.Start(t, say("Noted."), cut, cut, say("The user likes tabs."), say("Tabs it is."))
	f := newFixture(t, model.Env("openai"))
	f.ask("/compact", agent.Finished)
	f.ask("indent with tabs, always", agent.Finished)
	f.ask("/compact", agent.Failed, "cut off", "they are kept")
	f.ask("/compact", agent.Finished)
	f.Says(model.Request(3).Body, "indent with tabs, always")
	f.ask("go on", agent.Finished)
	f.Says(model.Request(4).Body, "The user likes tabs.")
	f.lacks(model.Request(4).Body, "indent with tabs, always")
}
