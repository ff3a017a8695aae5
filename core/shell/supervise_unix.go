//go:build unix

package shell

import (
	"bufio"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"kazma/core/internal/confine"
	"kazma/core/internal/writelog"
)

const (
	gracePeriod = time.Second     // the time between SIGTERM and SIGKILL
	killTime    = 3 * time.Second // how long to wait for a process after SIGKILL
	// exitTime is how long the other processes have to exit by themselves once the command has.
	exitTime = 100 * time.Millisecond
)

// ChildMain returns at once, except in the copy of the program that Run starts
// to supervise a command, where it never returns.
func ChildMain() {
	confine.ChildMain()
	if len(os.Args) != 2 || os.Args[1] != superviseFlag {
		return
	}
	syscall.CloseOnExec(jobFD)
	syscall.CloseOnExec(reportFD)
	jobPipe := bufio.NewReader(os.NewFile(jobFD, "job"))
	reports := gob.NewEncoder(os.NewFile(reportFD, "reports"))
	var j job
	if err := gob.NewDecoder(jobPipe).Decode(&j); err != nil {
		os.Exit(1)
	}
	var recorder *writelog.Recorder
	if j.WriteLog != "" {
		syscall.CloseOnExec(writeLogFD)
	}
	if j.WriteScope != nil {
		recorder = writelog.Start(os.NewFile(writeLogFD, "write log"), *j.WriteScope)
	}
	var last report
	if j.Attached {
		last = superviseAttached(j, jobPipe)
	} else {
		// Sending a report fails only if Kazma has exited. The job pipe then closes, which stops the command.
		last = supervise(j, recorder, jobPipe, func(pid int) { _ = reports.Encode(report{PID: pid}) })
	}
	if recorder != nil {
		// If Kazma was killed, the log is read at its next start, when the files may have changed again.
		recorder.Finish(last.End.Stopped)
	}
	j.removeTemporaries()
	_ = reports.Encode(last)
	syscall.Exit(0) // os.Exit would idle for a second in a build with the race detector
}

// A processTree is a command and everything it started.
type processTree struct {
	leader int
	// resumes says that a leader which is suspended is resumed at once. No shell is there to do that after Ctrl+Z.
	resumes bool
	// attached says that the leader has no process group of its own, but shares that of Kazma.
	attached bool
	status   *syscall.WaitStatus // the leader's, once it has ended
	exits    chan os.Signal
}

func supervise(j job, recorder *writelog.Recorder, jobPipe io.Reader, started func(pid int)) report {
	tree := processTree{resumes: j.HasTerminal, exits: make(chan os.Signal, 1)}
	stop := make(chan os.Signal, 1)
	signal.Notify(tree.exits, syscall.SIGCHLD)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		_, _ = io.Copy(io.Discard, jobPipe)
		stop <- syscall.SIGHUP
	}()

	var err error
	tree.leader, err = start(j, recorder)
	if err != nil {
		return report{Done: true, Error: fmt.Sprintf("cannot run %s: %v", j.Argv[0], err)}
	}
	started(tree.leader)
	var last ending
	var deadline, stopFileCheck <-chan time.Time
	if j.Timeout > 0 {
		deadline = time.After(j.Timeout)
	}
	if j.StopFile != "" {
		stopFileCheck = time.Tick(250 * time.Millisecond)
	}
	for tree.status == nil && !last.Stopped {
		select {
		case <-tree.exits:
			tree.reap()
		case <-stop:
			last.Stopped = true
		case <-deadline:
			last.Stopped = true
		case <-stopFileCheck:
			last.Stopped = j.stopRequested()
		}
	}
	if last.Stopped || !j.KeepsDaemons {
		last.LeftProcesses = tree.endAll(last.Stopped)
	}
	if last.Stopped {
		j.cleanUp(os.Stderr)
	}
	last.ExitCode = tree.exitCode()
	return report{Done: true, End: last}
}

// endAll ends the processes that are left, and reports whether a command that was not stopped had left any.
func (tree *processTree) endAll(stopped bool) (left bool) {
	left = !stopped && tree.outlasts(exitTime)
	// SIGTERM comes first, so that programs such as git can remove their lock files.
	if !tree.end(syscall.SIGTERM, gracePeriod) {
		tree.end(syscall.SIGKILL, killTime)
	}
	return left
}

// exitCode returns the leader's exit status, or -1 if it has not ended.
func (tree *processTree) exitCode() int {
	switch {
	case tree.status == nil:
		return -1
	case tree.status.Signaled():
		return 128 + int(tree.status.Signal())
	}
	return tree.status.ExitStatus()
}

// spawn starts j. Unless it is attached, it leads a new process group.
func spawn(j job) (pid int, err error) {
	attr := &syscall.SysProcAttr{Setpgid: !j.Attached, Foreground: j.HasTerminal}
	j.Launch.Isolate(attr)
	return syscall.ForkExec(j.Path, j.Argv, &syscall.ProcAttr{Dir: j.Launch.StartDir(j.Dir), Env: j.Env, Files: []uintptr{0, 1, 2}, Sys: attr})
}

// reap collects the children that have ended and reports whether any are left.
func (tree *processTree) reap() bool {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG|syscall.WUNTRACED, nil); {
		case err != nil:
			return false
		case pid == 0:
			return true
		case status.Stopped():
			if tree.resumes && pid == tree.leader {
				_ = syscall.Kill(-pid, syscall.SIGCONT) // it may have just ended
			}
			if tree.attached && pid == tree.leader {
				_ = syscall.Kill(0, syscall.SIGTSTP) // the user's shell takes over only once Kazma is suspended too
			}
		case pid == tree.leader && tree.status == nil:
			tree.status = &status
		}
	}
}

// outlasts reports whether any process is still there after some time.
func (tree *processTree) outlasts(wait time.Duration) bool {
	for deadline := time.Now().Add(wait); tree.reap() || tree.groupExists(); {
		if time.Now().After(deadline) {
			return true
		}
		tree.awaitExit()
	}
	return false
}

// awaitExit returns when a child exits, or after a moment.
func (tree *processTree) awaitExit() {
	select {
	case <-tree.exits:
	case <-time.After(10 * time.Millisecond):
	}
}

// end sends sig to the process group and to each orphan that has left it, and reports whether all of
// them exited in time. The search is repeated, because an orphan's children become orphans when it
// exits.
func (tree *processTree) end(sig syscall.Signal, within time.Duration) bool {
	signalled := map[int]bool{}
	for deadline := time.Now().Add(within); tree.reap() || tree.groupExists(); {
		if time.Now().After(deadline) {
			return false
		}
		targets := []int{-tree.leader}
		if tree.attached && tree.status == nil {
			targets = append(targets, tree.leader)
		}
		for _, pid := range children() {
			if group, err := syscall.Getpgid(pid); err == nil && group != tree.leader {
				targets = append(targets, pid)
			}
		}
		for _, target := range targets {
			if !signalled[target] || sig == syscall.SIGKILL {
				signalled[target] = true
				_ = syscall.Kill(target, sig) // it may have just ended
			}
		}
		tree.awaitExit()
	}
	return true
}

// groupExists reports whether the process group has members. This is needed on systems where orphans
// do not become the supervisor's children.
func (tree *processTree) groupExists() bool { return syscall.Kill(-tree.leader, 0) == nil }
