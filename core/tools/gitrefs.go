package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/approval"
	"kazma/gitread"
)

type commitArgs struct {
	Message string `json:"message" jsonschema:"a short subject line, then a blank line and the reason"`
}

func gitCommit(ctx context.Context, c *call, args commitArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	switch {
	case err != nil:
		return approval.Plan{}, err
	case strings.TrimSpace(args.Message) == "":
		return approval.Plan{}, errors.New("the commit message is empty; say what the change does")
	case slices.ContainsFunc(g.status.Entries, func(e gitread.Entry) bool { return e.Conflicted }):
		return approval.Plan{}, errors.New("some files have merge conflicts; resolve them and stage them with git_stage first")
	case g.status.Operation != "merge" && !slices.ContainsFunc(g.status.Entries, func(e gitread.Entry) bool { return e.Staged != 0 }):
		return approval.Plan{}, errors.New("nothing is staged; stage the changes with git_stage first")
	}
	command := approval.Command{
		Steps: [][]string{{"commit", "--cleanup=whitespace", "--file=-"}}, Stdin: []byte(args.Message), Preview: args.Message, Track: true,
		Notes:    []string{"Commits to " + cmp.Or(g.status.Branch, "a detached HEAD") + "."},
		Premises: []approval.Premise{stagedChanges(), currentBranch()},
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
	Action string `json:"action,omitempty" jsonschema:"switch (the default; makes the branch if it is new), create (without switching) or delete (only if it is merged)"`
	From   string `json:"from,omitempty" jsonschema:"where a new branch starts; HEAD if left out"`
}

func gitBranch(ctx context.Context, c *call, args branchArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err = cmp.Or(err, checkName("branch name", args.Name), checkName("starting point", cmp.Or(args.From, "HEAD"))); err != nil {
		return approval.Plan{}, err
	}
	branches, err := g.Repo.Branches(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	exists := slices.ContainsFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == args.Name })
	if remote := slices.IndexFunc(branches, func(b gitread.Branch) bool {
		_, short, _ := strings.Cut(b.Name, "/")
		return b.Remote && (short == args.Name || b.Name == args.Name)
	}); !exists && args.From == "" && remote >= 0 && args.Action != "delete" {
		args.From = branches[remote].Name
		_, args.Name, _ = strings.Cut(args.From, "/")
		if exists = slices.ContainsFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == args.Name }); exists {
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
		summary, step, tip = "Delete branch ", []string{"branch", "--delete", args.Name}, "refs/heads/"+args.Name
	case exists && (action == "create" || args.From != ""):
		return approval.Plan{}, fmt.Errorf("the branch %s already exists; switch to it, or choose another name", args.Name)
	case exists:
		summary, step, tip = "Switch to branch ", []string{"switch", "--no-overwrite-ignore", args.Name}, "refs/heads/"+args.Name
	case action == "create":
		summary, step = "Create branch ", []string{"branch", args.Name, tip}
	default:
		summary, step = "Create and switch to branch ", []string{"switch", "--no-overwrite-ignore", "--create", args.Name}
		if args.From != "" {
			step = append(step, args.From)
		}
	}
	command := approval.Command{Steps: [][]string{step}}
	if !g.status.Unborn || tip != "HEAD" {
		if command.Preview, err = g.read(ctx, "log", "--no-walk", "--format=The branch is at %h %s", tip, "--"); err != nil {
			return approval.Plan{}, err
		}
		command.Premises = []approval.Premise{{What: tip, Git: []string{"rev-parse", tip}}}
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

type pushArgs struct {
	Remote string `json:"remote,omitempty" jsonschema:"the branch's own remote, or origin, if left out"`
	Branch string `json:"branch,omitempty" jsonschema:"the current branch if left out"`
}

func gitPush(ctx context.Context, c *call, args pushArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	branches, err := g.Repo.Branches(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	name := cmp.Or(args.Branch, g.status.Branch)
	at := slices.IndexFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == name })
	if at < 0 {
		return approval.Plan{}, fmt.Errorf("there is no branch %q with a commit to push; commit on a branch first, or name one", name)
	}
	remote, err := g.remote(ctx, args.Remote, branches[at].Upstream)
	if err != nil {
		return approval.Plan{}, err
	}
	ref := "refs/heads/" + name
	commits, err := g.read(ctx, "log", "--sparse", "--format=%h %s", ref, "--not", "--remotes="+remote.Name, "--")
	if err != nil {
		return approval.Plan{}, err
	}
	if slices.ContainsFunc(branches, func(b gitread.Branch) bool { return b.Name == remote.Name+"/"+name && b.ID == branches[at].ID }) {
		return approval.Plan{}, fmt.Errorf("%s/%s is up to date; there is nothing to push", remote.Name, name)
	}
	// Spelt out, so that no setting can add tags, submodules or other branches.
	step := []string{"push", "--no-follow-tags", "--recurse-submodules=no"}
	if branches[at].Upstream == "" {
		step = append(step, "--set-upstream")
	}
	url := cmp.Or(remote.PushURL, remote.URL)
	command := approval.Command{
		Steps:    [][]string{append(step, "--", remote.Name, ref+":"+ref)},
		Notes:    []string{fmt.Sprintf("Pushes %s to %s (%s). A push cannot be undone.", name, remote.Name, url)},
		Preview:  "Commits that " + remote.Name + " is not known to have:\n" + cmp.Or(commits, "none"),
		Premises: []approval.Premise{{What: "The branch " + name, Git: []string{"rev-parse", ref}}, {What: "The remote", Git: []string{"remote", "-v"}}},
	}
	if path := strings.TrimPrefix(url, "file://"); filepath.IsAbs(path) {
		command.Writable = []string{path}
	} else if strings.HasPrefix(path, ".") {
		command.Writable = []string{filepath.Join(g.Repo.Top(), path)}
	}
	return g.plan(ctx, fmt.Sprintf("Push %s to %s", name, remote.Name), command)
}

// remote finds the remote that is named, or else the likeliest one.
func (g *gitCall) remote(ctx context.Context, name, upstream string) (gitread.Remote, error) {
	remotes, err := g.Repo.Remotes(ctx)
	if err != nil {
		return gitread.Remote{}, err
	}
	tracked, _, _ := strings.Cut(upstream, "/")
	wanted := cmp.Or(name, tracked, "origin")
	var names []string
	for _, remote := range remotes {
		if remote.Name == wanted || name == "" && len(remotes) == 1 {
			return remote, nil
		}
		names = append(names, remote.Name)
	}
	return gitread.Remote{}, fmt.Errorf("there is no remote %s (the repository has: %s); name one, or add it with `git remote add`", wanted, cmp.Or(strings.Join(names, ", "), "none"))
}
