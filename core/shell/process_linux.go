package shell

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"kazma/core/internal/writelog"
)

// selfPath names the running program even after an upgrade has replaced its file.
func selfPath() (string, error) { return "/proc/self/exe", nil }

// start starts j. Any process that j orphans, by setsid or a double fork, becomes a child of this
// process. The recorder, if any, records j's writes.
func start(j job, recorder *writelog.Recorder) (pid int, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("adopt its orphans: %w", err)
	}
	if !j.Launch.NeedsEnter() && recorder == nil {
		return spawn(j)
	}
	// Landlock and the recorder apply to one thread and the processes that it forks. The goroutine never
	// unlocks its thread, so the thread ends with it, and the rest of the supervisor stays unrestricted.
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		err = j.Launch.Enter()
		if err != nil {
			return
		}
		if recorder != nil {
			recorder.Follow()
		}
		pid, err = spawn(j)
	}()
	<-done
	return pid, err
}

// children lists this process's children. They are safe to signal, because the system cannot reuse a
// child's id until this process has reaped it.
func children() (pids []int) {
	self := os.Getpid()
	for _, p := range processes() {
		if p.parent == self {
			pids = append(pids, p.pid)
		}
	}
	return pids
}

// adoptOrphans makes this process the parent of whatever a killed supervisor leaves, until stop is called.
func adoptOrphans() (stop func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // the supervisor reports it if this cannot be done
	return func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) }
}

// killChildren kills every child of this process, and then theirs as it adopts them.
func killChildren() {
	self := os.Getpid()
	idle := 0
	// A process that ends while the list is read can hide its children from that one look.
	for deadline := time.Now().Add(killTime); idle < 2 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		idle++
		for _, p := range processes() {
			if p.parent == self && p.state != "Z" {
				idle = 0
				_ = unix.Kill(p.pid, unix.SIGKILL) // it may have just ended
			}
		}
	}
}

// sessionGroups lists the process groups of a session.
func sessionGroups(session int) (groups []int) {
	for _, p := range processes() {
		if p.session == session && p.group > 1 {
			groups = append(groups, p.group)
		}
	}
	return groups
}

type process struct {
	pid, parent, group, session int
	// state is "Z" for a process that has ended and has not been reaped.
	state string
}

func processes() (list []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // empty if it has just ended
		afterName := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		p := process{pid: pid}
		if _, err := fmt.Sscan(afterName, &p.state, &p.parent, &p.group, &p.session); err == nil {
			list = append(list, p)
		}
	}
	return list
}
