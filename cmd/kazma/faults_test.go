//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// manyFiles prepares a workspace and a diff that edits, creates, deletes and
// moves files, one of them hard-linked. It returns the trees before and after.
func manyFiles(t *testing.T) (d driver, diff string, before, after map[string]string) {
	d = newDriver(gittest.Folder(t, "").Init())
	for i := range 120 {
		d.Write(fmt.Sprintf("d%d/f%03d.txt", i%6, i), strings.Repeat(fmt.Sprintln("line", i), 40))
	}
	d.Commit("before")
	before = idetest.Tree(t, d.Path)
	for i := range 100 {
		d.Write(fmt.Sprintf("d%d/f%03d.txt", i%6, i), "new\n"+before[fmt.Sprintf("d%d/f%03d.txt", i%6, i)])
	}
	d.Check(os.RemoveAll(d.Abs("d4")))
	d.Check(os.Rename(d.Abs("d5"), d.Abs("moved")))
	d.Commit("after", "made/deep/new.sh", "#!/bin/sh\n")
	after = idetest.Tree(t, d.Path)
	diff = d.Git("diff", "HEAD~", "HEAD") + "\n"
	d.Git("reset", "--hard", "HEAD~")
	d.Check(os.Link(d.Abs("d0/f000.txt"), d.Abs(".git/twin")))
	return d, diff, before, after
}

// killWhen runs the program, and kills it as soon as holds returns true, unless it ends first.
func (d driver) killWhen(holds func() bool, args ...string) {
	cmd := d.command("", args...)
	d.Check(cmd.Start())
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // killed, most of the time
		close(done)
	}()
	for !holds() {
		select {
		case <-done:
			return
		default:
		}
	}
	_ = cmd.Process.Kill()
	<-done
}

func (d driver) has(name, prefix string) func() bool {
	return func() bool {
		data, err := os.ReadFile(d.Abs(name))
		return err == nil && strings.HasPrefix(string(data), prefix)
	}
}

func TestAKilledApplyEndsWhollyBeforeOrWhollyAfter(t *testing.T) {
	d, diff, before, after := manyFiles(t)
	id := d.propose(diff)
	began := time.Now()
	d.must("", "cards", "accept", id)
	whole := time.Since(began)
	d.must("", "undo")

	random := rand.New(rand.NewPCG(9, 9))
	recovered := 0
	id = d.propose(diff)
	for round := range 24 {
		deadline := time.Now().Add(time.Duration(random.Int64N(int64(whole))))
		moments := []func() bool{func() bool { return time.Now().After(deadline) }, d.has("d0/f000.txt", "new"), d.has("d1/f001.txt", "new")}
		d.killWhen(moments[round%3], "cards", "accept", id)
		if strings.Contains(d.finish(d.command("", "search", "--text", "absent")).stderr, "interrupted") {
			recovered++
		}
		tree := idetest.Tree(t, d.Path)
		if len(d.cards()) == 1 {
			if difference := idetest.Differ(tree, before); difference != "" {
				t.Fatalf("round %d: the card is pending, but %s", round, difference)
			}
			continue
		}
		if difference := idetest.Differ(tree, after); difference != "" {
			t.Fatalf("round %d: the card is applied, but %s", round, difference)
		}
		// An undo is an apply too, and may be killed like one.
		d.killWhen(d.has("d1/f001.txt", "line"), "undo")
		d.must("", "cards")
		if difference := idetest.Differ(idetest.Tree(t, d.Path), before); difference != "" {
			t.Fatalf("round %d: after the undo, %s", round, difference)
		}
		id = d.propose(diff)
	}
	if recovered == 0 {
		t.Error("no kill fell inside an apply")
	}
}

func TestRecoveryKeepsAnEditMadeAfterTheCrash(t *testing.T) {
	d, diff, _, after := manyFiles(t)
	for range 50 {
		d.killWhen(d.has("d0/f000.txt", "new"), "cards", "accept", d.propose(diff))
		if d.has("d3/f099.txt", "new")() {
			d.must("", "undo")
			continue
		}
		d.Write("d3/f099.txt", "mine\n")
		after["d3/f099.txt"] = "mine\n"
		if printed := d.must("", "cards").stderr; !strings.Contains(printed, "d3/f099.txt") {
			t.Errorf("the file is not reported: %q", printed)
		}
		if difference := idetest.Differ(idetest.Tree(t, d.Path), after); difference != "" {
			t.Error(difference)
		}
		return
	}
	t.Error("no kill fell inside an apply")
}

// A limit on the size of files makes a write fail part-way, as a full disk does.
func TestAWriteThatRunsOutOfRoomChangesNothing(t *testing.T) {
	for _, linked := range []bool{false, true} {
		d := newDriver(gittest.Folder(t, "").Init("a.txt", "a\n", "z.txt", "z\n"))
		if linked {
			d.Check(os.Link(d.Abs("a.txt"), d.Abs("twin-a")))
			d.Check(os.Link(d.Abs("z.txt"), d.Abs("twin-z")))
		}
		before := idetest.Tree(t, d.Path)
		id := d.propose("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b\n--- a/z.txt\n+++ b/z.txt\n@@ -1 +1 @@\n-z\n+" + strings.Repeat("y", 4<<20) + "\n")
		cramped := exec.Command("sh", "-c", `ulimit -f 2000; exec "$0" cards accept "$1"`, d.program, id)
		cramped.Dir, cramped.Env = d.Path, d.Env
		if run := d.finish(cramped); run.code != 1 || !strings.Contains(run.stderr, "free some space") {
			t.Fatalf("linked %t: %+v", linked, run)
		}
		if difference := idetest.Differ(idetest.Tree(t, d.Path), before); difference != "" {
			t.Fatalf("linked %t: %s", linked, difference)
		}
		d.must("", "cards", "accept", id)
	}
}

func TestAnInterruptedCommandIsNeverRunAgain(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	d.must(`{"command": "echo ran >> log.txt; sleep 600"}`, "tool", "shell_exec", "-", "--no-wait")
	d.killWhen(d.has("log.txt", "ran"), "cards", "accept", "1")
	if cards := d.cards("--all"); cards[0].Status != ide.CardInterrupted {
		t.Errorf("the card is %s", cards[0].Status)
	}
	if run := d.finish(d.command("", "cards", "accept", "1")); run.code != 1 || idetest.Tree(t, d.Path)["log.txt"] != "ran\n" {
		t.Errorf("accepted again: %+v", run)
	}
}

func TestOutputThatCannotBeWrittenIsAFailure(t *testing.T) {
	d := newDriver(gittest.Folder(t, ""))
	readOnly, err := os.Open(os.DevNull)
	d.Check(err)
	defer readOnly.Close()
	cmd := d.command("", "workspace")
	cmd.Stdout = readOnly
	if cmd.Run() == nil {
		t.Error("it exited with 0")
	}
}
