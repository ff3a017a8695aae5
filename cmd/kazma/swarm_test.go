//go:build unix

package main

import (
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

func TestSwarmOnATerminal(t *testing.T) {
	t.Parallel()
	model := agenttest.Serve(t, func(r agenttest.Request) agenttest.Reply {
		switch {
		case strings.HasSuffix(r.Prompt(), "dawdle"):
			return agenttest.Reply{Hold: make(chan struct{})}
		case r.Last().Role == "user":
			return agenttest.Use("file_write", "path", "made.txt", "content", "made\n")
		}
		return agenttest.Say("I made it.")
	})
	other := gittest.Folder(t, "").Init("b.txt", "b\n")
	app := screentest.Start(t, screentest.Files{"a.txt": "a\n"}, screentest.Env(model.Env("openai")...),
		screentest.Args("swarm", "--in", ".", "dawdle", "--in", other.Path, "make a file"))
	app.Sees("file_write from worker-2", "Card 1: a accept").Type("status\n").Sees("worker-1: working")
	app.Type("a\n").Sees("worker-2: finished").Type("cancel 1\n")
	app.Sees("worker-1 (cancelled): dawdle", "worker-2 (finished): make a file", "I made it.", "worker-1 did not finish").NoFile("made.txt")
	if code := app.ExitCode(); code != exitFailed {
		t.Errorf("status %d", code)
	}
	containsAll(t, other.Git("status", "--short"), "made.txt")
}
