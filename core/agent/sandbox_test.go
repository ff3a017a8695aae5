//go:build unix

package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func newSandboxed(t *testing.T, env string, files ...string) *scripted {
	s := newScripted(t, files...)
	s.Reopen(env)
	s.configure("[agent]\nmode = 'sandbox'")
	return s
}

func TestATurnInASandboxEndsInOneCardAndTheNextGoesOnThere(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		s := newSandboxed(t, env, "a.txt", tenLines)
		first := s.turn("first", replace("a.txt", "1\n2", "one\n2"), run("head -1 a.txt >out.txt"), tool("git_stage", "paths", []string{"."}), tool("git_commit", "message", "Spell one"))
		if asked := len(s.of(agent.ApprovalRequested)); s.CutsOff() && asked != 0 || !s.CutsOff() && asked != 3 {
			t.Fatalf("the user was asked %d times", asked)
		}
		s.Holds("a.txt", tenLines, "out.txt", idetest.Gone)
		equal(t, "the counts", first.Change, agent.Change{Files: 2, Added: 2, Removed: 1})
		s.Says(s.text(agent.Noticed), fmt.Sprintf("Card %s holds", first.Card))
		s.Says(s.Show(first.Card).Text(), "Commit there: Spell one", "+one")
		s.Says(s.lastRequest(), "Mode: sandbox")

		s.Check(s.session.Close())
		s.Reopen()
		second := s.goOn().turn("second", replace("a.txt", "10", "ten"))
		equal(t, "the card", second.Card, first.Card)
		s.Is(s.Accept(second.Card, 1, 3), ide.OK)
		s.Holds("a.txt", "one"+tenLines[1:], "out.txt", "one\n")

		third := s.turn("third", tool("file_read", "path", "a.txt"))
		equal(t, "the card", third.Card, 0)
		s.Says(s.lastRequest(), "which is now applied", "The user dropped hunk 2")
		s.lacks(s.of(agent.Returned)[0].Result.Output, "ten")
		s.Check(s.session.Close())
		left, err := s.W.Sandboxes.List(s.Ctx)
		s.Check(err)
		equal(t, "the sandboxes", len(left), 0)
	})
}

func TestARewindFindsASandboxsWorkWhereverItIs(t *testing.T) {
	t.Parallel()
	s := newSandboxed(t, "KAZMA_SANDBOX_NAMESPACES=1", "a.txt", tenLines)
	s.turn("first", replace("a.txt", "1\n2", "one\n2"))
	second := s.turn("second", run("echo 2 >two.txt; git config a.b c"))
	third := s.turn("third", write("three.txt", "3\n"), run("git add three.txt && git commit -qm Three"))
	s.rewind(third, ide.OnlyFiles, ide.OK, "three.txt", "HEAD moved")
	s.lacks(s.Show(third.Card).Text(), "three.txt", "Three")
	s.Is(s.Accept(third.Card), ide.OK)

	fourth := s.turn("fourth", write("four.txt", "4\n"))
	s.rewind(second, ide.OnlyFiles, ide.Error, "still in a sandbox")
	s.W.Cards.Reject(s.Ctx, fourth.Card, "", "tester", "")
	equal(t, "a rejected turn's change", s.net(fourth), "")
	s.rewind(second, ide.OnlyFiles, ide.OK, "two.txt")
	s.Holds("a.txt", "one"+tenLines[1:], "two.txt", idetest.Gone)
}

func TestLeavingModeSandboxKeepsItsCard(t *testing.T) {
	t.Parallel()
	s := newSandboxed(t, "KAZMA_SANDBOX_NAMESPACES=1", "a.txt", "a\n")
	first := s.turn("first", write("b.txt", "b\n"))
	s.session.Mode().Set(config.ModePlan)
	s.turn("plan", tool("file_read", "path", "b.txt"))
	equal(t, "a read in mode plan", s.of(agent.Returned)[0].Result.Status, ide.OK)
	s.session.Mode().Set(config.ModeEdits)
	s.turn("second", write("c.txt", "c\n"))
	s.Says(s.text(agent.Noticed), "do not have the earlier work")
	s.Holds("b.txt", idetest.Gone, "c.txt", "c\n")
	s.Is(s.Accept(first.Card), ide.OK, "1 of 1 hunk: b.txt")
}

func TestAConversationJoinsAnotherSandbox(t *testing.T) {
	t.Parallel()
	s := newSandboxed(t, "KAZMA_SANDBOX_NAMESPACES=1", "a.txt", "a\n")
	for _, name := range []string{"first", "second"} {
		box, err := s.W.Sandboxes.Enter(s.Ctx, ide.SandboxOptions{Source: "run:" + name})
		s.Check(err)
		caller := ide.Caller{Source: "agent", Mode: config.ModeSandbox}
		s.Is(box.Workspace.Tools.Call(s.Ctx, caller, "file_write", []byte(`{"path": "`+name+`.txt", "content": "x"}`)), ide.OK)
		box.Close()

		s.session.JoinSandbox(box.ID)
		joined, _ := s.session.Sandbox(s.Ctx)
		equal(t, "the sandbox", joined.Name, name)
		done := s.turn("go on", write(name+"-more.txt", "more\n"))
		equal(t, "the card", done.Card, joined.Card)
		equal(t, "its files", s.Show(done.Card).Files, 2)
	}
}

func TestEachWorkerHasASandboxOfItsOwn(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r request) reply {
		messages := r.Get("messages")
		switch {
		case strings.Contains(messages, "Applied"):
			return say("done")
		case strings.Contains(messages, "the top"):
			return does("", replace("a.txt", "1\n2", "one\n2"))
		}
		return does("", replace("a.txt", "10", "ten"))
	})
	f := newFixture(t, model.Env("openai"), "a.txt", tenLines)
	swarm := agent.NewSwarm(f.Service, agent.Options{Mode: agent.NewModeSetting(config.ModeSandbox)}, func(agent.Event) {})
	_, err := swarm.Start(f.Ctx, agent.Task{Prompt: agent.Prompt{Text: "the top"}}, agent.Task{Prompt: agent.Prompt{Text: "the bottom"}})
	f.Check(err)
	workers, err := swarm.Wait()
	f.Check(err)
	f.Holds("a.txt", tenLines)
	for _, worker := range workers {
		equal(t, "the card's source", f.Show(worker.Card).Source, worker.Name)
		f.Is(f.Accept(worker.Card), ide.OK, "1 of 1 hunk")
	}
	f.Holds("a.txt", "one\n2\n3\n4\n5\n6\n7\n8\n9\nten\n")
}
