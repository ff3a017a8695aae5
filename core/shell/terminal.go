package shell

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/creack/pty"
)

// Terminal is an emulated terminal. Read gives what the user types, and Write takes the command's output.
type Terminal interface {
	io.ReadWriter
	// OnResize calls resized with the size now, and again whenever that changes. It replaces the earlier function.
	OnResize(resized func(width, height int))
}

// runInTerminal runs a job on a pseudo-terminal, or on pipes where the system has none.
func runInTerminal(ctx context.Context, j job, spec Spec) (Outcome, error) {
	ours, theirs, err := pty.Open()
	if err != nil {
		return runOnPipes(ctx, j, spec)
	}
	defer ours.Close()
	spec.Terminal.OnResize(func(width, height int) {
		_ = pty.Setsize(ours, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}) // the earlier size stays
	})
	defer spec.Terminal.OnResize(func(int, int) {})
	j.HasTerminal = true
	j.Env = terminalEnv(j.Env, j.Dir, theirs.Name())
	copyInBackground(ours, spec.Terminal)
	return runConnected(ctx, j, spec, theirs, theirs, copyInBackground(spec.Terminal, ours))
}

// terminalEnv replaces the variables that describe the terminal in which Kazma itself runs.
func terminalEnv(env []string, dir, device string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return oneOf(name, "PWD TERM TERM_PROGRAM TERM_PROGRAM_VERSION TERMINFO COLUMNS LINES GPG_TTY KITTY_WINDOW_ID")
	})
	return append(env, "TERM=xterm-256color", "PWD="+dir, "GPG_TTY="+device)
}

// runOnPipes does the part of a terminal's work that a prompt needs: it echoes and edits a line of input, and ends lines of output.
func runOnPipes(ctx context.Context, j job, spec Spec) (Outcome, error) {
	pipes, err := openPipes(2)
	if err != nil {
		return Outcome{}, err
	}
	input, output := pipes[0], pipes[1]
	defer input.reader.Close()
	defer input.writer.Close()
	defer output.reader.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	j.Env = append(slices.Clip(j.Env), "PYTHONUNBUFFERED=1")
	copyInBackground(&lineEditor{program: input.writer, echo: spec.Terminal, interrupt: cancel}, spec.Terminal)
	return runConnected(ctx, j, spec, input.reader, output.writer, copyInBackground(lineEnder{spec.Terminal}, output.reader))
}

// runConnected runs a job, closes its output, and waits until that has been copied. It does not
// wait long, since a process that could not be ended may keep the output open.
func runConnected(ctx context.Context, j job, spec Spec, input, output *os.File, copied <-chan struct{}) (Outcome, error) {
	drainTime := 5 * time.Second
	if j.KeepsDaemons {
		drainTime = time.Second // here it is usual for a process to keep the output open
	}
	end, err := executeAndLog(ctx, j, spec.Log, input, output)
	output.Close()
	select {
	case <-copied:
	case <-time.After(drainTime):
	}
	return Outcome{ExitCode: end.ExitCode, Cancelled: end.Stopped, Confined: j.Launch.Confined(), LeftProcesses: end.LeftProcesses}, err
}

// copyInBackground copies until either side is closed, and then closes the channel.
func copyInBackground(to io.Writer, from io.Reader) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = io.Copy(to, from) // a pseudo-terminal reports its end as an error
	}()
	return done
}

// lineEnder adds the carriage return that a terminal needs before each line feed.
type lineEnder struct{ terminal io.Writer }

func (l lineEnder) Write(output []byte) (int, error) {
	_, err := l.terminal.Write(bytes.ReplaceAll(output, []byte("\n"), []byte("\r\n")))
	return len(output), err
}

// lineEditor gathers keys into lines for a program that reads a pipe.
type lineEditor struct {
	program   io.WriteCloser
	echo      io.Writer
	interrupt func()
	line      []byte
}

func (l *lineEditor) Write(keys []byte) (int, error) {
	const ctrlC, ctrlD, escape, backspace = 3, 4, 0x1b, 0x7f
	var err error
	for _, key := range keys {
		switch {
		case err != nil || key == escape: // the rest is the code of a key such as an arrow
			return len(keys), err
		case key == ctrlC:
			l.interrupt()
		case key == ctrlD:
			err = l.program.Close()
		case key == '\r':
			_, _ = io.WriteString(l.echo, "\r\n")
			_, err = l.program.Write(append(l.line, '\n'))
			l.line = nil
		case key == backspace && len(l.line) > 0:
			_, size := utf8.DecodeLastRune(l.line)
			l.line = l.line[:len(l.line)-size]
			_, err = io.WriteString(l.echo, "\b \b")
		case key >= ' ' && key != backspace:
			l.line = append(l.line, key)
			_, err = l.echo.Write([]byte{key})
		}
	}
	return len(keys), err
}
