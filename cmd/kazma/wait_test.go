//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kazma/core/ide"
	"kazma/gitread/gittest"
)

// startProposer starts a proposer, and returns once it says which card it waits for.
func (d driver) startProposer(stdin string, args ...string) (id string, cmd *exec.Cmd, stdout *bytes.Buffer) {
	d.T.Helper()
	cmd, stdout = d.command(stdin, args...), new(bytes.Buffer)
	cmd.Stdout = stdout
	stderr, err := cmd.StderrPipe()
	d.Check(err)
	d.Check(cmd.Start())
	d.T.Cleanup(func() { _ = cmd.Process.Kill() })
	line, err := bufio.NewReader(stderr).ReadString('\n')
	d.Check(err)
	return regexp.MustCompile(`cards accept (\d+)`).FindStringSubmatch(line)[1], cmd, stdout
}

func TestAProposerWaitsForAnotherProcess(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("a.txt", "a\n"))
	const diff = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b\n"
	ends := func(cmd *exec.Cmd, stdout *bytes.Buffer, code int, says string) {
		t.Helper()
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != code || !strings.Contains(stdout.String(), says) {
			t.Fatalf("status %d and %q, want %d and %q", cmd.ProcessState.ExitCode(), stdout, code, says)
		}
	}

	id, cmd, stdout := d.startProposer(diff, "propose", "--wait")
	d.must("", "cards", "reject", id, "--reason", "not today")
	ends(cmd, stdout, 3, "not today")

	id, cmd, stdout = d.startProposer(`{"command": "cat a.txt; exit 4"}`, "tool", "shell_exec", "-")
	if run := d.finish(d.command("", "cards", "accept", id)); run.code != 1 || !strings.Contains(run.stdout, `"output":"a\n"`) {
		t.Errorf("the decider got %+v", run)
	}
	ends(cmd, stdout, 1, `"exit_code":4`)

	id, cmd, stdout = d.startProposer(diff, "propose", "--wait", "--json")
	d.Check(cmd.Process.Signal(os.Interrupt))
	ends(cmd, stdout, 1, "stays in the queue")
	d.must("", "cards", "accept", id)
}

func TestHiddenTextIsMarkedAndSurvivesJSON(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	const hidden = "x\x1b[2J\u202e\u009b\u200b\x7f\U000e0041"
	args, _ := json.Marshal(map[string]string{"path": hidden, "content": hidden})
	d.must(string(args), "tool", "file_write", "-", "--no-wait")
	var runs []runResult
	for _, line := range []string{"cards", "cards --json", "cards show 1", "cards accept 1", "log", "checkpoints", "checkpoints review 1"} {
		runs = append(runs, d.must("", strings.Fields(line)...))
	}
	path, _ := json.Marshal(map[string]string{"path": hidden})
	read := d.must(string(path), "tool", "file_read", "-")
	for _, run := range append(runs, read, d.must("", "undo"), d.finish(d.command(string(path), "tool", "file_read", "-"))) {
		if printed := run.stdout + run.stderr; strings.ContainsAny(printed, "\x1b\u202e\u009b\u200b\x7f\U000e0041") || !strings.Contains(printed, "[2J") {
			t.Errorf("printed %q", printed)
		}
	}
	var result ide.Result
	d.Check(json.Unmarshal([]byte(read.stdout), &result))
	if result.Output != hidden {
		t.Errorf("read %q", result.Output)
	}
}

func TestInputAsWindowsSavesIt(t *testing.T) {
	d := newDriver(gittest.Folder(t, "").Init("né e.txt", "a\nb\n"))
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		d.Check(err)
		return encoded
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for _, save := range []func(string) string{crlf, func(s string) string { return "\ufeff" + crlf(s) + "\r\n" }, func(s string) string { return utf16(crlf(s)) }} {
		d.must("", "cards", "accept", d.propose(save("--- a/né e.txt\n+++ b/né e.txt\n@@ -1,2 +1,2 @@\n a\n-b\n+é\n")))
		if out := d.must(save("{\n\"path\": \"né e.txt\"\n}\n"), "tool", "file_read", "-").stdout; !strings.Contains(out, `"a\né\n"`) {
			t.Errorf("read %s", out)
		}
		d.must("", "undo")
	}
}
