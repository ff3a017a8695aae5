package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/gitread"
)

type commitArgs struct {
	Message string `json:"message"`
}

func gitCommit(ctx context.Context, c *call, args commitArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	switch {
	case err != nil:
		return approval.Plan{}, err
	case strings.TrimSpace(args.Message) == "":
		return approval.Plan{}, errors.New("the commit message is empty; say what the change does")
	case slices.ContainsFunc(g.status.Entries, func(e gitread.Entry) bool { return e.Conflicted }):
		return approval.Plan{}, &remedy.Error{
			Cause:  errors.New("some files have merge conflicts"),
			Person: "; resolve them and stage them first",
			Model:  "; resolve them and stage them with git_stage first",
		}
	case g.status.Operation != "merge" && !slices.ContainsFunc(g.status.Entries, func(e gitread.Entry) bool { return e.Staged != 0 }):
		return approval.Plan{}, &remedy.Error{
			Cause:  errors.New("nothing is staged"),
			Person: "; stage the changes first",
			Model:  "; stage the changes with git_stage first",
		}
	}
	command := approval.Command{
		Steps: [][]string{{"commit", "--file=-"}}, Stdin: []byte(args.Message), Preview: args.Message, Track: true,
		Notes:         []string{"Commits to " + cmp.Or(g.status.Branch, "a detached HEAD") + "."},
		Preconditions: []approval.Precondition{stagedChanges(), currentBranch()},
	}
	if g.Repo.Top() != g.guard.Root && g.status.Operation == "" {
		// Staged changes outside the workspace are not on the card, so they must stay out.
		if outside, err := g.Repo.StagedOutside(ctx); err != nil || outside {
			return approval.Plan{}, cmp.Or(err, errors.New("changes outside the workspace are staged too, and a commit would take them along; unstage them, or open the whole repository"))
		}
	}
	plan, err := g.plan(ctx, "Commit: "+firstLine(args.Message), command)
	if err == nil {
		plan.Changes, err = g.Staged(ctx)
	}
	return plan, err
}

type branchArgs struct {
	Name   string `json:"name"`
	Action string `json:"action,omitempty" jsonschema:"switch (default; creates if new), create or delete"`
	From   string `json:"from,omitempty" jsonschema:"where a new branch starts"`
}

func gitBranch(ctx context.Context, c *call, args branchArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	err = cmp.Or(err, checkName("branch name", args.Name), checkName("starting point", cmp.Or(args.From, "HEAD")))
	if err != nil {
		return approval.Plan{}, err
	}
	branches, err := g.Repo.Branches(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	exists := slices.ContainsFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == args.Name })
	if !exists && args.From == "" && args.Action != "delete" {
		args.From, err = g.remoteBranch(branches, args.Name)
		if err != nil {
			return approval.Plan{}, err
		}
		if args.From != "" {
			_, args.Name, _ = strings.Cut(args.From, "/")
		}
		exists = slices.ContainsFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == args.Name })
		if exists {
			args.From = ""
		}
	}
	var summary string
	var step []string
	tip := cmp.Or(args.From, "HEAD")
	switch action := cmp.Or(args.Action, "switch"); {
	case !slices.Contains([]string{"switch", "create", "delete"}, action):
		return approval.Plan{}, fmt.Errorf("the action is %q; it must be switch, create or delete", action)
	case args.Name == g.status.Branch:
		return approval.Plan{}, fmt.Errorf("%s is the current branch; name another", args.Name)
	case action == "delete" && !exists:
		return approval.Plan{}, fmt.Errorf("there is no branch %s; `git branch` lists them", args.Name)
	case action == "delete":
		summary = "Delete branch "
		step = []string{"branch", "--delete", args.Name}
		tip = "refs/heads/" + args.Name
	case exists && (action == "create" || args.From != ""):
		return approval.Plan{}, fmt.Errorf("the branch %s already exists; switch to it, or choose another name", args.Name)
	case exists:
		summary = "Switch to branch "
		step = []string{"switch", "--no-overwrite-ignore", args.Name}
		tip = "refs/heads/" + args.Name
	case action == "create":
		summary = "Create branch "
		step = []string{"branch", args.Name, tip}
	default:
		summary = "Create and switch to branch "
		step = []string{"switch", "--no-overwrite-ignore", "--create", args.Name}
		if args.From != "" {
			step = append(step, args.From)
		}
	}
	command := approval.Command{Steps: [][]string{step}}
	if !g.status.Unborn || tip != "HEAD" {
		command.Preview, err = g.read(ctx, "log", "--no-walk", "--format=The branch is at %h %s", tip, "--")
		if err != nil {
			return approval.Plan{}, err
		}
		command.Preconditions = []approval.Precondition{{What: tip, Git: []string{"rev-parse", tip}}}
	}
	if step[0] == "switch" && tip != "HEAD" {
		files, _ := g.read(ctx, "diff", "--stat", "HEAD", tip, "--") // there is no HEAD before the first commit
		command.Preview += "\n\n" + cmp.Or(files, "No file differs.")
		command.Track = true
		if g.Repo.Top() != g.guard.Root {
			command.Writable = []string{g.Repo.Top()}
			command.Notes = append(command.Notes, "Files of the repository outside the workspace change too. They are not listed, and if any does, undo cannot take the switch back.")
		}
	}
	return g.plan(ctx, summary+args.Name, command)
}

// remoteBranch returns the remote branch that a new branch of the given name starts from, or "".
func (g *gitCall) remoteBranch(branches []gitread.Branch, name string) (string, error) {
	var candidates []string
	for _, b := range branches {
		_, short, _ := strings.Cut(b.Name, "/")
		if b.Remote && b.Name == name {
			return name, nil
		}
		if b.Remote && short == name {
			candidates = append(candidates, b.Name)
		}
	}
	preferred := g.settings.Get("checkout.defaultremote") + "/" + name
	switch {
	case len(candidates) == 0:
		return "", nil
	case len(candidates) == 1:
		return candidates[0], nil
	case slices.Contains(candidates, preferred):
		return preferred, nil
	}
	return "", fmt.Errorf("several remotes have a branch %s; name one of %s", name, strings.Join(candidates, ", "))
}
