package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/workspace"
	"kazma/gitread"
)

// assess flags what is unusual in an agent's edits, and marks the plan as routine if nothing is.
// Only the modes edits and sandbox treat routine plans differently, so the slower checks are made only there.
func (c *call) assess(plan *approval.Plan) {
	if plan.Notes == nil {
		return // the edits have failed
	}
	routine := c.caller.Mode == config.ModeEdits
	var unusual map[string]string
	if routine {
		unusual = c.unusualPaths(plan.Changes)
	}
	for _, change := range plan.Changes {
		if line, text := findPlaceholder(change); text != "" {
			note := fmt.Sprintf("line %d (%q) looks like a placeholder for code that this removes; if so, that code is lost", line, approval.FirstLine(text))
			plan.Notes[change.Path] = append(plan.Notes[change.Path], note)
			routine = false
		}
		if reason := cmp.Or(unusual[change.Path], unusual[change.From]); reason != "" {
			plan.Notes[change.Path] = append(plan.Notes[change.Path], "needs a decision in mode edits too, since "+reason)
			routine = false
		}
	}
	if c.caller.Mode == config.ModeSandbox && c.tree.Sandbox() != nil {
		routine = c.staysInSandbox(plan)
	}
	plan.Routine = routine
}

// unusualPaths says, for each changed path that is not an ordinary file of the workspace, why it is not.
func (c *call) unusualPaths(changes changeset.Set) map[string]string {
	unusual := map[string]string{}
	var inside []string
	for _, change := range changes.Flatten() {
		switch path := workspace.Absolute(c.guard.Root, change.Path); {
		case !workspace.Within(c.guard.Root, path):
			unusual[change.Path] = "it is outside the workspace"
		case c.secrets.IsFile(c.ctx, path) || change.Before == nil && c.vault.HasSecretName(path):
			unusual[change.Path] = "it is a secret file"
		default:
			inside = append(inside, change.Path)
		}
	}
	ignored, err := c.ignored(inside)
	reason := "git ignores it"
	if err != nil {
		ignored, reason = inside, "git cannot tell whether it is ignored"
	}
	for _, path := range ignored {
		unusual[path] = reason
	}
	return unusual
}

// ignored returns those of the paths that git ignores. A tracked file is never ignored.
func (c *call) ignored(paths []string) ([]string, error) {
	repo, err := c.tree.Repo()
	if errors.Is(err, gitread.ErrNotRepository) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	matched, err := repo.MatchIgnored(c.ctx, paths)
	if err != nil || len(matched) == 0 {
		return nil, err
	}
	absolute := make([]string, len(matched))
	for i, path := range matched {
		absolute[i] = workspace.Absolute(c.guard.Root, path)
	}
	tracked, err := repo.Tracked(c.ctx, absolute)
	return slices.DeleteFunc(matched, func(path string) bool { return tracked[workspace.Absolute(c.guard.Root, path)] }), err
}
