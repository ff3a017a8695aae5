package agent_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
)

func shape(events []agent.Event) string {
	var kinds []string
	for _, event := range events {
		kinds = append(kinds, strings.TrimSuffix(string(event.Type)+":"+event.Text, ":"))
	}
	return strings.Join(kinds, " ")
}

func TestResumeInAnotherProcessWithAnotherProvider(t *testing.T) {
	t.Parallel()
	read := reply{Thought: "Let me think.", Calls: calls{{ID: "functions.file_read:0", Name: "file_read", Args: `{"path":"a.txt"}`}}}
	model := agenttest.Start(t, read, read, say("It says alpha."), say("Still alpha."))
	k := newTalk(t, model.Env("openai"))
	first := k.ask("what is in\na.txt?", agent.Finished)

	k.Reopen(model.Env("anthropic")...)
	latest, err := agent.Latest(k.Ctx, k.W)
	k.Check(err)
	k.open(latest)
	step := "thought:Let me think. usage call result "
	equal(t, "history", shape(k.session.History()), "prompt:what is in\na.txt? "+step+step+"text:It says alpha. usage done")
	second := k.ask("and now?", agent.Finished)

	equal(t, "conversation", second.Conversation, first.Conversation)
	equal(t, "tokens add up", second.Usage.Input, first.Usage.Input+len(model.Request(3).Body)/4)
	k.Says(model.Request(3).Body, "It says alpha.", `"renamed_0"`, `"renamed_1"`)
	k.lacks(model.Request(3).Body, "Let me think", "functions.file_read")
	all, err := k.W.Conversations.List(k.Ctx)
	k.Check(err)
	equal(t, "list", fmt.Sprint(len(all), " ", all[0].Title), "1 what is in a.txt?")
	if _, err := agent.Open(k.Ctx, k.Service, 99, agent.Options{}); err == nil || !strings.Contains(err.Error(), "--list") {
		t.Errorf("an unknown conversation gives %v", err)
	}
}

func TestASessionIsBusyUntilDoneAndNoLonger(t *testing.T) {
	t.Parallel()
	k := newTalk(t, agenttest.Start(t, say("one"), say("two")).Env("openai"))
	next := map[agent.Type]agent.Event{}
	k.on = func(event agent.Event) {
		if event.Type == agent.Asked || event.Type == agent.Done {
			next[event.Type] = k.session.Prompt(k.Ctx, agent.Prompt{Text: "second"}, func(agent.Event) {})
		}
	}
	k.ask("first", agent.Finished)
	k.Says(next[agent.Asked].Text, "in the middle of a turn")
	equal(t, "a prompt in answer to Done", next[agent.Done].Stop, agent.Finished)
}

// What is stored while a card waits is what a killed process leaves behind.
func TestResumeAfterACrashAndPartWays(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("file_delete", "path", "a.txt"), say("second process"), say("first process"))
	k := newTalk(t, model.Env("anthropic"))
	other := &talk{Fixture: k.Fixture}
	var resumed agent.Event
	k.deciding(func(card ide.ID) {
		latest, err := agent.Latest(k.Ctx, k.W)
		k.Check(err)
		resumed = other.open(latest).ask("go on", agent.Finished)
		k.Accept(card)
	})
	done := k.ask("delete it", agent.Finished)
	k.Says(model.Request(1).Body, "ended before this call's result was known")
	if done.Conversation == resumed.Conversation {
		t.Fatal("two processes wrote into one conversation")
	}
	k.lacks(shape(k.open(done.Conversation).session.History()), "second process")
	k.Says(shape(k.session.History()), "prompt:delete it", "first process")
}

const summaryRequest = "Summarise this transcript"

func TestOldTurnsAreSummarisedBeforeTheContextFills(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		const window = 12_000
		model := agenttest.Serve(t, func(r request) reply {
			switch {
			case len(r.Body)/4 > window:
				t.Errorf("request %d has %d tokens", r.Number, len(r.Body)/4)
			case strings.Contains(r.Last().Text, summaryRequest):
				return say("THE GIST")
			case r.Last().Role == "user":
				return use("file_read", "path", "big.txt")
			}
			return say("read")
		})
		k := newTalk(t, model.Env(provider), "big.txt", strings.Repeat("some words here\n", 400)).configure(fmt.Sprintf("[model]\ncontext_tokens = %d\n", window))
		var done agent.Event
		for turn := range 10 {
			done = k.ask(fmt.Sprintf("question-%d", turn), agent.Finished)
		}
		k.open(done.Conversation).ask("question-last", agent.Finished)
		last := model.Request(len(model.Requests()) - 1).Body
		k.Says(last, "THE GIST", "question-last")
		k.lacks(last, "question-0")
		k.Says(shape(k.session.History()), "prompt:question-0", "notice:Summarising")
	})
}

func TestAFullContextIsSummarisedOrReported(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r request) reply {
		switch {
		case len(r.Body) > 40_000:
			return reply{Status: 400, Body: `{"error":{"code":"context_length_exceeded","message":"too long"}}`}
		case strings.Contains(r.Last().Text, summaryRequest):
			return say("THE GIST")
		case strings.HasSuffix(r.Last().Text, "read it") && !strings.Contains(r.Body, "THE GIST"):
			return use("file_read", "path", "big.txt")
		}
		return say("ok")
	})
	k := newTalk(t, model.Env("openai"), "big.txt", strings.Repeat("some words here\n", 3000))
	k.ask(strings.Repeat("flood ", 10_000), agent.Failed, "context is full", "model.context_tokens")
	equal(t, "requests for a prompt that cannot fit", len(model.Requests()), 1)
	done := k.ask("read it", agent.Finished)
	k.lacks(model.Request(1).Body, "flood")
	k.Says(model.Request(len(model.Requests())-1).Prompt(), "THE GIST", "read it")
	if done.Usage.Window > 20_000 {
		t.Errorf("the window is still taken for %d tokens", done.Usage.Window)
	}
}

// parrot is an external agent.
type parrot struct{ closed *int }

func (p parrot) Close() error { *p.closed++; return nil }

func (parrot) Turn(_ context.Context, turn *agent.Turn) (agent.Stop, error) {
	if turn.Prompt.Text == "crash" {
		return "", errors.New("it died")
	}
	turn.Memo += turn.Prompt.Text
	turn.Emit(agent.Event{Type: agent.Text, Text: "<" + turn.Memo + ">"})
	return agent.Finished, nil
}

func TestExternalAgentsShareTheSession(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("mine"))
	k := newTalk(t, model.Env("openai"))
	closed := 0
	k.options.Externals = []agent.External{{Name: "parrot", Start: func(context.Context, *ide.Workspace) (agent.Agent, error) { return parrot{&closed}, nil }}}
	k.configure("[models.fast]\nname = \"tiny\"\nbase_url = \"" + model.URL + "/v1\"\n")
	choices, err := k.session.Choices(k.Ctx, true)
	k.Check(err)
	var labels []string
	for _, choice := range choices {
		labels = append(labels, choice.Label)
	}
	equal(t, "choices", strings.Join(labels, " "), "scripted fast parrot scripted-large")
	k.Says(fmt.Sprint(k.session.Use(agent.Choice{Agent: "crow"})), `no agent named "crow"`, "parrot")

	k.Check(k.session.Use(choices[2]))
	done := k.ask("a", agent.Finished)
	k.Check(k.open(done.Conversation).session.Use(choices[2]))
	k.ask("b", agent.Finished)
	equal(t, "the memo outlives the session", k.text(agent.Text), "<ab>")
	k.ask("crash", agent.Failed, "it died")
	equal(t, "closed", closed, 1)

	k.Check(k.session.Use(choices[1]))
	k.ask("and you?", agent.Finished)
	equal(t, "model", model.Request(0).Model, "tiny")
	k.Says(model.Request(0).Body, "ab")
}

func TestSlashCommandsNeedNoModel(t *testing.T) {
	t.Parallel()
	k := newTalk(t, nil, "a.txt", "alpha\nbeta\n", "my dir/b.sh", "#!/bin/sh\necho from script\n")
	k.accepting()
	for _, c := range []struct {
		command, says string
		cards         int
	}{
		{"/ide", "/ide runfile", 0},
		{"/ide ls my dir", "b.sh", 0},
		{"/ide open a.txt:2", "beta", 0},
		{`/ide grep -i ^ALPHA\b *.txt`, "a.txt:1:alpha", 0},
		{"/ide repo", "Status: clean", 0},
		{`/ide edit a.txt beta "two words"`, "a.txt", 1},
		{"/ide edit c.txt\nnew text", "c.txt", 1},
		{"/ide run cat a.txt c.txt | tr a-z A-Z", "TWO WORDS\nNEW TEXT", 1},
		{"/ide runfile my dir/b.sh", "from script", 1},
		{"/ide delete c.txt", "c.txt", 1},
		{"/ide git add -A", "", 1},
		{`/ide git commit -m "Say it's two"`, "", 1},
		{"/ide git log --oneline -1", "Say it's two", 0},
		{"/ide git switch -c topic", "", 1},
	} {
		done := k.ask(c.command, agent.Finished)
		k.Says(k.text(agent.Printed), c.says)
		equal(t, c.command+": cards", len(k.of(agent.Carded)), c.cards)
		equal(t, c.command+": conversation", done.Conversation, 0)
	}
	k.ask("/ide open ../x", agent.Failed, "kazma workspace roots add")
	k.ask("/ide swarm tidy up", agent.Failed, "KAZMA_MODEL")
	k.deciding(func(id ide.ID) { k.W.Cards.Reject(k.Ctx, id, "", "tester", "") })
	k.ask("/ide delete a.txt", agent.Rejected)
	k.Holds("a.txt", "alpha\ntwo words\n")
}

func TestTheModelHearsOfSlashCommands(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("ok"))
	k := newTalk(t, model.Env("openai"))
	k.ask("/ide grep beta", agent.Finished)
	k.ask("/etc/hosts is not a command", agent.Finished)
	k.Says(model.Request(0).Prompt(), "b.txt:1:beta", "/etc/hosts")
}
