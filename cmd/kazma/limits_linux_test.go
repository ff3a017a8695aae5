package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
)

// runWithMemoryLimit runs the program with 400 MiB for its data, past which it would crash.
func (d driver) runWithMemoryLimit(stdin string, args ...string) runResult {
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 409600; exec "$0" "$@"`, d.program}, args...)...)
	cmd.Dir = d.Path
	cmd.Env = append(d.Env, "GOMAXPROCS=4")
	cmd.Stdin = strings.NewReader(stdin)
	return d.finish(cmd)
}

func TestInputPastALimitIsRefusedBeforeTheMemoryIsSpent(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	d.Write("many.txt", strings.Repeat("x\n", 100_000))
	d.Write("huge.txt", "")
	d.Check(os.Truncate(d.Abs("huge.txt"), 4<<30))
	for _, c := range []struct{ tool, args, limit string }{
		{"file_write", fmt.Sprintf(`{"path": %q, "content": "x"}`, strings.Repeat("é/", 500_000)+"f"), "path_depth"},
		{"file_read", fmt.Sprintf(`{"path": %q}`, strings.Repeat("é/", 500_000)+"f"), "path_depth"},
		{"file_read", `{"path": "huge.txt"}`, "file_bytes"},
		{"shell_exec", fmt.Sprintf(`{"command": "echo %s"}`, strings.Repeat("$(a ", 20_000)+strings.Repeat(")", 20_000)), "command_depth"},
		{"file_apply_patch", fmt.Sprintf(`{"path": "many.txt", "old_string": "x", "new_string": %q, "replace_all": true}`, strings.Repeat("y", 100_000)), "file_bytes"},
		{"file_write", fmt.Sprintf(`{"path": "a", "content": %q}`, strings.Repeat("y", 17<<20)), "patch_bytes"},
	} {
		if run := d.runWithMemoryLimit(c.args, "tool", c.tool, "-", "--no-wait"); run.code != 1 || !strings.Contains(run.stdout, "limits."+c.limit) {
			t.Errorf("%s past %s: status %d, %.300s %.300s", c.tool, c.limit, run.code, run.stdout, run.stderr)
		}
	}
}

func TestManyReadsOfALargeFileAtOnceFitInMemory(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	d.Write("big.txt", strings.Repeat(strings.Repeat("x", 89)+"\n", 100_000))
	session := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`
	for i := range 80 {
		session += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"file_read","arguments":{"path":"big.txt"}}}`+"\n", i+1)
	}
	// On a slow machine the server may end before it has answered all, since its input has ended.
	if run := d.runWithMemoryLimit(session, "mcp"); run.code != 0 || !strings.Contains(run.stdout, "cut: ") {
		t.Errorf("status %d: %.500s", run.code, run.stderr)
	}
}

func TestACommandsLargeOutputIsShownAndUndoneInLittleMemory(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	id := d.proposeCommand("for i in 1 2 3 4 5 6 7 8 9 10; do truncate -s 45M $i.bin; done")
	for _, args := range [][]string{{"cards", "accept", id}, {"cards", "show", id}, {"checkpoints", "review", id}, {"undo", id}} {
		if run := d.runWithMemoryLimit("", args...); run.code != 0 || !strings.Contains(run.stdout, "10.bin") {
			t.Fatalf("%s: status %d, %.300s %.300s", args, run.code, run.stdout, run.stderr)
		}
	}
}

func TestASuspendedKazmaDoesNotLetItsCommandRunOn(t *testing.T) {
	for _, seconds := range []int{2, 600} {
		d := newDriver(gittest.Folder(t, ""))
		d.must(fmt.Sprintf(`{"command": "trap 'touch ended' TERM; touch started; sleep 600 & wait", "timeout": %d}`, seconds), "tool", "shell_exec", "-", "--no-wait")
		accepting := d.background(d.command("", "cards", "accept", "1"))
		waittest.Until(t, "the start", d.has("started", ""))
		d.Check(accepting.cmd.Process.Signal(syscall.SIGSTOP))
		printed := "time limit"
		if seconds == 600 {
			printed = "cancelled"
			d.background(d.command("", "cards", "cancel", "1"))
		}
		waittest.Until(t, "the end of the command", d.has("ended", ""))
		d.Check(accepting.cmd.Process.Signal(syscall.SIGCONT))
		containsAll(t, accepting.ends(1), printed)
	}
}

func TestADamagedStoreIsNamedWithTheRemedy(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	d.must("", "cards", "accept", d.propose("--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n+a\n"))
	store, err := os.OpenFile(filepath.Join(d.data, "kazma.db"), os.O_WRONLY, 0)
	d.Check(err)
	_, err = store.WriteAt([]byte(strings.Repeat("x", 60_000)), 4*4096)
	d.Check(err)
	d.Check(store.Close())
	for _, args := range [][]string{{"cards", "--all"}, {"undo"}, {"log"}} {
		run := d.finish(d.command("", args...))
		containsAll(t, run.stderr, "kazma.db is damaged", "move it aside")
	}
}
