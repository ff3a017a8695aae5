package runpane

import (
	"context"
	"strings"

	"kazma/core/ide"
	"kazma/tui/keymap"
)

// sandboxCommandKey is where the last command that was typed for a sandbox is remembered. It is
// kept apart from the workspace's, so that such a command is never run again in the user's own files.
const sandboxCommandKey = "sandbox command"

// shellCommand starts the user's shell.
const shellCommand = `exec "${SHELL:-sh}"`

// invocation is a command line that the user has typed, and where it runs.
type invocation struct {
	command string
	// sandbox is the name of a sandbox, or "" for the user's own files.
	sandbox string
}

// AskForCommandIn implements pane.SandboxRunner.
func (m *Model) AskForCommandIn(sandbox string) {
	m.Await(func(ctx context.Context) func() {
		last, _ := m.Workspace.Drafts.State(ctx, sandboxCommandKey) // after an error, there is no last command
		if len(last) == 0 {
			last, _ = m.Workspace.Drafts.State(ctx, commandKey)
		}
		return func() {
			const about = "It runs on the sandbox's copy, with your network and logins. What it changes there goes on the sandbox's card."
			m.PromptSelected("Run in the sandbox "+sandbox, about, string(last), func(command string) {
				command = strings.TrimSpace(command)
				if command != "" {
					m.Focus(keymap.Run)
					m.run(invocation{command, sandbox})
				}
			})
		}
	})
}

// OpenShellIn implements pane.SandboxRunner. If a shell is open there already, it goes to that one.
func (m *Model) OpenShellIn(sandbox string) {
	shell := invocation{shellCommand, sandbox}
	for _, t := range m.tabs {
		if t.invocation() == shell && !t.ended {
			m.current = t
			m.Focus(keymap.Run)
			return
		}
	}
	m.Focus(keymap.Run)
	m.run(shell)
}

// startJob starts a command where it is meant to run.
func (m *Model) startJob(ctx context.Context, what invocation, options ide.JobOptions) (*ide.Job, ide.Result) {
	if what.sandbox == "" {
		return m.Workspace.Jobs.Start(ctx, what.command, options)
	}
	return m.Workspace.Sandboxes.StartJob(ctx, what.sandbox, what.command, options)
}

// remember stores a command as the last one of its kind. If that fails, the command runs all the same.
func (m *Model) remember(ctx context.Context, what invocation) {
	switch {
	case what.sandbox == "":
		_ = m.Workspace.Drafts.SetState(ctx, commandKey, []byte(what.command))
	case what.command != shellCommand:
		_ = m.Workspace.Drafts.SetState(ctx, sandboxCommandKey, []byte(what.command))
	}
}
