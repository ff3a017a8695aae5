package agent_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/waittest"
)

func TestReadEditAndAnswer(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model := agenttest.Start(t,
			reply{Thought: "I should look.", Text: "Looking. ", Calls: calls{tool("file_read", "path", "a.txt"), tool("file_read", "path", "b.txt")}},
			use("file_apply_patch", "path", "a.txt", "old_string", "alpha", "new_string", "älpha"),
			say("Done: **älpha**."))
		f := newFixture(t, model.Env(provider))
		f.accepting()
		done := f.ask("add dots", agent.Finished)

		f.Holds("a.txt", "älpha\n")
		equal(t, "answer", f.text(agent.Text), "Looking. Done: **älpha**.")
		equal(t, "thought", f.text(agent.Thought), "I should look.")
		equal(t, "title", f.of(agent.Called)[2].Call.Title, "file_apply_patch a.txt")
		equal(t, "source", f.Show(f.of(agent.ApprovalRequested)[0].Card).Source, "agent")
		second := model.Request(1).Messages
		equal(t, "results in order", second[2].Text+second[3].Text, "alpha\nbeta\n")
		equal(t, "tools", len(model.Request(0).Tools), len(ide.Catalog()))
		input := 0
		for _, r := range model.Requests() {
			input += len(r.Body) / 4
		}
		equal(t, "tokens in", done.Usage.Input, input)
	})
}

func TestEnvironmentIsFreshOnEveryTurn(t *testing.T) {
	model := agenttest.Start(t, say("one"), say("two"))
	f := newFixture(t, model.Env("openai"), "AGENTS.md", "\ufeffUse tabs.\r\n", "a.txt", "alpha\n", "my notes.md", "remember\n")
	f.Git("remote", "add", "origin", "https://me:hunter2@example.com/shop.git")
	f.ask("hello", agent.Finished)
	first := model.Request(0)
	f.Says(first.System, "Workspace root: "+f.Path, "example.com/shop.git", runtime.GOOS, "file_apply_patch_set", "request_path_access", "\nUse tabs.")
	f.Says(first.Prompt(), "Status: clean", "outside the workspace: none")
	f.lacks(first.Body, "hunter2")

	f.Git("switch", "-c", "topic")
	f.Write("a.txt", "changed\n", "new.txt", "")
	docs := f.Sub("../docs").Path
	_, err := f.W.Access.AddRoot(f.Ctx, ide.Grant{Path: docs, Mode: "read", Label: "manuals"})
	f.Check(err)
	f.prompt(f.Ctx, agent.Prompt{
		Text:   `see @a.txt, @"my notes.md", @property and me@b.txt`,
		Editor: agent.Editor{Path: "a.txt", Line: 3, Column: 7, Selection: "chosen", SelectionLine: 2},
	}, agent.Finished)
	second := model.Request(1)
	f.Says(second.Prompt(), "Branch: topic", " M a.txt", "?? new.txt", "read "+docs+" (manuals)", "line 3, column 7", "a.txt:2\">\nchosen", "changed\n", "remember\n")
	equal(t, "attachments", strings.Count(second.Prompt(), "<attachment"), 2)
	equal(t, "the cached start of the request", second.System+second.Messages[0].Text, first.System+first.Messages[0].Text)
}

func TestTheModelIsToldWhatTheUserDecided(t *testing.T) {
	t.Parallel()
	middle := strings.Repeat("-\n", 20)
	edit := use("file_write", "path", "a.txt", "content", "ONE\n"+middle+"TWO\n")
	model := agenttest.Start(t, edit, use("file_read", "path", "a.txt"), edit, edit, say("ok"))
	f := newFixture(t, model.Env("openai"), "a.txt", "one\n"+middle+"two\n")
	f.deciding(func(id ide.ID) {
		switch len(f.of(agent.ApprovalRequested)) {
		case 1:
			f.Accept(id, 1)
		case 2:
			f.W.Cards.Reject(f.Ctx, id, "", "tester", "keep it quiet")
		default:
			f.W.Cards.Accept(f.Ctx, id, ide.Decision{Edits: map[string][]byte{"a.txt": []byte("ONE\n" + middle + "mine\n")}})
		}
	})
	f.ask("shout", agent.Finished)
	f.Says(model.Request(1).Last().Text, "1 of 2")
	f.Says(model.Request(3).Last().Text, "rejected", "keep it quiet")
	f.Says(model.Request(4).Last().Text, "mine")
}

func TestDeniedPathIsGrantedAndRetried(t *testing.T) {
	t.Parallel()
	read := use("file_read", "path", "../docs/x.md")
	var outside string
	model := agenttest.Serve(t, func(r request) reply {
		return []reply{read, use("request_path_access", "path", outside, "mode", "read", "reason", "docs"), read, say("ok")}[r.Number]
	})
	f := newFixture(t, model.Env("openai"))
	docs := f.Sub("../docs")
	docs.Write("x.md", "secret sauce")
	outside = docs.Path
	f.accepting()
	f.ask("read it", agent.Finished)
	f.Says(model.Request(1).Last().Text, "request_path_access")
	f.Says(model.Request(3).Last().Text, "secret sauce")
}

func TestSafeCallsRunInParallelAndAfterEarlierEdits(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, reply{Calls: calls{
		tool("meet"), tool("meet"), tool("meet"), tool("file_write", "path", "a.txt", "content", "new"), tool("file_read", "path", "a.txt"),
	}}, say("ok"))
	f := newFixture(t, model.Env("openai"))
	var all sync.WaitGroup
	all.Add(3)
	f.options.Tools = func(context.Context, *ide.Workspace) ([]agent.Tool, error) {
		return []agent.Tool{{Name: "meet", Safe: true, Call: func(context.Context, agent.Invocation) ide.Result {
			all.Done()
			all.Wait()
			return ide.Result{Status: ide.OK, Output: "met"}
		}}}, errors.New("one server is down")
	}
	f.open(0).accepting()
	f.ask("go", agent.Finished)
	equal(t, "the read after the write", model.Request(1).Last().Text, "new")
	equal(t, "notice", f.text(agent.Noticed), "one server is down")
}

func TestBadCallsGoBackAsErrors(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		whole := tool("file_write", "path", "c.txt", "content", "x")
		model := agenttest.Start(t,
			reply{Calls: calls{{Name: "file_write", Args: `{"path": "c.txt", "content": "x`}}},
			reply{Calls: calls{whole}, CutOff: true},
			use("rm_rf"),
			reply{Calls: calls{{Name: "file_list"}}},
			reply{Text: "half an ans", CutOff: true})
		f := newFixture(t, model.Env(provider))
		f.ask("go", agent.CutOff, "length limit")
		f.Says(model.Request(1).Last().Text, "not a valid JSON", `"content": "x`)
		f.Says(model.Request(2).Last().Text, "cut off")
		f.Says(model.Request(3).Last().Text, "unknown tool", "file_read")
		f.Says(model.Request(4).Last().Text, "a.txt")
		equal(t, "cards", len(f.of(agent.ApprovalRequested)), 0)
	})
}

func TestCancelLeavesAConversationThatGoesOn(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		model := agenttest.Start(t,
			reply{Text: "Partly", Hold: make(chan struct{})},
			reply{Calls: calls{tool("file_write", "path", "c.txt", "content", "x"), tool("shell_exec", "command", "rm a.txt")}},
			reply{Status: 429, Header: map[string]string{"Retry-After": "300"}},
			say("Here."))
		f := newFixture(t, model.Env(provider))
		f.cancelOn(agent.Text, "first")
		f.cancelOn(agent.ApprovalRequested, "second")
		equal(t, "cards made", len(f.of(agent.ApprovalRequested)), 1)
		equal(t, "the card", f.Show(f.of(agent.ApprovalRequested)[0].Card).Status, ide.CardWithdrawn)
		f.cancelOn(agent.Retrying, "third")
		f.ask("fourth", agent.Finished)
		f.Says(model.Request(3).Body, "Partly", "cancelled this turn", "withdrawn", "was not run")
		f.Holds("c.txt", idetest.Gone, "a.txt", "alpha\n")
	})
}

func TestCancelEndsARunningCommand(t *testing.T) {
	t.Parallel()
	f := newFixture(t, agenttest.Start(t, use("shell_exec", "command", "sleep 100")).Env("openai"))
	ctx, cancel := context.WithCancel(f.Ctx)
	defer cancel()
	var deciding sync.WaitGroup
	f.deciding(func(id ide.ID) {
		deciding.Go(func() { f.Accept(id) })
		waittest.Until(t, "the command runs", func() bool { return f.Show(id).Status == ide.CardRunning })
		cancel()
	})
	f.prompt(ctx, agent.Prompt{Text: "wait"}, agent.Cancelled)
	deciding.Wait()
	f.Says(f.of(agent.Returned)[0].Result.Error, "cancelled")
}

func TestCommandsDoNotGetAKeyOfAnyName(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("shell_exec", "command", "env"), say("ok"))
	f := newFixture(t, append(model.Env("openai"), "OFFICE_LLM=sesame", "OFFICE=open")).configure("[model]\napi_key_env = 'OFFICE_LLM'\n")
	f.accepting()
	f.ask("look around", agent.Finished)
	equal(t, "key", model.Request(1).Header.Get("Authorization"), "Bearer sesame")
	f.Says(model.Request(1).Last().Text, "OFFICE=open")
	f.lacks(model.Request(1).Body, "sesame")
}

func TestStepLimit(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(request) reply { return use("file_list") })
	f := newFixture(t, model.Env("openai")).configure("[agent]\nsteps = 4\n")
	f.ask("loop", agent.StepLimit, "step limit of 4", "agent.steps")
	equal(t, "requests", len(model.Requests()), 4)
	f.ask("continue", agent.StepLimit)
}

func TestRepeatedFailureStopsTheTurn(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r request) reply {
		return reply{Calls: calls{{ID: "same", Name: "file_read", Args: `{"path":` + strings.Repeat(" ", r.Number) + `"nope"}`}}}
	})
	f := newFixture(t, model.Env("openai"))
	f.ask("loop", agent.Stuck, "file_read", "3 times")
	equal(t, "requests", len(model.Requests()), 3)
	if called := f.of(agent.Called); called[0].Call.ID == called[1].Call.ID {
		t.Error("two calls have one ID")
	}
}

func TestAFailingCheckMayBeRepeatedBetweenEdits(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r request) reply {
		if r.Number == 4 {
			return say("ok")
		}
		return reply{Calls: calls{tool("file_read", "path", "nope"), tool("file_write", "path", "a.txt", "content", fmt.Sprint(r.Number))}}
	})
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	f.ask("try", agent.Finished)
}

func TestNoModelSaysWhatToSet(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	done := f.ask("hello", agent.Failed, "KAZMA_PROVIDER", "KAZMA_MODEL", "KAZMA_BASE_URL", "KAZMA_API_KEY", "config.toml")
	equal(t, "conversation", done.Conversation, 0)
	f.Says(fmt.Sprint(ide.Doctor(f.Ctx, f.Host)), "model warning none is set")
}

func TestAnEditThatIsAppliedAgainAndAgainStopsTheTurn(t *testing.T) {
	t.Parallel()
	edit := use("file_apply_patch", "path", "a.txt", "old_string", "alpha", "new_string", "alpha!")
	model := agenttest.Start(t, edit, use("file_read", "path", "a.txt"), edit, edit, edit)
	f := newFixture(t, model.Env("openai"))
	f.accepting()
	f.ask("go", agent.Stuck, "same edit 3 times")
	f.lacks(model.Request(3).Body, "applied both times")
	f.Says(model.Request(4).Last().Text, "applied both times")
}

func TestAPathWithALineNumberIsNotTakenForANewFile(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, use("file_apply_patch", "path", "a.txt:1", "old_string", "alpha", "new_string", "beta"), say("ok"))
	f := newFixture(t, model.Env("openai"))
	f.ask("go", agent.Finished)
	f.Says(model.Request(1).Last().Text, "without a line number")
	f.lacks(model.Request(1).Last().Text, "file_write")
}
