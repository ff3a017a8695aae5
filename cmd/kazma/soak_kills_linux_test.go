package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// soakPatience is how long a process may take before it counts as stuck.
	soakPatience = 2 * time.Minute
	// soakPoll is how often a user looks at the store while waiting.
	soakPoll = 10 * time.Millisecond
)

// soakTally counts the runs of one kind of process.
type soakTally struct {
	runs, kills, successes int
	// took is the time of the latest success. Kills are spread over that time, so they hit on a machine of any speed.
	took time.Duration
}

func (t *soakTally) isCovered() bool { return t.kills > 0 && t.successes > 0 }

func (u *soakUser) tallyOf(kind string) *soakTally {
	if u.tally[kind] == nil {
		u.tally[kind] = &soakTally{}
	}
	return u.tally[kind]
}

// soakProcess is a run of the program that may be killed.
type soakProcess struct {
	user           *soakUser
	tally          *soakTally
	cmd            *exec.Cmd
	began          time.Time
	stdout, stderr bytes.Buffer
	// done closes once the process has ended, and so has every other that shares its output.
	done chan struct{}
	took time.Duration
	// victim gives what was killed, or "".
	victim chan string
}

// soakResult is how a soakProcess ended.
type soakResult struct {
	runResult
	// victim names what was killed, if anything was. The process may have succeeded all the same.
	victim string
}

// start starts a process, and one time in three arranges for a kill.
func (u *soakUser) start(kind string, cmd *exec.Cmd) *soakProcess {
	u.T.Helper()
	p := &soakProcess{user: u, tally: u.tallyOf(kind), cmd: cmd, began: time.Now(), done: make(chan struct{}), victim: make(chan string, 1)}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	doomed := u.oneIn(3) || p.tally.kills == 0
	isDue := u.chooseMoment(p)
	choice := u.random.IntN(1 << 20)
	u.Check(cmd.Start())
	go func() {
		_ = cmd.Wait() // wait checks the exit status
		p.took = time.Since(p.began)
		close(p.done)
	}()
	if doomed && p.tally.successes > 0 {
		go p.killWhen(isDue, choice)
	} else {
		close(p.victim)
	}
	u.T.Cleanup(func() { _ = cmd.Process.Kill() }) // it has ended, unless the test failed
	return p
}

// chooseMoment returns a function that reports whether it is time for the kill. Most often that is after a random part of the
// process's usual time. Few such moments fall between two steps that belong together, so the others follow a commit or a write.
func (u *soakUser) chooseMoment(p *soakProcess) (isDue func() bool) {
	switch choice := u.random.IntN(4); {
	case choice == 0 && p.tally.kills > 0:
		return afterChanges(1, u.Abs(u.folder+"/a"))
	case choice == 1 && p.tally.kills > 0:
		return afterChanges(1+u.random.IntN(3), filepath.Join(u.data, "kazma.db-wal"))
	}
	deadline := p.began.Add(time.Duration(u.random.Float64() * float64(p.tally.took)))
	return func() bool { return time.Now().After(deadline) }
}

// afterChanges returns a function that reports true once it has seen a file change some number of times.
func afterChanges(count int, file string) func() bool {
	modified := func() time.Time {
		info, err := os.Stat(file)
		if err != nil {
			return time.Time{}
		}
		return info.ModTime()
	}
	seen := modified()
	return func() bool {
		if now := modified(); !now.Equal(seen) {
			seen = now
			count--
		}
		return count <= 0
	}
}

// killWhen kills the process alone, its whole group, or one of its descendants, such as the supervisor of a command.
func (p *soakProcess) killWhen(isDue func() bool, choice int) {
	defer close(p.victim)
	for poll := time.Tick(time.Millisecond); !isDue(); {
		select {
		case <-p.done:
			return
		case <-poll:
		}
	}
	pid := p.cmd.Process.Pid
	below := descendantsOf(pid)
	switch {
	case p.cmd.Process.Signal(syscall.Signal(0)) != nil:
	case choice%3 == 0 && len(below) > 0:
		pid = below[choice/3%len(below)]
		p.victim <- fmt.Sprintf("its descendant %.80q", commandLineOf(pid))
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
	case choice%3 == 1:
		p.victim <- "its process group"
		_ = syscall.Kill(-pid, syscall.SIGKILL)
	default:
		p.victim <- "the process"
		_ = p.cmd.Process.Kill()
	}
}

func descendantsOf(pid int) (all []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // the pattern is valid
	for _, list := range lists {
		children, _ := os.ReadFile(list) // the thread may have ended
		for field := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(field)
			all = append(append(all, child), descendantsOf(child)...)
		}
	}
	return all
}

func commandLineOf(pid int) string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // the process may have ended
	return strings.ReplaceAll(string(line), "\x00", " ")
}

// endsWithin waits a while, and reports whether the process has ended. It ends the test if the process is stuck.
func (p *soakProcess) endsWithin(wait time.Duration) bool {
	select {
	case <-p.done:
		return true
	case <-time.After(wait):
	}
	if time.Since(p.began) >= soakPatience {
		p.user.T.Fatalf("%q is stuck", p.cmd.Args)
	}
	return false
}

// wait returns how the process ended.
func (p *soakProcess) wait() soakResult {
	u := p.user
	p.endsWithin(soakPatience)
	result := soakResult{runResult{p.stdout.String(), p.stderr.String(), p.cmd.ProcessState.ExitCode()}, <-p.victim}
	checkOutput(u.T, result.stdout+result.stderr)
	p.tally.runs++
	if result.code != 0 && result.victim != "" {
		p.tally.kills++
	}
	if result.code == 0 && result.victim == "" {
		p.tally.successes++
		p.tally.took = p.took
	}
	const kept = 4
	entry := fmt.Sprintf("%.200q: status %d, killed %q\n%.3000s%.1000s", p.cmd.Args[1:], result.code, result.victim, result.stdout, result.stderr)
	u.latest = append(u.latest[max(0, len(u.latest)-kept):], entry)
	return result
}

// settle waits for a process that must succeed unless it is killed. After a kill, the next command recovers, and may be killed too.
func (p *soakProcess) settle() soakResult {
	u := p.user
	u.T.Helper()
	result := p.wait()
	// A command that a sandbox runs without asking is pending for a moment, so a decision on it can come second.
	if result.victim == "" && result.code != 0 && !strings.Contains(result.stderr, "by mode sandbox") {
		u.T.Fatalf("%q failed, though nothing was killed", p.cmd.Args)
	}
	if result.victim != "" {
		u.run("recovery", "cards")
	}
	return result
}

// run starts and settles a subcommand.
func (u *soakUser) run(kind string, args ...string) soakResult {
	u.T.Helper()
	return u.start(kind, u.command("", args...)).settle()
}
