//go:build unix

package shell

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// An attached program, its supervisor and Kazma are in one process group. A signal from the terminal reaches all
// three, and one that is sent to Kazma's process id reaches only Kazma. So Kazma tells the supervisor of each signal
// that it gets, and the supervisor passes on those that it did not get itself.

// sameSignalTime is how far apart Kazma and the supervisor may notice one signal.
const sameSignalTime = 100 * time.Millisecond

// relayedSignals returns the signals that an attached program gets in Kazma's place. One that Kazma was started to ignore stays ignored.
func relayedSignals() (relayed []os.Signal) {
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(sig) {
			relayed = append(relayed, sig)
		}
	}
	return relayed
}

// reportSignals writes the number of each signal that this process gets to the supervisor, until stop is called.
func reportSignals(supervisor io.Writer) (stop func()) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, relayedSignals()...)
	go func() {
		for sig := range signals {
			_, _ = supervisor.Write([]byte{byte(sig.(syscall.Signal))}) // the program may have just ended
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// superviseAttached is supervise for a program on the user's terminal.
func superviseAttached(j job, jobPipe *bufio.Reader) report {
	tree := processTree{attached: true, exits: make(chan os.Signal, 1)}
	signal.Notify(tree.exits, syscall.SIGCHLD)
	own := make(chan os.Signal, 8)
	signal.Notify(own, relayedSignals()...)
	reported := readSignals(jobPipe)
	defer keepForeground()()
	var err error
	tree.leader, err = start(j, nil)
	if err != nil {
		return report{Done: true, Error: fmt.Sprintf("cannot run %s: %v", j.Argv[0], err)}
	}
	var last ending
	received := map[os.Signal]time.Time{}
	for tree.status == nil && !last.Stopped {
		select {
		case <-tree.exits:
			tree.reap()
		case sig := <-own:
			received[sig] = time.Now()
		case sig, open := <-reported:
			last.Stopped = !open
			if open && time.Since(received[sig]) > 3*sameSignalTime {
				_ = syscall.Kill(tree.leader, sig) // it may have just ended
			}
		}
	}
	last.LeftProcesses = tree.endAll(last.Stopped)
	last.ExitCode = tree.exitCode()
	return report{Done: true, End: last}
}

// readSignals returns the signals that Kazma reports, each after sameSignalTime. The channel closes when Kazma ends.
func readSignals(jobPipe *bufio.Reader) <-chan syscall.Signal {
	signals := make(chan syscall.Signal)
	go func() {
		defer close(signals)
		for {
			number, err := jobPipe.ReadByte()
			if err != nil {
				return
			}
			time.Sleep(sameSignalTime)
			signals <- syscall.Signal(number)
		}
	}()
	return signals
}

// keepForeground returns a function that gives the terminal back to this process group, if it has it now. A
// shell takes the terminal for itself, and does not give it back if it is killed.
func keepForeground() (restore func()) {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return func() {}
	}
	foreground := func() int {
		group, _ := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP) // 0 is no group
		return group
	}
	hadIt := foreground() == syscall.Getpgrp()
	return func() {
		defer terminal.Close()
		// If the group that has the terminal still exists, it is the user's shell, which has put Kazma in the background.
		if group := foreground(); hadIt && group > 0 && syscall.Kill(-group, 0) != nil {
			signal.Ignore(syscall.SIGTTOU)
			_ = unix.IoctlSetPointerInt(int(terminal.Fd()), unix.TIOCSPGRP, syscall.Getpgrp()) // the user's shell takes it back in any case
		}
	}
}
