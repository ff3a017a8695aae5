//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/config"
	"kazma/core/connect"
	"kazma/core/ide"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

const sampleNotebook = `{
 "cells": [
  {
   "cell_type": "code",
   "execution_count": null,
   "id": "a1",
   "metadata": {},
   "outputs": [],
   "source": [
    "x = 1\n",
    "x"
   ]
  }
 ],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

// inProcess opens the driver's workspace in the test's own process.
func (d driver) inProcess() *ide.Workspace {
	settings, err := config.Load(config.Host{Env: d.Env, Home: d.Abs("../home"), ConfigHome: d.Abs("../home/.config")})
	d.Check(err)
	service, err := ide.Open(d.T.Context(), ide.Options{Config: settings, Scope: d.Path})
	d.Check(err)
	d.T.Cleanup(func() { d.Check(service.Close()) })
	w, err := service.Workspace(d.T.Context())
	d.Check(err)
	return w
}

// acceptEdited accepts a card with other content for one of its files.
func (d driver) acceptEdited(id ide.ID, name, content string) {
	d.T.Helper()
	d.Check(d.inProcess().Cards.Accept(d.T.Context(), id, ide.Decision{By: "test", Edits: map[string][]byte{name: []byte(content)}}).Err())
}

// history returns the finished cards, latest first.
func (d driver) history() []ide.Card {
	cards, err := d.inProcess().Cards.History(d.T.Context(), 0)
	d.Check(err)
	return cards
}

// presence returns the screen that attends to the workspace. Its Root is empty if there is none.
func (d driver) presence() ide.Presence {
	screens, err := ide.ReadPresences(d.data)
	d.Check(err)
	screen, _ := screens.Covering(d.Path)
	return screen
}

// editHook returns the command that Claude Code would run before it writes a new file.
func (d driver) editHook(name string) *exec.Cmd {
	settings, err := os.ReadFile(d.Abs("../home/.claude/settings.json"))
	d.Check(err)
	cmd := exec.Command("sh", "-c", gjson.GetBytes(settings, "hooks.PreToolUse.0.hooks.0.command").Str)
	input, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s", "cwd": d.Path, "tool_name": "Write",
		"tool_input": map[string]string{"file_path": d.Abs(name), "content": "fresh\n"},
	})
	d.Check(err)
	cmd.Dir, cmd.Env, cmd.Stdin = d.Path, d.Env, bytes.NewReader(input)
	return cmd
}

func (d driver) openScreen() *screentest.App {
	return screentest.Start(d.T, nil, screentest.In(d.Path), screentest.Program(d.program), screentest.Env(d.Env...), screentest.Size(160, 40))
}

func TestConnectShowsTheChangeAndAsks(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("poem.txt", poem))
	for _, answer := range []string{"", "n\n"} {
		refused := d.finish(d.command(answer, "connect", "claude"))
		if refused.code != exitRejected || strings.Contains(d.must("", "connect", "--json").stdout, `"connected":true`) {
			t.Fatalf("%+v", refused)
		}
		containsAll(t, refused.stdout+refused.stderr, "Create "+d.Abs("../home/.claude/settings.json"), `+    "PreToolUse"`, "[y/N]")
	}
	containsAll(t, d.must("y\n", "connect", "claude").stdout, "Claude Code is connected")
	containsAll(t, d.must("", "connect", "claude").stdout, "connected already")
	containsAll(t, d.must("", "connect", "--json").stdout, `{"agent":"claude"`, `"connected":true`)
	containsAll(t, d.must("", "doctor").stdout, "claude is connected")
	containsAll(t, d.must("", "connect", "claude", "--remove", "--yes").stdout, "disconnected")
	if unknown := d.finish(d.command("", "connect", "cursor")); unknown.code != exitUsage {
		t.Fatalf("%+v", unknown)
	}
}

func TestTheHookFailsClosed(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("poem.txt", poem))
	d.must("", "connect", "claude", "--yes")
	staysOut := func() {
		t.Helper()
		if run := d.finish(d.editHook("new.txt")); run != (runResult{}) {
			t.Fatalf("with no screen: %+v", run)
		}
	}
	staysOut()
	screen := d.openScreen().Sees("Connected: claude")

	garbled := d.editHook("new.txt")
	garbled.Stdin = strings.NewReader("{")
	if run := d.finish(garbled); run.code != 2 || !strings.Contains(run.stderr, "The Kazma hook failed") {
		t.Fatalf("%+v", run)
	}

	// An agent that gives up on a hook ends only its shell.
	givenUp := d.background(d.editHook("given-up.txt"))
	screen.Sees("given-up.txt")
	d.Check(givenUp.cmd.Process.Kill())
	screen.Sees("No cards waiting")

	waiting := d.background(d.editHook("new.txt"))
	screen.Sees("hook:claude", "new.txt").Kill()
	containsAll(t, waiting.ends(0), `"deny"`, "has crashed")
	containsAll(t, d.finish(d.editHook("new.txt")).stdout, `"deny"`, "has crashed")
	containsAll(t, d.must("", "doctor").stdout, "Kazma crashed in "+d.Path)
	d.statuses("withdrawn withdrawn")

	screen.Restart().Sees("No cards waiting").Press("ctrl+q").ExitCode()
	staysOut()
	if _, err := os.Stat(config.ScreensFolder(d.data)); err == nil {
		t.Fatal("the hook would go on starting Kazma")
	}
}

// BenchmarkHook times the hook of an edit beside `git status`, in a repository of 200 files.
func BenchmarkHook(b *testing.B) {
	var files []string
	for i := range 200 {
		files = append(files, fmt.Sprintf("dir%d/file%d.txt", i%20, i), poem)
	}
	d := newDriver(gittest.Folder(b, "").Init(files...))
	time.Sleep(1100 * time.Millisecond) // as in bigTree
	d.Git("status")
	d.must("", "connect", "claude", "--yes")
	b.Run("no-screen", func(b *testing.B) {
		var ours, git timings
		for range rounds(b) {
			hook := d.editHook("new.txt")
			ours.time(func() { d.finish(hook) })
			git.time(d.peer("git", "status"))
		}
		report(b, ours, git, "git-status")
	})
	b.Run("card-visible", func(b *testing.B) {
		d := d
		d.T = b
		screen := d.openScreen().Sees("Connected: claude")
		var ours, git timings
		for range rounds(b) {
			hook := d.editHook("new.txt")
			var waiting background
			ours.time(func() {
				waiting = d.background(hook)
				screen.Sees("hook:claude")
			})
			d.finish(d.command("", "cards", "reject", waiting.card().ID.String()))
			waiting.ends(0)
			screen.Sees("No cards waiting")
			time.Sleep(100 * time.Millisecond) // the screen merges events that follow each other closely
			git.time(d.peer("git", "status"))
		}
		report(b, ours, git, "git-status")
	})
}

func TestMCPOffersOnlyTheNamedTools(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("poem.txt", poem))
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`
	answers := d.must(requests, "mcp", "--tools", connect.MCPTools).stdout
	if names := gjson.Get(answers, "..#(id==2).result.tools.#.name").Raw; names != `["codebase_search","request_review"]` {
		t.Fatal(answers)
	}
	containsAll(t, d.finish(d.command("", "mcp", "--tools", "grep")).stderr, `no tool "grep"`)
}
