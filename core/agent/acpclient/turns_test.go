//go:build unix

package acpclient_test

import (
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestModeEditsHoldsForAHostedAgent(t *testing.T) {
	says := update(fields{"sessionUpdate": "agent_message_chunk", "content": fields{"type": "text", "text": "Shout both ends."}})
	v := configure(t, open+says+askEdit("poem.txt", poem, both)+byItself("poem.txt", both)+completed()+byItself("unasked.txt", "x\n")+finish).resume(0)
	v.session.Mode().Set(config.ModeEdits)
	done := v.session.Prompt(v.Ctx, agent.Prompt{Text: "go"}, func(agent.Event) {})
	v.Holds("poem.txt", both)
	cards, err := v.W.Cards.Proposals(v.Ctx)
	v.Check(err)
	if card := cards[0]; card.DecidedBy != "mode edits" || card.Intent != "Shout both ends." || done.Change.Files != 2 {
		t.Fatalf("the card is %+v, and the turn changed %s", card, done.Change)
	}
	v.Is(v.W.Turns.Rewind(v.Ctx, done.Turn, ide.OnlyFiles).Result, ide.OK, "Another program may have made the changes to unasked.txt")
	v.Holds("poem.txt", poem, "unasked.txt", idetest.Gone)
}

func TestModePlanHoldsForAHostedAgent(t *testing.T) {
	v := configure(t, open+askEdit("poem.txt", poem, both)+viaKazma("poem.txt", both)+ask(fields{"title": "make", "kind": "execute"})+finish+finish).resume(0)
	v.session.Mode().Set(config.ModePlan)
	v.prompt().ends(agent.Finished)
	v.Holds("poem.txt", poem)
	v.session.Mode().Set(config.ModeAsk)
	v.prompt().ends(agent.Finished)
	received := v.file("../received")
	v.Says(received, "Mode: plan", "in mode plan", "Mode: ask")
	if strings.Count(received, `"optionId":"no"`) != 2 {
		t.Fatalf("the agent received:\n%s", received)
	}
}

func TestAHostedAgentStartsANewSessionAfterARewind(t *testing.T) {
	v := configure(t, open+finish+finish).resume(0)
	v.session.Prompt(v.Ctx, agent.Prompt{Text: "kept prompt"}, func(agent.Event) {})
	dropped := v.session.Prompt(v.Ctx, agent.Prompt{Text: "dropped prompt"}, func(agent.Event) {})
	v.Check(v.session.Close())
	v.Write("../received", "")
	v.resume(v.W.Turns.Rewind(v.Ctx, dropped.Turn, ide.FilesAndConversation).Conversation).prompt().ends(agent.Finished)
	received := v.file("../received")
	v.Says(received, "session/new", "kept prompt", "has rewound")
	if strings.Contains(received, "dropped prompt") || strings.Contains(v.said, "could not resume") {
		t.Fatalf("the agent received:\n%s\nand Kazma said:\n%s", received, v.said)
	}
}

func TestAHostedAgentWorksInASandboxAndAsksForEachCommand(t *testing.T) {
	command := ask(fields{"title": "make", "kind": "execute"})
	v := configure(t, open+askEdit("poem.txt", poem, both)+byItself("poem.txt", both)+completed()+byItself("unasked.txt", "x\n")+command+finish).resume(0)
	v.session.Mode().Set(config.ModeSandbox)
	var asked []string
	done := v.session.Prompt(v.Ctx, agent.Prompt{Text: "go"}, func(event agent.Event) {
		if event.Type == agent.ApprovalRequested && v.Show(event.Card).Status == ide.CardPending {
			asked = append(asked, event.Call.Title)
			v.W.Cards.Reject(v.Ctx, event.Card, "", "tester", "")
		}
	})
	if len(asked) != 1 || asked[0] != "make" {
		t.Fatalf("the user was asked about %q; the turn ended with %+v", asked, done)
	}
	v.Holds("poem.txt", poem, "unasked.txt", idetest.Gone)
	v.Is(v.Accept(done.Card), ide.OK)
	v.Holds("poem.txt", both, "unasked.txt", "x\n")
}
