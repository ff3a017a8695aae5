package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"kazma/gitread/gittest"
)

// unprivileged makes a command of root's an ordinary user's, who owns root's files.
func unprivileged(cmd *exec.Cmd) *exec.Cmd {
	if os.Geteuid() == 0 {
		ids := []syscall.SysProcIDMap{{ContainerID: 1000, Size: 1}}
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: ids, GidMappings: ids}
	}
	return cmd
}

func TestWhatCannotBeWrittenMakesNoCard(t *testing.T) {
	if err := unprivileged(exec.Command("true")).Run(); err != nil {
		t.Skipf("root cannot drop its rights here: %v", err)
	}
	d := newDriver(gittest.Folder(t, "").Init("shut/a.txt", "a\n", "b.txt", "b\n", "theirs.txt", "t\n"))
	d.Check(os.Chmod(d.Abs("theirs.txt"), 0o464))
	d.Check(os.Chmod(d.Abs("shut"), 0o555))
	t.Cleanup(func() { d.Check(os.Chmod(d.Abs("shut"), 0o755)) })
	run := func(args ...string) runResult { return d.finish(unprivileged(d.command("", args...))) }
	for _, call := range [][2]string{
		{"file_write", `{"path": "shut/new.txt", "content": "x"}`},
		{"file_write", `{"path": "shut/deep/er/new.txt", "content": "x"}`},
		{"file_write", `{"path": "theirs.txt", "content": "x"}`},
		{"file_delete", `{"path": "shut/a.txt"}`},
		{"file_move", `{"from": "shut/a.txt", "to": "a.txt"}`},
		{"file_move", `{"from": "b.txt", "to": "shut/"}`},
	} {
		if got := run("tool", call[0], call[1], "--no-wait"); got.code != 1 || !strings.Contains(got.stdout, "permission denied; make ") {
			t.Errorf("%s: %+v", call, got)
		}
	}
	if cards := d.cards(); len(cards) > 0 {
		t.Fatalf("there are cards: %+v", cards)
	}

	// A file that is the user's to write is edited in place, even in such a folder.
	run("tool", "file_write", `{"path": "shut/a.txt", "content": "new\n"}`, "--no-wait")
	if got := run("cards", "accept", "1"); got.code != 0 || !d.has("shut/a.txt", "new\n")() {
		t.Errorf("%+v", got)
	}
}
