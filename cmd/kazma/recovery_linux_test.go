package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"kazma/core/agent/agenttest"
	"kazma/core/ide/idetest"
	"kazma/gitread/waittest"
)

func TestATurnThatWasKilledBeforeItsFirstRequestIsRewoundWithTheLaterOnes(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."), uppercaseEdit(), agenttest.Say("Loud again."))
	// The turn is stored, and then waits for a server that never answers.
	d.configure("[mcp.servers.silent]\ncommand = ['sh', '-c', 'touch ../started; while read line; do :; done']\n")
	d.killWhen(d.has("../started", ""), "ask", "think")
	d.configure("")
	d.must("", "ask", "--continue", "--mode", "edits", "shout")
	// The copy of the conversation that a rewind makes must know the killed turn too.
	d.must("", "rewind", "2")
	d.must("", "ask", "--continue", "--mode", "edits", "shout again")
	d.holds("poem.txt", poemBoth)
	d.must("", "rewind", "1")
	d.holds("poem.txt", poem)
}

func TestASandboxsCardFollowsATakeBackThatWasKilled(t *testing.T) {
	for _, args := range [][]string{{"rewind", "2"}, {"undo", "3"}, {"checkpoints", "restore", "3"}} {
		t.Run(args[0], func(t *testing.T) {
			d, _ := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."), agenttest.Use("file_write", "path", "extra.txt", "content", "x"), agenttest.Say("More."))
			d.must("", "ask", "--mode", "sandbox", "shout")
			d.must("", "ask", "--continue", "add more")
			box := d.sandboxes()[0]
			// While this lock is held, the files can be changed, but the card cannot follow them.
			lock := flock.New(filepath.Join(box.Path, "../..") + ".lock")
			d.Check(lock.Lock())
			d.killWhen(func() bool {
				_, err := os.Stat(filepath.Join(box.Path, "extra.txt"))
				return err != nil
			}, args...)
			d.Check(lock.Close())
			d.must("", "cards", "accept", box.Card.String())
			d.holds("poem.txt", poemBoth)
			d.holds("extra.txt", noFile)
		})
	}
}

func TestARewindThatEmptiesASandboxSaysHowToGetItsWorkBack(t *testing.T) {
	d, _ := poemDriver(t, uppercaseEdit(), agenttest.Say("Loud."))
	d.must("", "ask", "--mode", "sandbox", "shout")
	rewound := d.must("", "rewind", "1").stdout
	containsAll(t, rewound, "has been removed", "kazma cards repropose 2")
	if strings.Contains(rewound, "kazma undo") {
		t.Fatalf("it offers an undo that cannot work: %s", rewound)
	}
	containsAll(t, d.finish(d.command("", "undo", "3")).stderr, "kazma cards repropose 2")
	d.must("", "cards", "repropose", "2")
	d.must("", "cards", "accept", "4")
	d.holds("poem.txt", poemBoth)
}

func TestRunEndsTheProgramIfItsSupervisorIsKilled(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		d := sandboxDriver(t, env, "a.txt", "a\n")
		cmd, line := d.startInSandbox(`sleep 600 & echo work >a.txt; echo $PPID $$ $!; wait`)
		var pids []int
		for field := range strings.FieldsSeq(line) {
			pid, err := strconv.Atoi(field)
			d.Check(err)
			pids = append(pids, pid)
		}
		d.Check(syscall.Kill(pids[0], syscall.SIGKILL))
		_ = cmd.Wait() // it fails, as the program was killed
		for _, pid := range pids[1:] {
			if !waittest.Poll(30*time.Second, func() bool { return commandLineOf(pid) == "" }) {
				t.Errorf("%s is left", commandLineOf(pid))
				d.Check(syscall.Kill(pid, syscall.SIGKILL))
			}
		}
		d.must("", "cards", "accept", "1")
		d.holds("a.txt", "work\n")
	})
}
