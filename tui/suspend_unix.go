//go:build unix

package tui

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"
)

// suspendCommand returns the command that goes back to the shell, or nil if no
// shell with job control started this process: nothing would bring the screen back.
func suspendCommand() tea.Cmd {
	session, err := unix.Getsid(0)
	if group, _ := unix.Getpgid(0); err != nil || session == group {
		return nil
	}
	return tea.Exec(stopJob{}, nil)
}

// stopJob does what tea.Suspend does, but prevents child processes from being
// started meanwhile. A child that is stopped before its exec keeps this
// process from stopping, and the shell would wait for ever.
type stopJob struct{}

func (stopJob) Run() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return err
	}
	<-continued
	return nil
}

func (stopJob) SetStdin(io.Reader)  {}
func (stopJob) SetStdout(io.Writer) {}
func (stopJob) SetStderr(io.Writer) {}
