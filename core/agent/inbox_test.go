package agent_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
)

// newsReader is an external agent that answers with its news. The prompt "fail" fails,
// and any other prompt but "read" is posted to its inbox.
type newsReader struct{}

func (newsReader) Close() error { return nil }

func (newsReader) Turn(ctx context.Context, turn *agent.Turn) (agent.Stop, error) {
	texts, markDelivered := turn.Inbox.Read(ctx, "")
	turn.Emit(agent.Event{Type: agent.Text, Text: strings.Join(texts, ",")})
	if turn.Prompt.Text == "fail" {
		return agent.Failed, errors.New("the prompt failed")
	}
	if turn.Prompt.Text != "read" {
		turn.Inbox.Post(turn.Prompt.Text)
	}
	markDelivered()
	return agent.Finished, nil
}

func TestEachAgentGetsItsOwnNewsOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	for _, name := range []string{"a", "b"} {
		f.options.Externals = append(f.options.Externals, agent.External{
			Name: name, Start: func(context.Context, *ide.Workspace) (agent.Agent, error) { return newsReader{}, nil },
		})
	}
	var id ide.ID
	for _, step := range []struct {
		agent, prompt, news string
		stop                agent.Stop
	}{
		{"a", "first", "", agent.Finished},
		{"b", "other", "", agent.Finished},
		{"a", "fail", "first", agent.Failed},
		{"a", "second", "first", agent.Finished},
		{"a", "read", "second", agent.Finished},
		{"a", "read", "", agent.Finished},
		{"b", "read", "other", agent.Finished},
	} {
		// Each step loads the conversation from the store.
		f.Check(f.open(id).session.Use(agent.Choice{Agent: step.agent}))
		id = f.ask(step.prompt, step.stop).Conversation
		equal(t, step.agent+" "+step.prompt, f.text(agent.Text), step.news)
	}
}

func TestTheModelIsToldOfACardThatOutlivedItsTurn(t *testing.T) {
	t.Parallel()
	const news = "Card 1 (file_delete a.txt) was still open when its turn ended. It is now rejected"
	model := agenttest.Start(t, use("file_delete", "path", "a.txt"),
		say("still waiting"), reply{Status: http.StatusBadRequest}, say("noted"), say("first process"))
	f := newFixture(t, model.Env("openai"))
	// What is stored while the card waits is what a killed process leaves behind.
	f.deciding(func(card ide.ID) {
		latest, err := agent.Latest(f.Ctx, f.W)
		f.Check(err)
		resumed := (&fixture{Fixture: f.Fixture}).open(latest)
		f.Says(shape(resumed.session.History()), "call card result done")
		id := resumed.ask("is it done?", agent.Finished).Conversation
		f.W.Cards.Reject(f.Ctx, card, "", "tester", "it is needed")
		resumed.open(id).ask("and now?", agent.Failed)
		resumed.open(id).ask("again", agent.Finished)
	})
	f.ask("delete it", agent.Finished)
	f.lacks(model.Request(1).Body, "Card 1")
	f.Says(model.Request(2).Prompt(), news, "it is needed")
	equal(t, "mentions after a failed request", strings.Count(model.Request(3).Body, news), 1)
}

func TestAnOutcomeThatACallReturnedIsNotNews(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("file_delete", "path", "a.txt"), say("deleted"), use("file_delete", "path", "b.txt"), say("ok"))
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	id := f.ask("delete a", agent.Finished).Conversation
	f.cancelOn(agent.ApprovalRequested, "delete b")
	f.open(id).ask("next", agent.Finished)
	f.Says(model.Request(3).Body, "withdrawn")
	f.lacks(model.Request(3).Body, "was still open")
}
