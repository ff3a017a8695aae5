//go:build unix

package screentest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// terminal is one run of the program.
type terminal struct {
	cmd     *exec.Cmd
	pty     *os.File
	changed chan struct{} // signalled after each piece of output
	exited  chan struct{} // closed once the program has ended and its output is read

	mu     sync.Mutex
	screen *vt.Emulator
	output bytes.Buffer
}

// Launch starts the program, ending any earlier run, and does not wait for it:
// a benchmark times Launch and Sees together. Any args replace the earlier ones.
func (a *App) Launch(args ...string) *App {
	a.t.Helper()
	a.Kill()
	if len(args) > 0 {
		a.args = args
	}
	term := &terminal{
		cmd: a.command(a.program, a.args...), screen: vt.NewEmulator(a.width, a.height),
		changed: make(chan struct{}, 1), exited: make(chan struct{}),
	}
	var err error
	term.pty, err = pty.StartWithSize(term.cmd, a.winsize())
	a.check(err)
	a.term = term
	go term.forwardReplies()
	go term.read()
	return a
}

func (a *App) winsize() *pty.Winsize {
	return &pty.Winsize{Cols: uint16(a.width), Rows: uint16(a.height)}
}

// forwardReplies copies the emulator's replies to the program. It keeps reading after the
// program has ended, because the emulator blocks until its output is read.
func (t *terminal) forwardReplies() {
	_, _ = io.Copy(t.pty, t.screen)
	_, _ = io.Copy(io.Discard, t.screen)
}

func (t *terminal) read() {
	defer close(t.exited)
	buf := make([]byte, 64<<10)
	for {
		n, err := t.pty.Read(buf)
		t.mu.Lock()
		t.output.Write(buf[:n])
		_, _ = t.screen.Write(buf[:n])
		t.mu.Unlock()
		select {
		case t.changed <- struct{}{}:
		default:
		}
		if err != nil {
			break
		}
	}
	_ = t.cmd.Wait() // ExitCode reports it
	_ = t.screen.InputPipe().(io.Closer).Close()
	_ = t.pty.Close()
}

func (t *terminal) ended() bool {
	select {
	case <-t.exited:
		return true
	default:
		return false
	}
}

// Restart is Launch, and waits until the program has drawn something.
func (a *App) Restart(args ...string) *App {
	a.t.Helper()
	return a.Launch(args...).Until("a first frame", func() bool { return a.Screen() != "" })
}

// Kill ends the program at once, as kill -9 does.
func (a *App) Kill() *App {
	if a.term != nil && !a.term.ended() {
		_ = syscall.Kill(-a.Pid(), syscall.SIGKILL) // it may have just ended
		<-a.term.exited
	}
	return a
}

// Signal sends the program a signal. SIGHUP is what closing its terminal sends.
func (a *App) Signal(sig syscall.Signal) *App {
	a.t.Helper()
	a.check(a.term.cmd.Process.Signal(sig))
	return a
}

// Pid returns the program's process id.
func (a *App) Pid() int { return a.term.cmd.Process.Pid }

// ExitCode waits for the program to end, and returns its status.
func (a *App) ExitCode() int {
	a.t.Helper()
	a.Until("the program to end", a.term.ended)
	return a.term.cmd.ProcessState.ExitCode()
}

// Resize changes the terminal's size.
func (a *App) Resize(width, height int) *App {
	a.t.Helper()
	a.width = width
	a.height = height
	a.Inspect(func(screen *vt.Emulator) { screen.Resize(width, height) })
	a.check(pty.Setsize(a.term.pty, a.winsize()))
	return a
}

// Inspect calls look with the emulator locked, to examine styles, the cursor or terminal modes.
func (a *App) Inspect(look func(screen *vt.Emulator)) {
	a.term.mu.Lock()
	defer a.term.mu.Unlock()
	look(a.term.screen)
}

// Output returns every byte that this run has written to the terminal.
func (a *App) Output() (raw string) {
	a.Inspect(func(*vt.Emulator) { raw = a.term.output.String() })
	return raw
}
