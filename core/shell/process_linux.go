package shell

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// selfPath names the running program even after an upgrade has replaced its file.
func selfPath() (string, error) { return "/proc/self/exe", nil }

// start starts j so that whatever it orphans, by setsid or a double fork,
// becomes a child of this process.
func start(j job) (pid int, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("adopt its orphans: %w", err)
	}
	if j.Writable == nil {
		return spawn(j)
	}
	// Landlock binds one thread and what it forks. Left locked, that thread ends
	// with the goroutine, and the supervisor stays free to clean up.
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if err = restrictWrites(j.Writable); err == nil {
			pid, err = spawn(j)
		}
	}()
	<-done
	return pid, err
}

// children lists this process's children. Until it reaps one, the id cannot
// pass to a stranger, so they are safe to signal.
func children() (pids []int) {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // empty if it has just ended
		// After the name, which may hold anything, come the state and the parent.
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 && fields[1] == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
