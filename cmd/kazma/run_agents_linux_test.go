//go:build interop

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
	"kazma/core/config"
	"kazma/tui/screentest"
)

// runAgentInSandbox runs an agent under `kazma run`, beside a screen. It is connected too, so its hooks must
// stand aside. Write is the call that makes new.txt, and run the one that runs a command.
func runAgentInSandbox(d driver, t *testing.T, argv []string, write agenttest.Call, run func(command string) agenttest.Call) {
	s := newStory(t, d, connectedAgent{name: argv[0]})
	cmd := s.command("", append(append([]string{"run", "--"}, argv...), mainPrompt)...)
	s.agent = s.background(cmd)
	s.waiting = s.model.next(s.requests)

	s.says("", write)
	s.hears()
	s.screen.Sees("sandbox · "+argv[0], "working", "1 card waiting")
	s.says("", run("echo more >>poem.txt; echo seen-$(cat new.txt)"))
	s.hears("seen-fresh")
	s.finishes()

	cards := s.cards("--all")
	if status := s.Git("status", "--porcelain"); status != "" || len(cards) != 1 {
		t.Fatalf("the user's tree has\n%s\nand the cards are %+v", status, cards)
	}
	s.must("", "cards", "accept", cards[0].ID.String())
	s.holds("new.txt", "fresh\n")
	s.holds("poem.txt", poem+"more\n")
}

func TestClaudeUnderRun(t *testing.T) {
	offline(t, func(d driver) {
		runAgentInSandbox(d, t, []string{"claude", "--permission-mode", "acceptEdits", "--allowedTools", "Bash", "-p"},
			agenttest.Tool("Write", "file_path", d.Abs("new.txt"), "content", "fresh\n"),
			func(command string) agenttest.Call { return agenttest.Tool("Bash", "command", command) })
	})
}

func TestCodexUnderRun(t *testing.T) {
	offline(t, func(d driver) {
		runAgentInSandbox(d, t, []string{"codex", "exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", "--model", "gpt-5.5"},
			agenttest.Call{Name: "apply_patch", Args: envelope("*** Add File: " + d.Abs("new.txt") + "\n+fresh\n")},
			func(command string) agenttest.Call { return agenttest.Tool("exec_command", "cmd", command) })
	})
}

// Codex's interface hands its work to a daemon if one is running. One that was started outside a sandbox sees the user's files.
func TestCodexUnderRunLeavesItsDaemonAlone(t *testing.T) {
	offline(t, func(d driver) {
		model := newPuppet(t)
		pointAtModel(&d, "codex", model.serve("codex"))
		const settings = "../home/.codex/config.toml"
		provider, err := os.ReadFile(d.Abs(settings))
		d.Check(err)
		d.Write(settings, fmt.Sprintf("check_for_update_on_startup = false\n%s\n[projects.%q]\ntrust_level = 'trusted'\n", provider, d.Path))
		startCodexDaemon(d)

		terminal := screentest.Start(t, nil, screentest.In(d.Path), screentest.Program(d.program), screentest.Env(d.Env...),
			screentest.Args("run", "--", "codex", "--sandbox", "workspace-write", mainPrompt))
		model.next(model.main).replies <- agenttest.Reply{Calls: []agenttest.Call{agenttest.Tool("exec_command", "cmd", makeFile)}}
		model.next(model.main).replies <- agenttest.Say("All done.")
		terminal.Sees("All done.").NoFile("made.txt").Until("the sandbox's card", func() bool { return len(d.cards()) == 1 })

		// Codex has started a daemon of its own in the sandbox, which must end with it.
		if countInSandbox(d) == 0 {
			t.Fatal("no process is seen in the sandbox")
		}
		terminal.Press("ctrl+d").Sees("Card 1 holds").ExitCode()
		if left := countInSandbox(d); left > 0 {
			t.Fatalf("%d processes outlive the sandbox", left)
		}
	})
}

// startCodexDaemon starts the daemon, which runs until the test ends.
func startCodexDaemon(d driver) {
	d.T.Cleanup(func() {
		files, _ := filepath.Glob(d.Abs("../home/.codex/app-server-daemon/*.pid")) // the pattern is valid
		for _, file := range files {
			record, _ := os.ReadFile(file) // a process that has ended may have removed its file
			if pid := gjson.GetBytes(record, "pid").Int(); pid > 0 {
				_ = syscall.Kill(int(pid), syscall.SIGKILL)
			}
		}
	})
	cmd := exec.Command("sh", "-c", "codex app-server daemon start")
	cmd.Dir, cmd.Env = d.Path, d.Env
	if run := d.finish(cmd); run.code != 0 {
		d.T.Fatalf("%+v", run)
	}
}

// hostInSandbox has a hosted agent write new.txt in mode sandbox, which must take one decision at the end.
func hostInSandbox(d driver, name string, write agenttest.Call) {
	model := &script{calls: []agenttest.Call{write}}
	model.configureAgent(&d, name)
	d.must("", "ask", "--agent", name, "--mode", "sandbox", "write")
	cards := d.cards()
	if status := d.Git("status", "--porcelain"); status != "" || len(cards) != 1 {
		d.T.Fatalf("the user's tree has\n%s\nand the cards are %+v", status, cards)
	}
	d.must("", "cards", "accept", cards[0].ID.String())
	d.holds("new.txt", "fresh\n")
}

func TestHostedClaudeInASandbox(t *testing.T) {
	offline(t, func(d driver) {
		hostInSandbox(d, "claude", agenttest.Tool("Write", "file_path", d.Abs("new.txt"), "content", "fresh\n"))
	})
}

func TestHostedCodexInASandbox(t *testing.T) {
	offline(t, func(d driver) {
		hostInSandbox(d, "codex", codexPatch("*** Add File: new.txt\n+fresh\n"))
	})
}

// countInSandbox counts the processes that have the environment of one of the driver's sandboxes.
func countInSandbox(d driver) (count int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is valid
	for _, file := range files {
		content, _ := os.ReadFile(file) // the process may have ended, or be another user's
		env := strings.Split(string(content), "\x00")
		if slices.Contains(env, "KAZMA_DATA_DIR="+d.data) && slices.Contains(env, config.HooksOff) {
			count++
		}
	}
	return count
}
