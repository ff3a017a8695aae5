//go:build unix

package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"kazma/core/agent/agenttest"
)

// debugLog is the text of a debug log.
type debugLog string

func readDebugLog(t *testing.T, path string) debugLog {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !gjson.Valid(line) || gjson.Get(line, "pid").Int() == 0 {
			t.Fatalf("this line is not a record: %s", line)
		}
	}
	return debugLog(data)
}

// find returns the records whose fields contain the given texts. Pairs alternates names and texts.
func (log debugLog) find(pairs ...string) (found []gjson.Result) {
	for line := range strings.Lines(string(log)) {
		matches := true
		for i := 0; i < len(pairs); i += 2 {
			field := gjson.Get(line, pairs[i])
			matches = matches && field.Exists() && strings.Contains(field.String(), pairs[i+1])
		}
		if matches {
			found = append(found, gjson.Parse(line))
		}
	}
	return found
}

func TestDebugLogRecordsATurnWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	const fileSecret, envSecret, key = "f1l3s3cr3tv4lu3x9", "3nvs3cr3tv4lu3x9y", "m0d3lk3yv4lu3x9yz"
	// The card's summary of this command ends in the middle of the second secret.
	command := fmt.Sprintf("%-110s%s; echo \"log=[$KAZMA_LOG]\"; exit 3", "true "+envSecret, fileSecret)
	model := agenttest.Start(t,
		agenttest.Reply{Status: http.StatusServiceUnavailable, Body: `{"error":"busy, ` + key + " " + envSecret + `"}`, Header: map[string]string{"Retry-After": "0"}},
		agenttest.Reply{Text: "private reply", Input: 4321, Calls: []agenttest.Call{
			agenttest.Tool("file_read", "path", "a.txt"),
			agenttest.Tool("file_read", "path", "missing-"+fileSecret),
			agenttest.Tool("file_apply_patch", "path", "a.txt", "old_string", "alpha private edit", "new_string", "x"),
			agenttest.Tool("shell_exec", "command", command),
		}},
		agenttest.Say("private answer"))
	d := askDriver(t, append(model.Env("openai"), "KAZMA_LOG=../debug.log", "SHOP_TOKEN="+envSecret, "KAZMA_API_KEY="+key)...)
	d.Write(".env", "DB_PASSWORD="+fileSecret+"\n")

	ask := d.command("", "ask", "--json", "private prompt")
	events, err := ask.StdoutPipe()
	d.Check(err)
	d.Check(ask.Start())
	for lines := bufio.NewScanner(events); lines.Scan(); {
		event := gjson.Parse(lines.Text())
		if !event.Get("type").Exists() {
			t.Errorf("stdout has a line that is no event: %s", lines.Text())
		}
		if event.Get("type").Str == "card" {
			d.finish(d.command("", "cards", "accept", event.Get("card").String()))
		}
	}
	d.Check(ask.Wait())
	containsAll(t, model.Request(2).Last().Text, "log=[]")

	log := readDebugLog(t, d.Abs("../debug.log"))
	for _, want := range [][]string{
		{"msg", "start", "command", "kazma ask", "version", "commit", "pid", fmt.Sprint(ask.Process.Pid)},
		{"msg", "start", "command", "kazma cards accept"},
		{"msg", "model request", "host", "127.0.0.1", "model", agenttest.Model, "status", "503", "attempt", "1", "error", "[masked:SHOP_TOKEN]"},
		{"msg", "model request", "status", "200", "attempt", "2", "input_tokens", "4321", "duration_ms", ""},
		{"msg", "tool call", "tool", "file_read", "source", "agent", "status", "ok", "duration_ms", ""},
		{"msg", "tool call", "tool", "file_read", "status", "error", "error", "missing-[masked:DB_PASSWORD]"},
		{"msg", "tool call", "tool", "file_apply_patch", "status", "error"},
		{"msg", "tool call", "tool", "shell_exec", "status", "pending", "card", "1"},
		{"msg", "decision", "action", "proposed", "actor", "agent", "card", "1", "detail", "[masked:DB_PASSWORD] …"},
		{"msg", "decision", "action", "accepted", "actor", "cli"},
		{"msg", "process ended", "kind", "command", "argv", "true [masked:SHOP_TOKEN]", "dir", d.Path, "exit_status", "3", "duration_ms", ""},
		{"msg", "process ended", "kind", "git", "argv", "status", "exit_status", "0"},
		{"msg", "exit", "exit_status", "0"},
	} {
		if len(log.find(want...)) == 0 {
			t.Errorf("no record has %q", want)
		}
	}
	for _, private := range []string{fileSecret[:6], envSecret[:6], key[:6], "private prompt", "private reply", "private answer", "private edit", "alpha"} {
		if strings.Contains(string(log), private) {
			t.Errorf("the log holds %q", private)
		}
	}
	if t.Failed() {
		t.Log(log)
	}
}

func TestDebugLogRecordsProgramsThatFail(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t, agenttest.Say("Done."))
	settings := t.TempDir()
	d := askDriver(t, append(model.Env("openai"), "KAZMA_LOG=../debug.log", "XDG_CONFIG_HOME="+settings)...)
	d.Check(os.Mkdir(settings+"/kazma", 0o755))
	d.Check(os.WriteFile(settings+"/kazma/config.toml", []byte(`
		agents.broken.command = ["sh", "-c", "exit 5"]
		mcp.servers.broken.command = ["no-such-server"]
		lsp.servers.broken = { command = ["sh", "-c", "exit 6"], languages = { txt = "text" } }`), 0o644))
	d.must("", "workspace", "servers", "enable", "broken")
	d.finish(d.command("", "tool", "lsp", `{"op":"diagnostics","path":"a.txt"}`))
	d.finish(d.command("", "ask", "--agent", "broken", "go"))
	d.must("", "ask", "go")

	log := readDebugLog(t, d.Abs("../debug.log"))
	for _, want := range [][]string{
		{"msg", "process ended", "kind", "language server", "argv", "exit 6"},
		{"msg", "language request", "server", "broken", "request", "diagnostics", "path", "a.txt", "error", "broken: "},
		{"msg", "process ended", "kind", "agent", "argv", "exit 5"},
		{"msg", "process ended", "kind", "mcp server", "error", "not found"},
		{"msg", "exit", "exit_status", "1"},
	} {
		if len(log.find(want...)) == 0 {
			t.Errorf("no record has %q in\n%s", want, log)
		}
	}
}

func TestDebugLogIsSharedAndPrivate(t *testing.T) {
	t.Parallel()
	const processes = 6
	d := askDriver(t, "KAZMA_LOG=debug.log")
	d.Write("debug.log", "")
	var running sync.WaitGroup
	for range processes {
		running.Go(func() {
			if out, err := d.command("", "git", "status").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	running.Wait()
	log := readDebugLog(t, d.Abs("debug.log"))
	if starts, exits := log.find("command", "kazma git"), log.find("msg", "exit"); len(starts) != processes || len(exits) != processes {
		t.Errorf("got %d starts and %d exits in\n%s", len(starts), len(exits), log)
	}
	info, err := os.Stat(d.Abs("debug.log"))
	d.Check(err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestDebugLogRefusesUnfitFiles(t *testing.T) {
	t.Parallel()
	d := askDriver(t)
	d.Check(os.Symlink("a.txt", d.Abs("link")))
	stdout, err := os.Create(d.Abs("stdout"))
	d.Check(err)
	defer stdout.Close()
	for _, name := range []string{"missing/debug.log", ".", "link", "stdout"} {
		var stderr strings.Builder
		cmd := d.command("", "version")
		cmd.Env = append(slices.Clone(cmd.Env), "KAZMA_LOG="+name)
		cmd.Stdout = stdout
		cmd.Stderr = &stderr
		if err := cmd.Run(); err == nil {
			t.Errorf("%s was accepted", name)
		}
		containsAll(t, stderr.String(), "cannot write the debug log", "set KAZMA_LOG to a plain file")
	}
	for name, want := range map[string]string{"a.txt": "alpha\n", "stdout": ""} {
		if got, err := os.ReadFile(d.Abs(name)); err != nil || string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}
