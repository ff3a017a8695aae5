//go:build unix

package main

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"kazma/core/agent/agenttest"
	"kazma/gitread/waittest"
)

func TestTurnsAndRewindOnTheCommandLine(t *testing.T) {
	d, model := poemDriver(t, uppercaseEdit(), agenttest.Say("1. Shout."), uppercaseEdit(), agenttest.Say("Loud."), agenttest.Say("Anew."), agenttest.Say("Resumed."))
	containsAll(t, d.must("", "ask", "--mode", "plan", "think").stderr, `--continue --mode edits "Carry out the plan."`)
	d.holds("poem.txt", poem)
	containsAll(t, d.must("", "ask", "--continue", "--mode", "edits", "shout").stderr, "turn 2 changed 1 file, +2 −2", "kazma rewind 2")
	containsAll(t, d.must("", "log").stdout, "mode edits")
	containsAll(t, d.must("", "turns", "--json").stdout,
		`[{"id":"2","conversation":"1","source":"agent","prompt":"shout","files":1,"added":2,"removed":2,`, `{"id":"1",`, `"files":0,"added":0`)

	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"rewind", "9"}, 1, "kazma turns"},
		{[]string{"rewind", "two"}, 1, "kazma turns"},
		{[]string{"rewind"}, 2, "Usage"},
		{[]string{"rewind", "2", "--only", "all"}, 2, "files or conversation"},
		{[]string{"ask", "--mode", "fast", "go"}, 2, "ask, plan, edits or sandbox"},
		{[]string{"swarm", "--mode", "", "go"}, 2, "ask, plan, edits or sandbox"},
	} {
		if run := d.finish(d.command("", c.args...)); run.code != c.code || !strings.Contains(run.stderr, c.says) {
			t.Errorf("%q gives %+v, want status %d and %q", c.args, run, c.code, c.says)
		}
	}
	d.holds("poem.txt", poemBoth)

	containsAll(t, d.must("", "rewind", "2", "--json").stdout, `"status":"ok"`, `"card":"2"`, `"conversation":"2"`, `"original":"1"`)
	d.holds("poem.txt", poem)
	containsAll(t, d.must("", "turns").stdout, "+2 −2, rewound")
	d.must("", "ask", "--continue", "again")
	d.must("", "ask", "--resume", "1", "and here")
	if body := model.Request(4).Body; strings.Contains(body, "Loud.") || !strings.Contains(body, "1. Shout.") {
		t.Errorf("--continue sends %s", model.Request(4).Get("messages"))
	}
	containsAll(t, model.Request(5).Body, "Loud.", "Rewind to before turn 2")
	d.must("", "undo", "2")
	d.holds("poem.txt", poemBoth)
}

func TestASwarmWorksInItsMode(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."))
	d.must("", "swarm", "--mode", "edits", "shout")
	d.holds("poem.txt", poemBoth)
	containsAll(t, d.must("", "turns").stdout, "worker-1")
}

func TestATurnOfAKilledProcessCanBeRewound(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), agenttest.Use("shell_exec", "command", "touch late.txt"))
	cmd := d.command("", "ask", "--mode", "edits", "shout")
	card := d.background(cmd).card().ID.String()
	if run := d.finish(d.command("", "rewind", "1")); run.code != exitFailed || !strings.Contains(run.stderr, "still running") {
		t.Errorf("during the turn: %+v", run)
	}
	d.Check(cmd.Process.Kill())
	if !waittest.Poll(time.Minute, func() bool { return !strings.Contains(d.must("", "turns").stdout, "running") }) {
		t.Fatal("the turn still counts as running")
	}
	containsAll(t, d.must("", "turns").stdout, "1 file, +2 −2")
	d.must("", "rewind", "1")
	d.holds("poem.txt", poem)
	containsAll(t, d.must("", "cards", "show", card).stdout, "withdrawn")
}

func TestACPModesSessionsAndBlobs(t *testing.T) {
	two := agenttest.Reply{Calls: []agenttest.Call{agenttest.Tool("file_write", "path", "a.txt", "content", "a"), agenttest.Tool("file_write", "path", "b.txt", "content", "b")}}
	d, model := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."), two, agenttest.Say("Both."))
	e := d.acp().open()
	e.request("session/set_mode", fields{"sessionId": e.session, "modeId": "fast"})
	e.answer("ask, plan, edits or sandbox")
	e.request("session/set_mode", fields{"sessionId": e.session, "modeId": "edits"})
	e.answer(`"result"`)
	blob := func(name, data string) fields {
		return fields{"type": "resource", "resource": fields{"uri": "file://" + d.Abs(name), "blob": base64.StdEncoding.EncodeToString([]byte(data))}}
	}
	e.prompt("shout", blob("notes.txt", "plain words"), blob("a.bin", "\x00\x01\x02"), blob("a.png", "\x89PNG\r\n\x1a\n\x00"))
	e.answer("end_turn")
	d.holds("poem.txt", poemBoth)
	containsAll(t, model.Request(0).Body, "plain words", "3 bytes of binary data", "image/png")

	e.prompt("/mode ask")
	e.answer("end_turn")
	containsAll(t, e.updates, `"currentModeId":"ask"`)
	e.prompt("two files")
	e.choose(e.expect(permission, `"title":"Create a.txt, b.txt"`), "accept")
	e.answer("end_turn")
	d.holds("b.txt", "b")

	e.request("session/list", fields{"cwd": e.Path})
	e.answer(`"sessionId":"`+e.session+`"`, `"title":"shout`)
	e.request("session/load", fields{"sessionId": e.session, "cwd": e.Path, "mcpServers": []fields{}})
	e.answer(`"currentModeId":"ask"`, `"id":"edits"`)
}
