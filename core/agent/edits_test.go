package agent_test

import (
	"fmt"
	"strconv"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestTheEditsOfOneReplyAreOneCard(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model := agenttest.Start(t, does("Add a helper, and use it:",
			write("new/c.txt", "gamma\n"),
			replace("new/c.txt", "gamma", "GAMMA"),
			tool("file_read", "path", "new/c.txt"),
			tool("file_apply_patch_set", "patches", []any{
				map[string]string{"path": "a.txt", "old_string": "alpha", "new_string": "half done"},
				map[string]string{"path": "b.txt", "old_string": "no such text", "new_string": "x"}}),
			tool("file_move", "from", "b.txt", "to", "d.txt"),
			tool("file_append", "path", "a.txt", "content", "more\n")), say("Done."))
		f := newFixture(t, model.Env(provider))
		f.accepting()
		f.ask("go", agent.Finished)
		f.Holds("new/c.txt", "GAMMA\n", "a.txt", "alpha\nmore\n", "b.txt", idetest.Gone, "d.txt", "beta\n")
		cards := f.proposals()
		equal(t, "cards", len(cards), 1)
		equal(t, "requests for approval", len(f.of(agent.ApprovalRequested)), 1)
		equal(t, "the card", cards[0].Summary+" / "+cards[0].Intent, "Change new/c.txt, a.txt, b.txt → d.txt / Add a helper, and use it")
		results := model.Request(1).Messages[2:]
		for i, want := range []string{"Applied 3 of 3", "Applied 3 of 3", "GAMMA", "Error: patch 2", "Applied 3 of 3", "Applied 3 of 3"} {
			f.Says(results[i].Text, want)
		}
	})
}

func TestEditsDoNotOvertakeACommandOrAFolderThatIsNotThereYet(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, does("",
		write("one/a.txt", "1"), write("one/b.txt", "2"),
		tool("file_move", "from", "one", "to", "two"), write("two/a.txt", "3"),
		tool("shell_exec", "command", "cat two/* >sum.txt"),
		write("two/a.txt", "4")), say("Done."))
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	f.ask("go", agent.Finished)
	f.Holds("sum.txt", "32", "two/a.txt", "4", "one/a.txt", idetest.Gone)
	equal(t, "cards", len(f.proposals()), 4)
}

func TestAStaleWriteFailsAloneAndOnlyOnce(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("file_read", "path", "a.txt"), does("", write("a.txt", "agent\n"), write("b.txt", "BETA\n"), write("c.txt", "[masked:NOPE]")), say("Done."))
	f := newFixture(t, model.Env("openai")).in(config.ModeEdits)
	f.on = func(event agent.Event) {
		if event.Type == agent.Returned && event.Call.Tool == "file_read" {
			f.Write("a.txt", "user\n")
		}
	}
	f.ask("go", agent.Finished)
	f.Holds("a.txt", "user\n", "b.txt", "BETA\n", "c.txt", idetest.Gone)
	f.Says(model.Request(2).Body, "a.txt has changed since you last read", "stands for a secret")
}

func TestAPartlyAcceptedCardNamesOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, does("", replace("a.txt", "alpha", "ALPHA"), replace("b.txt", "beta", "BETA")), say("Done."))
	f := newFixture(t, model.Env("openai"))
	f.deciding(func(id ide.ID) { f.Accept(id, 2) })
	f.ask("go", agent.Finished)
	card := f.proposals()[0]
	equal(t, "the record", fmt.Sprint(card.Summary, " ", card.Taken, card.Hunks, card.Files), "Edit b.txt 1 2 1")
	results := f.of(agent.Returned)
	equal(t, "the dropped edit", results[0].Result.Status, ide.Rejected)
	equal(t, "the taken edit", fmt.Sprint(results[1].Result.Files, results[1].Result.Taken, results[1].Result.Hunks), "[b.txt] 1 2")
	f.Says(model.Request(1).Body, "a.txt did not change", "The user dropped hunk 1")
}

func TestArgumentsInsideAStringAreUnderstood(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, does("", agenttest.Call{Name: "file_apply_patch_set",
		Args: strconv.Quote(`{"patches": "[{\"path\": \"a.txt\", \"old_string\": \"a\", \"new_string\": \"[1]\", \"replace_all\": \"true\"}]"}`)}), say("Done."))
	f := newFixture(t, model.Env("openai")).in(config.ModeEdits)
	f.ask("go", agent.Finished)
	f.Holds("a.txt", "[1]lph[1]\n")
}
