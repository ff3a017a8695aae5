//go:build interop

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
)

// peerCommand runs a program of the peers, or of the PATH, in the workspace.
func (d driver) peerCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("env", args...)
	cmd.Dir, cmd.Env = d.Path, d.Env
	return cmd
}

func TestAcpxApprovesAndDeniesAnEdit(t *testing.T) {
	offline(t, func(d driver) {
		model := agenttest.Start(t,
			agenttest.Use("file_read", "path", "poem.txt"), agenttest.Use("file_write", "path", "poem.txt", "content", poemBoth), agenttest.Say("Shouted."),
			agenttest.Use("file_delete", "path", "poem.txt"), agenttest.Say("Left alone."))
		d.Env = append(d.Env, model.Env("openai")...)
		acpx := func(policy string) background {
			return d.background(d.peerCommand("acpx", "--agent", d.program+" acp", policy, "exec", "edit the poem"))
		}
		containsAll(t, acpx("--approve-all").ends(0), "file_write poem.txt", "Shouted.")
		containsAll(t, model.Request(1).Last().Text, poem)
		d.holds("poem.txt", poemBoth)

		const permissionDenied = 5
		containsAll(t, acpx("--deny-all").ends(permissionDenied), "Left alone.")
		containsAll(t, model.Request(4).Last().Text, "rejected")
		d.holds("poem.txt", poemBoth)
		d.statuses("applied rejected")
		d.must("", "undo")
		d.holds("poem.txt", poem)
	})
}

func TestTheTypeScriptSDKDrivesMCP(t *testing.T) {
	offline(t, func(d driver) {
		client, err := filepath.Abs("testdata/mcp-client.mjs")
		d.Check(err)
		containsAll(t, d.background(d.peerCommand("node", client, d.program, os.Getenv("KAZMA_TEST_PEERS"))).ends(0), "all held")
	})
}

// checkMCPSetup sets an agent up as docs/mcp.md says, and checks which tools its model is then offered.
func checkMCPSetup(t *testing.T, name string, setUp func(driver), offered string, withheld ...string) {
	offline(t, func(d driver) {
		s := new(script)
		s.configureAgent(&d, name)
		d.Env = append(d.Env, "PATH="+filepath.Dir(d.program)+":"+strings.TrimSpace(d.finish(d.peerCommand("printenv", "PATH")).stdout))
		setUp(d)
		d.background(d.command("", "ask", "--agent", name, "hello")).ends(0)
		if !strings.Contains(s.laterRequests(), offered) {
			t.Errorf("%s is not among %s", offered, regexp.MustCompile(`"name":"\w+"`).FindAllString(s.laterRequests(), -1))
		}
		for _, tool := range withheld {
			if strings.Contains(s.laterRequests(), `"name":"`+tool+`"`) {
				t.Errorf("%s is still offered", tool)
			}
		}
	})
}

// docsBlock returns the block of docs/mcp.md that holds a text.
func docsBlock(d driver, text string) string {
	page, err := os.ReadFile("../../docs/mcp.md")
	d.Check(err)
	for i, block := range strings.Split(string(page), "```") {
		if _, body, _ := strings.Cut(block, "\n"); i%2 == 1 && strings.Contains(body, text) {
			return body
		}
	}
	d.T.Fatalf("docs/mcp.md has no block with %q", text)
	return ""
}

func TestClaudeConnectsToMCP(t *testing.T) {
	checkMCPSetup(t, "claude", func(d driver) {
		claude := `claude() { "` + os.Getenv("KAZMA_TEST_PEERS") + `"/node_modules/@anthropic-ai/claude-agent-sdk-linux-*/claude "$@"; }; `
		d.background(d.peerCommand("sh", "-c", claude+docsBlock(d, "claude mcp add"))).ends(0)
		d.Write("../home/.claude/settings.json", docsBlock(d, "NotebookEdit"))
	}, "mcp__kazma__file_apply_patch", "Edit", "Write", "NotebookEdit")
}

func TestGeminiConnectsToMCP(t *testing.T) {
	checkMCPSetup(t, "gemini", func(d driver) {
		d.background(d.peerCommand("sh", "-c", docsBlock(d, "gemini mcp add"))).ends(0)
		d.Write("../home/.gemini/policies/kazma.toml", docsBlock(d, "[[rule]]"))
	}, "kazma_file_apply_patch", "write_file", "replace")
}

func TestOpencodeConnectsToMCP(t *testing.T) {
	checkMCPSetup(t, "opencode", func(d driver) {
		d.Write("../home/.config/opencode/opencode.json", docsBlock(d, `"type": "local"`),
			"../home/.config/kazma/config.toml", "[agents.opencode]\nenv = {OPENCODE_PERMISSION = '{}'}")
	}, "kazma_file_apply_patch", "edit", "write")
}

func TestCodexConnectsToMCP(t *testing.T) {
	checkMCPSetup(t, "codex", func(d driver) {
		model, err := os.ReadFile(d.Abs("../home/.codex/config.toml"))
		d.Check(err)
		top, server, _ := strings.Cut(docsBlock(d, "[mcp_servers.kazma]"), "\n\n")
		d.Write("../home/.codex/config.toml", top+"\n"+string(model)+"\n"+server)
	}, "file_apply_patch_set")
}
