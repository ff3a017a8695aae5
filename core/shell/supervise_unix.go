//go:build unix

package shell

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"kazma/core/internal/writelog"
)

const (
	gracePeriod = time.Second     // between asking processes to end and killing them
	killTime    = 3 * time.Second // after which one that cannot be killed is given up
)

// ChildMain returns at once, except in the copy of the program that Run starts
// to supervise a command, where it never returns.
func ChildMain() {
	if len(os.Args) != 2 || os.Args[1] != superviseFlag {
		return
	}
	syscall.CloseOnExec(jobFD)
	syscall.CloseOnExec(reportFD)
	jobPipe := os.NewFile(jobFD, "job")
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
	// A report fails only when Kazma is gone, which the jobPipe tells too.
	last := supervise(j, recorder, jobPipe, func(pid int) { _ = reports.Encode(report{PID: pid}) })
	if recorder != nil {
		// If Kazma was killed, the log is read at its next start, when the files may have changed again.
		recorder.Finish(last.Stopped)
	}
	removeTree(j.Tmp)
	_ = reports.Encode(last)
	syscall.Exit(0) // os.Exit would idle for a second in a build with the race detector
}

// A family is a command and everything it started.
type processTree struct {
	leader int
	status *syscall.WaitStatus // the leader's, once it has ended
	exits  chan os.Signal
}

func supervise(j job, recorder *writelog.Recorder, jobPipe io.Reader, started func(pid int)) report {
	f := processTree{exits: make(chan os.Signal, 1)}
	stop := make(chan os.Signal, 1)
	signal.Notify(f.exits, syscall.SIGCHLD)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		_, _ = io.Copy(io.Discard, jobPipe)
		stop <- syscall.SIGHUP
	}()

	var err error
	f.leader, err = start(j, recorder)
	if err != nil {
		return report{Done: true, Error: fmt.Sprintf("cannot run %s: %v", j.Argv[0], err)}
	}
	started(f.leader)
	last := report{Done: true, ExitCode: -1}
	var deadline, stopFileCheck <-chan time.Time
	if j.Timeout > 0 {
		deadline = time.After(j.Timeout)
	}
	if j.StopFile != "" {
		stopFileCheck = time.Tick(250 * time.Millisecond)
	}
	for f.status == nil && !last.Stopped {
		select {
		case <-f.exits:
			f.reap()
		case <-stop:
			last.Stopped = true
		case <-deadline:
			last.Stopped = true
		case <-stopFileCheck:
			last.Stopped = j.stopRequested()
		}
	}
	// Asking first lets git and its like remove their lock files.
	if !f.end(syscall.SIGTERM, gracePeriod) {
		f.end(syscall.SIGKILL, killTime)
	}
	if last.Stopped {
		j.cleanUp(os.Stderr)
	}
	if f.status != nil {
		last.ExitCode = f.status.ExitStatus()
		if f.status.Signaled() {
			last.ExitCode = 128 + int(f.status.Signal())
		}
	}
	return last
}

// spawn starts j as the leader of a new process group.
func spawn(j job) (pid int, err error) {
	return syscall.ForkExec(j.Path, j.Argv, &syscall.ProcAttr{
		Dir: j.Dir, Env: j.Env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
}

// reap collects the children that have ended and reports whether any are left.
func (f *processTree) reap() bool {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil); {
		case err != nil:
			return false
		case pid == 0:
			return true
		case pid == f.leader && f.status == nil:
			f.status = &status
		}
	}
}

// end sends sig once to the group and to each stray, and reports whether all
// were gone in time. A stray's children become strays when it dies, so the
// search is repeated.
func (f *processTree) end(sig syscall.Signal, within time.Duration) bool {
	signalled := map[int]bool{}
	for deadline := time.Now().Add(within); f.reap() || f.groupExists(); {
		if time.Now().After(deadline) {
			return false
		}
		targets := []int{-f.leader}
		for _, pid := range children() {
			if group, err := syscall.Getpgid(pid); err == nil && group != f.leader {
				targets = append(targets, pid)
			}
		}
		for _, target := range targets {
			if !signalled[target] || sig == syscall.SIGKILL {
				signalled[target] = true
				_ = syscall.Kill(target, sig) // it may have just ended
			}
		}
		select {
		case <-f.exits:
		case <-time.After(10 * time.Millisecond):
		}
	}
	return true
}

// groupExists matters where orphans are not handed to the supervisor.
func (f *processTree) groupExists() bool { return syscall.Kill(-f.leader, 0) == nil }
