//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"kazma/core/agent/agenttest"
)

// peerCommand runs a program of the peers, or of the PATH, in the workspace.
func (d desk) peerCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("env", args...)
	cmd.Dir, cmd.Env = d.Path, d.Env
	return cmd
}

func TestAcpxApprovesAndDeniesAnEdit(t *testing.T) {
	offline(t, func(d desk) {
		model := agenttest.Start(t,
			agenttest.Use("file_read", "path", "poem.txt"), agenttest.Use("file_write", "path", "poem.txt", "content", poemBoth), agenttest.Say("Shouted."),
			agenttest.Use("file_delete", "path", "poem.txt"), agenttest.Say("Left alone."))
		d.Env = append(d.Env, model.Env("openai")...)
		acpx := func(policy string) background {
			return d.background(d.peerCommand("acpx", "--agent", d.program+" acp", policy, "exec", "edit the poem"))
		}
		allIn(t, acpx("--approve-all").ends(0), "file_write poem.txt", "Shouted.")
		allIn(t, model.Request(1).Last().Text, poem)
		d.holds("poem.txt", poemBoth)

		const permissionDenied = 5
		allIn(t, acpx("--deny-all").ends(permissionDenied), "Left alone.")
		allIn(t, model.Request(4).Last().Text, "rejected")
		d.holds("poem.txt", poemBoth)
		d.statuses("applied rejected")
		d.must("", "undo")
		d.holds("poem.txt", poem)
	})
}

func TestTheTypeScriptSDKDrivesMCP(t *testing.T) {
	offline(t, func(d desk) {
		client, err := filepath.Abs("testdata/mcp-client.mjs")
		d.Check(err)
		allIn(t, d.background(d.peerCommand("node", client, d.program, os.Getenv("KAZMA_TEST_PEERS"))).ends(0), "all held")
	})
}
