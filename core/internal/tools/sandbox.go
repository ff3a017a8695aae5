package tools

import (
	"fmt"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/core/shell"
	"kazma/core/workspace"
)

// placeInSandbox decides whether a command in a sandbox is cut off. One that needs more is not, and so becomes a card.
func (c *call) placeInSandbox(command *approval.Command) error {
	layout, err := c.tree.Sandbox().Layout()
	if err != nil {
		return err
	}
	needs := command.Needs
	programs := command.Steps
	if command.Script != nil {
		for _, part := range command.Script.Parts {
			programs = append(programs, part.Words)
		}
		ofOperands, err := c.needsOfOperands(*command.Script)
		if err != nil {
			return err
		}
		needs = append(needs, ofOperands...)
	}
	for _, words := range programs {
		if need := shell.Need(words); need != "" && len(command.Needs) == 0 {
			needs = append(needs, need)
		}
	}
	slices.Sort(needs)
	command.Sandbox = &approval.InSandbox{Needs: slices.Compact(needs)}
	switch {
	case command.Image != "":
		command.Sandbox.Cause = "code runs in a container, which sees the secret files"
	case !layout.CutOff:
		command.Sandbox.Cause = layout.Cause
	default:
		command.Sandbox.CutOff = len(needs) == 0
	}
	return nil
}

// needsOfOperands returns what a command line's paths need. It refuses a path that would reach the user's own files.
func (c *call) needsOfOperands(script shell.Command) (needs []string, err error) {
	copied := c.guard.Copy
	for _, operand := range script.Paths(c.guard.ShownPath(c.guard.Root), c.config.Home) {
		written := workspace.Absolute(c.guard.Root, operand.Path)
		if !copied.SamePath && workspace.Within(copied.Original, written) && !workspace.Within(copied.Folder, written) {
			return nil, &remedy.Error{
				Cause:  fmt.Errorf("%w: %s is in the user's own tree, and this command runs in a sandbox", workspace.ErrDenied, operand.Path),
				Person: "; give a relative path", Model: "; give a relative path",
			}
		}
		abs, err := c.guard.Real(operand.Path)
		switch {
		case err != nil: // the policy refuses it
		case c.checkSecret(operand.Path, abs) != nil:
			needs = append(needs, "the secret file "+filepath.Base(abs))
		case operand.Write && !workspace.Within(copied.Folder, abs):
			needs = append(needs, "to write "+abs+", outside the sandbox")
		}
	}
	return needs, nil
}

// staysInSandbox reports whether edits change nothing but the sandbox, and give no secret file another name.
// For each that does not, it adds a note.
func (c *call) staysInSandbox(plan *approval.Plan) bool {
	stays := true
	for _, change := range plan.Changes {
		if reason := c.leavesSandbox(change); reason != "" {
			plan.Notes[change.Path] = append(plan.Notes[change.Path], "needs a decision in mode sandbox too, since "+reason)
			stays = false
		}
	}
	return stays
}

func (c *call) leavesSandbox(change changeset.Change) (reason string) {
	switch {
	case filepath.IsAbs(change.Path) || filepath.IsAbs(change.From):
		return "it is outside the workspace"
	case change.From != "" && c.secrets.IsFile(c.ctx, workspace.Absolute(c.guard.Root, change.From)):
		return "it moves a secret file"
	}
	return ""
}
