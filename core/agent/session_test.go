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
	f := newFixture(t, model.Env("openai"))
	first := f.ask("what is in\na.txt?", agent.Finished)

	f.Reopen(model.Env("anthropic")...)
	latest, err := agent.Latest(f.Ctx, f.W)
	f.Check(err)
	f.open(latest)
	step := "thought:Let me think. usage call result "
	equal(t, "history", shape(f.session.History()), "prompt:what is in\na.txt? "+step+step+"text:It says alpha. usage done")
	second := f.ask("and now?", agent.Finished)

	equal(t, "conversation", second.Conversation, first.Conversation)
	equal(t, "tokens add up", second.Usage.Input, first.Usage.Input+len(model.Request(3).Body)/4)
	f.Says(model.Request(3).Body, "It says alpha.")
	f.lacks(model.Request(3).Body, "Let me think", "functions.file_read")
	all, err := f.W.Conversations.List(f.Ctx)
	f.Check(err)
	equal(t, "list", fmt.Sprint(len(all), " ", all[0].Title), "1 what is in a.txt?")
	if _, err := agent.Open(f.Ctx, f.Service, 99, agent.Options{}); err == nil || !strings.Contains(err.Error(), "--list") {
		t.Errorf("an unknown conversation gives %v", err)
	}
}

func TestASessionIsBusyUntilDoneAndNoLonger(t *testing.T) {
	t.Parallel()
	f := newFixture(t, agenttest.Start(t, say("one"), say("two")).Env("openai"))
	next := map[agent.Type]agent.Event{}
	f.on = func(event agent.Event) {
		if event.Type == agent.Asked || event.Type == agent.Done {
			next[event.Type] = f.session.Prompt(f.Ctx, agent.Prompt{Text: "second"}, func(agent.Event) {})
		}
	}
	f.ask("first", agent.Finished)
	f.Says(next[agent.Asked].Text, "in the middle of a turn")
	equal(t, "a prompt in answer to Done", next[agent.Done].Stop, agent.Finished)
}

// What is stored while a card waits is what a killed process leaves behind.
func TestResumeAfterACrashAndPartWays(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("file_delete", "path", "a.txt"), say("second process"), say("first process"))
	f := newFixture(t, model.Env("anthropic"))
	other := &fixture{Fixture: f.Fixture}
	var resumed agent.Event
	f.deciding(func(card ide.ID) {
		latest, err := agent.Latest(f.Ctx, f.W)
		f.Check(err)
		resumed = other.open(latest).ask("go on", agent.Finished)
		f.Accept(card)
	})
	done := f.ask("delete it", agent.Finished)
	f.Says(model.Request(1).Body, "ended before this call's result was known")
	if done.Conversation == resumed.Conversation {
		t.Fatal("two processes wrote into one conversation")
	}
	f.lacks(shape(f.open(done.Conversation).session.History()), "second process")
	f.Says(shape(f.session.History()), "prompt:delete it", "first process")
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
		f := newFixture(t, model.Env(provider), "big.txt", strings.Repeat("some words here\n", 400)).configure(fmt.Sprintf("[model]\ncontext_tokens = %d\n", window))
		var done agent.Event
		for turn := range 10 {
			done = f.ask(fmt.Sprintf("question-%d", turn), agent.Finished)
		}
		f.open(done.Conversation).ask("question-last", agent.Finished)
		last := model.Request(len(model.Requests()) - 1).Body
		f.Says(last, "THE GIST", "question-last")
		f.lacks(last, "question-0")
		f.Says(shape(f.session.History()), "prompt:question-0", "notice:Summarising")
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
	f := newFixture(t, model.Env("openai"), "big.txt", strings.Repeat("some words here\n", 3000))
	f.ask(strings.Repeat("flood ", 10_000), agent.Failed, "context is full", "model.context_tokens")
	equal(t, "requests for a prompt that cannot fit", len(model.Requests()), 1)
	done := f.ask("read it", agent.Finished)
	f.lacks(model.Request(1).Body, "flood")
	f.Says(model.Request(len(model.Requests())-1).Prompt(), "THE GIST", "read it")
	if done.Usage.Window > 20_000 {
		t.Errorf("the window is still taken for %d tokens", done.Usage.Window)
	}
}

// echoAgent is an external agent that answers with all its prompts so far.
type echoAgent struct{ closed *int }

func (p echoAgent) Close() error { *p.closed++; return nil }

func (echoAgent) Turn(_ context.Context, turn *agent.Turn) (agent.Stop, error) {
	if turn.Prompt.Text == "crash" {
		return "", errors.New("it died")
	}
	turn.ResumeState += turn.Prompt.Text
	turn.Emit(agent.Event{Type: agent.Text, Text: "<" + turn.ResumeState + ">"})
	return agent.Finished, nil
}

func TestExternalAgentsShareTheSession(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("mine"))
	f := newFixture(t, model.Env("openai"))
	closed := 0
	f.options.Externals = []agent.External{{Name: "parrot", Start: func(context.Context, *ide.Workspace) (agent.Agent, error) { return echoAgent{&closed}, nil }}}
	f.configure("[models.fast]\nname = \"tiny\"\nbase_url = \"" + model.URL + "/v1\"\n")
	choices, err := f.session.Choices(f.Ctx, true)
	f.Check(err)
	var labels []string
	for _, choice := range choices {
		labels = append(labels, choice.Label)
	}
	equal(t, "choices", strings.Join(labels, " "), "scripted fast parrot scripted-large")
	f.Says(fmt.Sprint(f.session.Use(agent.Choice{Agent: "crow"})), `no agent named "crow"`, "parrot")

	f.Check(f.session.Use(choices[2]))
	done := f.ask("a", agent.Finished)
	f.Check(f.open(done.Conversation).session.Use(choices[2]))
	f.ask("b", agent.Finished)
	equal(t, "the resume state outlives the session", f.text(agent.Text), "<ab>")
	f.ask("crash", agent.Failed, "it died")
	equal(t, "closed", closed, 1)

	f.Check(f.session.Use(choices[1]))
	f.ask("and you?", agent.Finished)
	equal(t, "model", model.Request(0).Model, "tiny")
	f.Says(model.Request(0).Body, "ab")
}

func TestSlashCommandsNeedNoModel(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil, "a.txt", "alpha\nbeta\n", "my dir/b.sh", "#!/bin/sh\necho from script\n")
	f.accepting()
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
		done := f.ask(c.command, agent.Finished)
		f.Says(f.text(agent.Printed), c.says)
		equal(t, c.command+": cards", len(f.of(agent.ApprovalRequested)), c.cards)
		equal(t, c.command+": conversation", done.Conversation, 0)
	}
	f.ask("/ide open ../x", agent.Failed, "kazma workspace roots add")
	f.ask("/ide swarm tidy up", agent.Failed, "KAZMA_MODEL")
	f.deciding(func(id ide.ID) { f.W.Cards.Reject(f.Ctx, id, "", "tester", "") })
	f.ask("/ide delete a.txt", agent.Rejected)
	f.Holds("a.txt", "alpha\ntwo words\n")
}

func TestTheModelIsToldOfSlashCommands(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, say("ok"))
	f := newFixture(t, model.Env("openai"))
	f.ask("/ide grep beta", agent.Finished)
	f.ask("/etc/hosts is not a command", agent.Finished)
	f.Says(model.Request(0).Prompt(), "b.txt:1:beta", "/etc/hosts")
}
