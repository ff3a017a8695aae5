package pane

import (
	"context"
	"fmt"
	"io"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/visible"
)

// LaunchCommand is Launch for a change that runs a command line. If the command may ask for
// a passphrase, the screen releases the terminal while it runs. Otherwise both programs
// would read the keyboard, and each would get only some of the keys.
func (e *Env) LaunchCommand(command string, call func(context.Context) ide.Result, then func(ide.Result)) {
	e.Await(func(ctx context.Context) func() {
		if !e.Workspace.Git.MayAskPassphrase(ctx, command) {
			return func() { e.Launch(call, then) }
		}
		return func() { e.Foreground(command, call, then) }
	})
}

// Foreground makes a change while the screen has released the terminal.
func (e *Env) Foreground(command string, call func(context.Context) ide.Result, then func(ide.Result)) {
	foreground := &foregroundCommand{command: command, call: func() ide.Result { return call(e.Ctx) }}
	e.Cmd(tea.Exec(foreground, func(err error) tea.Msg {
		if foreground.result.Status == "" {
			foreground.result = ide.Failure(fmt.Errorf("cannot give the terminal to %s: %w", command, err))
		}
		return Done(func() { then(foreground.result) })
	}))
}

// foregroundCommand is a change that runs while the screen has released
// the terminal. It implements tea.ExecCommand.
type foregroundCommand struct {
	command string
	call    func() ide.Result
	out     io.Writer
	result  ide.Result
}

func (l *foregroundCommand) Run() error {
	fmt.Fprintf(l.out, "Kazma is running %s, which may ask for your passphrase.\n", visible.Line(l.command))
	l.result = l.call()
	return nil
}

func (l *foregroundCommand) SetStdin(io.Reader)      {}
func (l *foregroundCommand) SetStdout(out io.Writer) { l.out = out }
func (l *foregroundCommand) SetStderr(io.Writer)     {}
