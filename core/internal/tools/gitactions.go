package tools

import (
	"context"
	"slices"
	"time"

	"kazma/core/gitaction"
	"kazma/core/internal/approval"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/gitread"
)

// The actions in this file are in no catalog, so only a front end can ask for them, and no agent.

// StartGit runs a git action as the user's own, in a terminal, where git can show its progress and ask
// for a password. If it cannot start, the job is nil.
func (r *Registry) StartGit(ctx context.Context, action gitaction.Action, options approval.JobOptions) (job *approval.Job, result approval.Result) {
	defer r.logCall(approval.User, action.Name(), time.Now(), &result)
	plan, err := r.newCall(ctx, approval.UserCaller()).plan(func(c *call) (approval.Plan, error) { return c.planGit(ctx, action, true) })
	if err != nil {
		return nil, approval.Failure(err)
	}
	options.WithoutUndo = options.WithoutUndo || plan.Command.OptionalUndo
	return approval.JobsOf(r.queue).Start(ctx, action.Name(), plan, options)
}

// DoGit runs a git action as the user's own, with no terminal.
func (r *Registry) DoGit(ctx context.Context, action gitaction.Action) approval.Result {
	return r.perform(ctx, action.Name(), func(c *call) (approval.Plan, error) { return c.planGit(ctx, action, false) })
}

func (c *call) planGit(ctx context.Context, action gitaction.Action, inTerminal bool) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	return g.planAction(ctx, action, inTerminal)
}

func (g *gitCall) planAction(ctx context.Context, action gitaction.Action, inTerminal bool) (approval.Plan, error) {
	planned, err := gitaction.Repository{Repo: g.Repo, Status: g.status, Settings: g.settings, InTerminal: inTerminal}.Plan(ctx, action)
	if err != nil {
		return approval.Plan{}, err
	}
	plan, err := g.plan(ctx, planned.Summary, planned.Command)
	if err == nil && planned.DiscardsEdits {
		plan.Command.OptionalUndo = false
	}
	return plan, err
}

// markGitCommand gives a shell command what a git tool would get, if it only runs git: the
// repository's own folders, which lie outside a linked worktree or a submodule, and a way to sign.
func (c *call) markGitCommand(command *approval.Command) {
	parts := command.Script.Parts
	runsGit := func(part shell.Part) bool { return part.Words[0] == "git" }
	if !slices.ContainsFunc(parts, runsGit) {
		return
	}
	repo, err := c.tree.Repo()
	if err != nil {
		return
	}
	command.Commits = slices.ContainsFunc(parts, func(part shell.Part) bool {
		return runsGit(part) && slices.ContainsFunc(part.Words, func(word string) bool {
			return slices.Contains([]string{"commit", "merge", "rebase", "cherry-pick", "revert", "am", "pull"}, word)
		})
	})
	onlyGit := !slices.ContainsFunc(parts, func(part shell.Part) bool { return !runsGit(part) && part.Words[0] != "cd" })
	if onlyGit && repo.Prefix() == "" {
		command.Writable = c.gitFoldersOutside(repo)
	}
}

// gitFoldersOutside returns those of a repository's own folders that are not in the workspace.
func (c *call) gitFoldersOutside(repo *gitread.Repo) []string {
	dirs := slices.Compact([]string{repo.GitDir(), repo.CommonDir()})
	return slices.DeleteFunc(dirs, func(dir string) bool { return workspace.Within(c.guard.Root, dir) })
}
