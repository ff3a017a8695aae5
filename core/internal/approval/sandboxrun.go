package approval

import (
	"context"
	"errors"
	"regexp"

	"kazma/core/internal/confine"
	"kazma/core/internal/sandbox"
	"kazma/core/shell"
	"kazma/core/workspace"
)

// InSandbox says how a command runs in a sandbox.
type InSandbox struct {
	// CutOff says that the command is cut off from the network, the user's sockets and secrets. Only then may it run unasked.
	CutOff bool `json:"cut_off,omitempty"`
	// Needs says what a command needs that it would lack if it were cut off.
	Needs []string `json:"needs,omitempty"`
	// Cause says why no command can be cut off here, if none can.
	Cause string `json:"cause,omitempty"`
}

func (c *Command) isCutOff() bool { return c.Sandbox != nil && c.Sandbox.CutOff }

// enterSandbox makes a command run in the executor's tree, if that is a sandbox.
func (x *executor) enterSandbox(ctx context.Context, guard *workspace.Guard, spec *shell.Spec, command *Command, decision Decision) {
	files := x.tree.Sandbox()
	if files == nil || command.Image != "" {
		return
	}
	spec.Env = sandbox.Env(spec.Env, guard.Copy)
	inSandbox := commandInSandbox{ctx: ctx, files: files, confined: !decision.Unconfined, cutOff: command.isCutOff() && !decision.Unconfined}
	for _, grant := range guard.Grants {
		inSandbox.granted = append(inSandbox.granted, grant.Path)
	}
	if guard.Copy.SamePath || inSandbox.cutOff {
		spec.Sandbox = inSandbox
	}
}

// commandInSandbox is the confine.Sandbox of a command that sees the copy at the workspace's path.
type commandInSandbox struct {
	ctx              context.Context
	files            *sandbox.Copy
	confined, cutOff bool
	granted          []string
}

// Prepare implements confine.Sandbox.
func (c commandInSandbox) Prepare(command confine.Command) (confine.Launch, error) {
	layout, err := c.files.Layout()
	switch {
	case err != nil:
		return confine.Launch{}, err
	case c.cutOff && !layout.CutOff:
		return confine.Launch{}, errors.New("the command was not started, since it cannot be cut off: " + layout.Cause)
	case c.cutOff:
		return c.files.CutOffView(c.ctx, layout, c.granted).Prepare(command)
	}
	view := c.files.View(layout)
	view.LimitWrites = c.confined
	return view.Prepare(command)
}

// cutOffIfPossible returns the confinement for a git command of Kazma's own, and the paths that it then sees. In a sandbox,
// an agent has written the repository's config unasked, and that can name programs.
func (x *executor) cutOffIfPossible(ctx context.Context) (_ confine.Sandbox, shown func(path string) string) {
	if files := x.tree.Sandbox(); files != nil {
		if layout, err := files.Layout(); err != nil || layout.CutOff {
			return commandInSandbox{ctx: ctx, files: files, cutOff: true}, files.ForGuard(layout).InOriginal
		}
	}
	return nil, func(path string) string { return path }
}

// explainSandbox adds the remedy if a command seems to have failed because it ran in a sandbox.
func (r *Result) explainSandbox(command *Command) {
	lacksAccess := regexp.MustCompile(`(?i)network is unreachable|resolve host|name resolution|ENOTFOUND|EAI_AGAIN|ENETUNREACH|no such host|dial tcp|dns error|` +
		`connection refused|ECONNREFUSED|could(n't| not) connect|failed to connect|docker\.sock|read-only file system`)
	switch {
	case regexp.MustCompile(`(?i)resource busy|EBUSY`).MatchString(r.Output):
		r.addNote("In a sandbox, a large ignored folder can be emptied, but not removed or renamed. A secret file cannot be changed by a command that is cut off")
	case command.isCutOff() && lacksAccess.MatchString(r.Output):
		r.addNote("The command was cut off: it had no network but a loopback of its own, and could write only in the sandbox")
		r.modelNote = "Start a server and its client in one command. If the command needs more, call shell_exec again with needs, and the user is asked"
	}
}
