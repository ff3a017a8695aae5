//go:build unix

package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"kazma/core/agent"
	"kazma/core/agent/agenttest"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

func askDriver(t *testing.T, env ...string) driver {
	d := newDriver(gittest.Folder(t, "").Init("a.txt", "alpha\n"))
	d.Env = append(d.Env, env...)
	return d
}

func containsAll(t *testing.T, printed string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Fatalf("no %q in\n%s", text, printed)
		}
	}
}

func TestAskStreamsTheAnswerAndContinues(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t,
		agenttest.Reply{Text: "Looking.", Calls: []agenttest.Call{agenttest.Tool("file_read", "path", "a.txt")}},
		agenttest.Say("It is 👩‍👩‍👧 12345 1️⃣\r\n\x1b[2J"), agenttest.Say("Again."), agenttest.Say("Fresh."))
	d := askDriver(t, model.Env("anthropic")...)
	run := d.must("piped\r\nlog", "ask", "what", "is it?")
	if want := "Looking.\n\nIt is 👩‍👩‍👧 12345 1️⃣\n␛[2J\n"; run.stdout != want {
		t.Errorf("stdout is %q, want %q", run.stdout, want)
	}
	containsAll(t, run.stderr, "file_read a.txt", "tokens in")
	containsAll(t, model.Request(0).Prompt(), "piped\r\nlog", "what is it?")

	var kinds []string
	var last agent.Event
	for line := range strings.Lines(d.must("", "ask", "--json", "--continue", "more").stdout) {
		d.Check(json.Unmarshal([]byte(line), &last))
		kinds = append(kinds, string(last.Type))
	}
	if got := strings.Join(kinds, " "); got != "prompt text usage done" || last.Stop != agent.Finished || last.Conversation != 1 {
		t.Errorf("events: %s, ending in %+v", got, last)
	}
	containsAll(t, model.Request(2).Body, "Looking.")

	d.must("only piped", "ask")
	if r := model.Request(3); len(r.Messages) != 1 || !strings.HasSuffix(r.Prompt(), "only piped") {
		t.Errorf("a new conversation sent %+v", r.Messages)
	}
	containsAll(t, d.must("", "ask", "--list").stdout, "what is it?", "only piped")
	containsAll(t, d.must("", "ask", "--models").stdout, "scripted-large")
}

func TestAskWithoutAModel(t *testing.T) {
	t.Parallel()
	d := askDriver(t)
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"ask", "hello"}, 1, "KAZMA_MODEL"},
		{[]string{"swarm", "hello"}, 1, "KAZMA_MODEL"},
		{[]string{"ask"}, 2, "no prompt"},
		{[]string{"ask", "--agent", "nobody", "hello"}, 1, "nobody"},
		{[]string{"ask", "--resume", "7", "hello"}, 1, "--list"},
		{[]string{"swarm", "--in", "a", "--in", "b", "hello"}, 2, "once for each"},
		{[]string{"ask", "/ide open a.txt"}, 0, "alpha\n"},
		{[]string{"ask", "/ide", "grep", "alp|no such"}, 0, "a.txt:1:alpha"},
		{[]string{"-C", ".", "ask", "/ide", "grep", "-i", "ALPHA", "--json"}, 0, `"text":"a.txt:1:alpha`},
		{[]string{"ask", "--json", "/ide", "git", "status", "--short", "--branch"}, 0, `"text":"## main`},
		{[]string{"ask", "what", "is", "/ide", "--json", "for"}, 1, `"text":"what is /ide for"`},
		{[]string{"ask", "/ide open gone"}, 1, "gone"},
	} {
		if run := d.finish(d.command("", c.args...)); run.code != c.code || !strings.Contains(run.stdout+run.stderr, c.says) {
			t.Errorf("%q gives %+v, want status %d and %q", c.args, run, c.code, c.says)
		}
	}
}

func TestAskWaitsInTheQueueWithoutATerminal(t *testing.T) {
	t.Parallel()
	d := askDriver(t)
	id, cmd, _ := d.startProposer("new\n", "ask", "/ide edit a.txt")
	d.must("", "cards", "accept", id)
	d.Check(cmd.Wait())
	containsAll(t, d.must("", "ask", "/ide open a.txt").stdout, "new\n")

	id, cmd, stdout := d.startProposer("", "ask", "/ide delete a.txt")
	d.must("", "cards", "reject", id, "--reason", "keep it")
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitRejected || !strings.Contains(stdout.String(), "keep it") {
		t.Errorf("status %d and %q", cmd.ProcessState.ExitCode(), stdout)
	}

	_, cmd, _ = d.startProposer("", "ask", "/ide delete a.txt")
	d.Check(cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != exitFailed || len(d.cards()) > 0 {
		t.Errorf("after Ctrl+C: status %d and cards %v", cmd.ProcessState.ExitCode(), d.cards())
	}
}

func TestAskDecidesCardsOnATerminal(t *testing.T) {
	t.Parallel()
	middle := strings.Repeat("-\n", 8)
	typed := make(chan struct{})
	model := agenttest.Start(t,
		agenttest.Reply{Status: 429, Header: map[string]string{"Retry-After": "1"}},
		agenttest.Reply{Text: "Editing now.", Hold: typed, Calls: []agenttest.Call{agenttest.Tool("file_write", "path", "a.txt", "content", "ONE\n"+middle+"TWO\n")}},
		agenttest.Use("shell_exec", "command", "echo hi"), agenttest.Use("file_delete", "path", "a.txt"), agenttest.Say("All done."))
	app := screentest.Start(t, screentest.Files{"a.txt": "one\n" + middle + "two\n"}, screentest.Env(model.Env("openai")...), screentest.Args("ask", "shout"))
	app.Until("a countdown", func() bool { return strings.Contains(app.Output(), "retry 1 of 5 in 1 s") })
	app.Sees("Editing now.").Type("yes\n").Sees("now.yes")
	close(typed)
	app.Sees("+TWO", "Card 1: a accept").Type("9\n").Sees("hunk 9").Until("the question again", func() bool { return strings.HasSuffix(strings.TrimSpace(app.Screen()), "reject >") })
	app.Type("2\n").Sees("Card 2: a accept, always").FileIs("a.txt", "one\n"+middle+"TWO\n")
	app.Type("r not now\n").Sees("Card 3: a accept")
	app.Run("cards", "accept", "3")
	if code := app.Sees("All done.").ExitCode(); code != 0 {
		t.Errorf("status %d", code)
	}
	containsAll(t, model.Request(3).Last().Text, "not now")
}

func TestAskShowsACardAgainThatChanged(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, agenttest.Use("file_write", "path", "a.txt", "content", "new\n"), agenttest.Say("All done."))
	app := screentest.Start(t, screentest.Files{"a.txt": "old\n"}, screentest.Env(model.Env("openai")...), screentest.Args("ask", "renew"))
	app.Sees("revision 1", "Card 1: a accept").Run("cards", "reset", "1")
	app.Type("a\n").Sees("changed since it was shown", "pending, revision 2").FileIs("a.txt", "old\n")
	app.Until("the question again", func() bool { return strings.HasSuffix(strings.TrimSpace(app.Screen()), "reject >") })
	app.Type("a\n").Sees("All done.").FileIs("a.txt", "new\n")
}
