//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

func sandboxDriver(t *testing.T, env string, files ...string) driver {
	d := newDriver(gittest.Folder(t, "").Init(files...))
	d.Env = append(d.Env, env)
	return d
}

func (d driver) sandboxes() (list []ide.SandboxInfo) {
	d.T.Helper()
	d.Check(json.Unmarshal([]byte(d.must("", "sandboxes", "--json").stdout), &list))
	return list
}

// startInSandbox starts `kazma run` on a script, and returns once that has printed its first line.
func (d driver) startInSandbox(script string) (cmd *exec.Cmd, line string) {
	d.T.Helper()
	cmd = d.command("", "run", "sh", "-c", script)
	stdout, err := cmd.StdoutPipe()
	d.Check(err)
	d.Check(cmd.Start())
	d.T.Cleanup(func() { _ = cmd.Process.Kill() })
	line, err = bufio.NewReader(stdout).ReadString('\n')
	d.Check(err)
	return cmd, strings.TrimSpace(line)
}

func TestRunPassesInputOutputAndStatusThrough(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		d := sandboxDriver(t, env, "sub/a.txt", "a\n")
		cmd := d.command("typed\n", "run", "sh", "-c", `cat - a.txt; echo "$1" >&2; exit 42`, "sh", "--json")
		cmd.Dir = d.Abs("sub")
		if run := d.finish(cmd); run.code != 42 || run.stdout != "typed\na\n" || !strings.HasSuffix(run.stderr, "--json\n") {
			t.Fatalf("%+v", run)
		}
		if run := d.finish(d.command("", "run", "--", "no-such-program")); run.code != 127 || !strings.Contains(run.stderr, "not found") {
			t.Fatalf("%+v", run)
		}
		if run := d.finish(d.command("", "run", "--name", "../x", "true")); run.code != 1 || !strings.Contains(run.stderr, "cannot be the name") {
			t.Fatalf("%+v", run)
		}
		if len(d.cards("--all"))+len(d.sandboxes()) > 0 {
			t.Fatal("no change must leave no card and no sandbox")
		}
	})
}

func TestRunEntersASandboxAgainByItsName(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		d := sandboxDriver(t, env, "a.txt", "a\n")
		containsAll(t, d.must("", "run", "--name", "try", "sh", "-c", `printf '#!/bin/sh\ncat a.txt\n' >new.sh; chmod +x new.sh`).stderr, "Card 1 holds")
		d.Write("a.txt", "newer\n")
		containsAll(t, d.must("", "run", "--name", "try", "./new.sh").stdout, "newer")
		if list := d.sandboxes(); len(list) != 1 || list[0].Name != "try" || list[0].Card != 1 || list[0].Bytes == 0 {
			t.Fatalf("%+v", list)
		}
		// The card must not be applied to the copy.
		if run := d.finish(d.command("", "run", "--name", "try", d.program, "cards", "accept", "1", "--revision", "1")); run.code != 1 {
			t.Fatalf("%+v", run)
		}
		if run := d.finish(d.command("", "sandboxes", "remove", "try")); run.code != 1 || !strings.Contains(run.stderr, "--yes") {
			t.Fatalf("%+v", run)
		}
		d.must("", "sandboxes", "remove", "try", "--yes")
		d.must("", "cards", "repropose", "1")
		d.must("", "cards", "accept", "2")
		d.holds("new.sh", "#!/bin/sh\ncat a.txt\n")
	})
}

func TestRunPassesASignalOnAndKeepsTheWork(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		d := sandboxDriver(t, env, "a.txt", "a\n")
		cmd, _ := d.startInSandbox(`trap 'echo last >a.txt; exit 9' TERM; echo ready; while :; do sleep 0.05; done`)
		d.Check(cmd.Process.Signal(syscall.SIGTERM))
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != 9 {
			t.Fatal(cmd.ProcessState)
		}
		d.must("", "cards", "accept", "1")
		d.holds("a.txt", "last\n")
	})
}

func TestRunThatIsKilledLosesNothingAndLeavesNoProcess(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		d := sandboxDriver(t, env, "a.txt", "a\n")
		cmd, line := d.startInSandbox(`trap 'echo flushed >b.txt; exit' TERM; sleep 600 & echo work >a.txt; echo $!; while :; do sleep 0.05; done`)
		d.Check(cmd.Process.Kill())
		_ = cmd.Wait()
		d.holds("a.txt", "a\n")
		d.must("", "cards", "accept", d.cards()[0].ID.String())
		d.holds("a.txt", "work\n")
		d.holds("b.txt", "flushed\n")
		if pid, _ := strconv.Atoi(line); syscall.Kill(pid, 0) == nil || len(d.sandboxes()) > 0 {
			t.Fatal("a process or the sandbox is left")
		}
	})
}

func TestRunAndItsDecisionSurviveAKillAtAnyPoint(t *testing.T) {
	t.Parallel()
	d := sandboxDriver(t, "KAZMA_SANDBOX_NAMESPACES=1", "a.txt", "")
	for i := range 200 {
		d.Write(fmt.Sprintf("many/%d", i), "x")
	}
	killAfter := func(wait time.Duration, args ...string) {
		began := time.Now()
		d.killWhen(func() bool { return time.Since(began) > wait }, args...)
	}
	for round := range 12 {
		before := idetest.Tree(t, d.Path)
		killAfter(time.Duration(round)*15*time.Millisecond, "run", "--name", "work", "true")
		d.must("", "run", "--name", "work", "sh", "-c", "echo x >>a.txt")
		if difference := idetest.Differ(idetest.Tree(t, d.Path), before); difference != "" {
			t.Fatal(difference)
		}
		killAfter(time.Duration(round)*6*time.Millisecond, "cards", "accept", d.cards()[0].ID.String())
		for _, card := range d.cards() {
			d.must("", "cards", "accept", card.ID.String())
		}
		d.holds("a.txt", strings.Repeat("x\n", round+1))
	}
	left := d.sandboxes()
	if folders, _ := filepath.Glob(filepath.Join(d.data, "sandboxes", "*", "tree")); len(left)+len(folders) > 0 {
		t.Fatal(left, folders)
	}
}

func TestRunSaysWhenThereIsNoRoomForTheCopy(t *testing.T) {
	t.Parallel()
	d := sandboxDriver(t, "KAZMA_SANDBOX_NAMESPACES=1", "a.txt", "a\n")
	d.Write("large", strings.Repeat("y", 3<<20))
	cramped := exec.Command("sh", "-c", `ulimit -f 2000; exec "$0" run touch ran`, d.program)
	cramped.Dir, cramped.Env = d.Path, d.Env
	if run := d.finish(cramped); run.code != 1 || !strings.Contains(run.stderr, "free some space") {
		t.Fatalf("%+v", run)
	}
	if left, _ := os.ReadDir(filepath.Join(d.data, "sandboxes")); len(left) > 1 || len(d.cards()) > 0 {
		t.Fatal(left)
	}
}

func TestRunSharesTheTerminal(t *testing.T) {
	t.Parallel()
	// The script polls for the signals, because a shell can miss one that comes just as it starts to read.
	script := `trap 'n=$((n+1)); echo interrupt $n' INT; trap 'stty size' WINCH; echo ready; until [ "$n" ]; do sleep 0.05; done; until read word; do :; done; echo $word >a.txt; echo total $n; exit 5`
	app := screentest.Start(t, screentest.Files{"a.txt": "a\n"}, screentest.Args("run", "sh", "-c", script)).Sees("ready")
	app.Resize(90, 30).Sees("30 90")
	app.Press("ctrl+c").Sees("interrupt 1")
	app.Type("typed").Press("enter").Sees("total 1", "Card 1 holds")
	if code := app.ExitCode(); code != 5 {
		t.Fatal(code)
	}
}

func TestAskGoesOnInItsSandboxWithTheComments(t *testing.T) {
	d, model := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."), agenttest.Use("file_append", "path", "poem.txt", "content", "END\n"), agenttest.Say("Ended."))
	containsAll(t, d.must("", "ask", "--mode", "sandbox", "shout").stderr, "holds the sandbox's change")
	d.must("", "comments", "add", "poem.txt:1", "add an end")
	containsAll(t, d.must("", "ask", "--continue", "--comments").stderr, "going on in the sandbox agent")
	containsAll(t, model.Request(2).Last().Text, "add an end")
	d.holds("poem.txt", poem)
	d.must("", "cards", "accept", d.cards()[0].ID.String())
	d.holds("poem.txt", poemBoth+"END\n")
}

func TestACPAsksOnceAtTheEndOfATurnInASandbox(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."), agenttest.Use("file_append", "path", "poem.txt", "content", "END\n"), agenttest.Say("Ended."))
	e := d.acp().open()
	e.request("session/set_mode", fields{"sessionId": e.session, "modeId": "sandbox"})
	e.answer(`"result"`)
	e.prompt("shout")
	e.choose(e.expect(permission, `"type":"diff"`, "Made in the sandbox", "Decide later"), "later")
	e.answer("end_turn")
	d.holds("poem.txt", poem)
	e.prompt("end it")
	e.choose(e.expect(permission, "END"), "accept")
	e.answer("end_turn")
	d.holds("poem.txt", poemBoth+"END\n")
}
