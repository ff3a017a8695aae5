package gitaction

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/gitread"
)

// CreateBranch creates a branch, and stays on the current one.
type CreateBranch struct {
	// From is where it starts. If it is empty, that is a remote's branch of the same name, or else HEAD.
	Branch, From string
}

// Name implements Action.
func (CreateBranch) Name() string { return "git_branch" }

func (a CreateBranch) plan(ctx context.Context, r Repository) (Plan, error) {
	b, err := r.findBranch(ctx, a.Branch, a.From)
	if err != nil {
		return Plan{}, err
	}
	if b.exists {
		return Plan{}, errBranchExists(b.name)
	}
	plan := Plan{Summary: "Create branch " + b.name, Command: approval.Command{Steps: [][]string{{"branch", b.name, b.tip()}}}}
	return r.showingTip(ctx, plan, b.tip())
}

// DeleteBranch deletes a local branch.
type DeleteBranch struct {
	Branch string
	// Force deletes it even if no other branch has its commits.
	Force bool
}

// Name implements Action.
func (DeleteBranch) Name() string { return "git_branch" }

func (a DeleteBranch) plan(ctx context.Context, r Repository) (Plan, error) {
	b, err := r.findBranch(ctx, a.Branch, "")
	if err != nil {
		return Plan{}, err
	}
	if !b.exists || b.name != a.Branch {
		return Plan{}, fmt.Errorf("there is no branch %s; `git branch` lists them", a.Branch)
	}
	step := []string{"branch", "--delete", b.name}
	if a.Force {
		step = slices.Insert(step, 2, "--force")
	}
	plan := tracked("Delete branch "+b.name, step)
	if !r.Status.Unborn {
		unmerged, err := r.Summaries(ctx, gitread.CommitSet{Tip: b.tip(), Without: []string{"HEAD"}}, mostListed+1)
		if err != nil {
			return Plan{}, err
		}
		if len(unmerged) > 0 {
			plan.Warnings = []string{fmt.Sprintf("%s has commits that %s does not:\n%s", b.name, r.position(), List(unmerged, "\n"))}
		}
	}
	return r.showingTip(ctx, plan, b.tip())
}

// Switch switches to a branch, which it creates if it is new.
type Switch struct {
	// From is as in CreateBranch.
	Branch, From string
	// Stash first stashes the local changes. With Bring, they are then applied to the new branch.
	Stash, Bring bool
	// KeepAs, if set, is the name of a new branch for the commits of the detached HEAD that is left.
	KeepAs string
}

// Name implements Action.
func (Switch) Name() string { return "git_branch" }

func (a Switch) plan(ctx context.Context, r Repository) (Plan, error) {
	b, err := r.findBranch(ctx, a.Branch, a.From)
	if err != nil {
		return Plan{}, err
	}
	if err := r.checkNoConflicts(); err != nil {
		return Plan{}, err
	}
	plan := Plan{Summary: "Switch to branch " + b.name}
	step := []string{"switch", "--no-overwrite-ignore", b.name}
	if !b.exists {
		plan.Summary = "Create and switch to branch " + b.name
		step = slices.Insert(step, 2, "--create")
	}
	if b.from != "" {
		step = append(step, b.from)
	}
	plan.Command.Steps = [][]string{step}
	plan, err = r.showingTip(ctx, plan, b.tip())
	if err != nil || b.tip() == "HEAD" {
		return plan, err
	}
	files, _ := r.read(ctx, "diff", "--stat", "HEAD", b.tip(), "--") // there is no HEAD before the first commit
	plan.Command.Preview += "\n\n" + cmp.Or(files, "No file differs.")
	plan.Command.Track = true
	if r.Prefix() != "" {
		plan.Command.Writable = []string{r.Top()}
		plan.Command.Notes = []string{"Files of the repository outside the workspace change too. They are not listed, and if any does, undo cannot take the switch back."}
	}
	if r.Status.Unborn {
		return plan, nil
	}
	if err := a.keepOrphans(ctx, r, &plan, b); err != nil {
		return Plan{}, err
	}
	return plan, a.stashBlocking(ctx, r, &plan, b)
}

// keepOrphans finds the commits that only a detached HEAD has, and adds the step that gives them a branch.
func (a Switch) keepOrphans(ctx context.Context, r Repository, plan *Plan, b branch) (err error) {
	if !r.Status.Detached || r.Status.Operation != "" {
		return nil
	}
	if a.KeepAs != "" {
		plan.Command.Steps = slices.Insert(plan.Command.Steps, 0, []string{"branch", a.KeepAs})
		return checkName("branch name", a.KeepAs)
	}
	plan.Orphans, err = r.Summaries(ctx, gitread.CommitSet{Tip: "HEAD", Without: []string{b.tip()}, OnlyUnnamed: true}, mostListed+1)
	if len(plan.Orphans) > 0 {
		plan.Command.Notes = append(plan.Command.Notes, "This leaves behind commits that are on no branch: "+List(plan.Orphans, ", ")+".")
	}
	return err
}

// stashBlocking finds the changed files that the switch would overwrite, and adds the steps that stash them.
func (a Switch) stashBlocking(ctx context.Context, r Repository, plan *Plan, b branch) error {
	paths, err := r.PathsChanged(ctx, "HEAD", b.tip())
	differs := make(map[string]bool, len(paths))
	for _, path := range paths {
		differs[path] = true
	}
	stash := StashPush{Message: "before the switch to " + b.name}
	for _, e := range r.Status.Entries {
		if (differs[e.Path] || differs[e.From]) && !e.Submodule {
			plan.Blocking = append(plan.Blocking, e.Path)
			stash.Untracked = stash.Untracked || e.Untracked
		}
	}
	if len(plan.Blocking) > 0 {
		// Git would refuse these switches only after the changes have gone to the stash.
		if b.otherWorktree != "" {
			return fmt.Errorf("%s is checked out at %s; work on it in that worktree, or choose another branch", b.name, b.otherWorktree)
		}
		if err := r.checkIdle(); err != nil {
			return err
		}
	}
	// If nothing is stashed, a pop would take an older stash.
	if !a.Stash || len(plan.Blocking) == 0 {
		return err
	}
	plan.Blocking = nil
	plan.Command.Steps = slices.Insert(plan.Command.Steps, len(plan.Command.Steps)-1, stash.step())
	if a.Bring {
		plan.Command.Steps = append(plan.Command.Steps, []string{"stash", "pop", "--quiet"})
	}
	return err
}

// branch is a local branch that exists, or that is to be created.
type branch struct {
	name   string
	exists bool
	// from is where a new branch starts, or "" for HEAD.
	from string
	// otherWorktree is as in gitread.Branch.
	otherWorktree string
}

// tip returns the revision at which the branch is, or will be.
func (b branch) tip() string {
	if b.exists {
		return branchPrefix + b.name
	}
	return cmp.Or(b.from, "HEAD")
}

// findBranch returns the local branch for a name, which may be that of a remote's branch. It refuses the current one.
func (r Repository) findBranch(ctx context.Context, name, from string) (branch, error) {
	if err := cmp.Or(checkName("branch name", name), checkName("starting point", cmp.Or(from, "HEAD"))); err != nil {
		return branch{}, err
	}
	branches, err := r.Branches(ctx)
	if err != nil {
		return branch{}, err
	}
	findLocal := func(name string) int {
		return slices.IndexFunc(branches, func(b gitread.Branch) bool { return !b.Remote && b.Name == name })
	}
	b := branch{name: name, from: from}
	if findLocal(name) < 0 && from == "" {
		b.from, err = r.remoteBranch(branches, name)
		if b.from != "" {
			_, b.name, _ = strings.Cut(b.from, "/")
		}
	}
	if at := findLocal(b.name); at >= 0 {
		b.exists = true
		b.otherWorktree = branches[at].OtherWorktree
	}
	switch {
	case b.name == r.Status.Branch:
		return b, fmt.Errorf("%s is the current branch; name another", b.name)
	case b.exists && from != "":
		return b, errBranchExists(b.name)
	case b.exists:
		b.from = ""
	}
	return b, err
}

func errBranchExists(name string) error {
	return fmt.Errorf("the branch %s already exists; switch to it, or choose another name", name)
}

// showingTip adds to a plan where its branch is, and that it must still be there when the plan is carried out.
func (r Repository) showingTip(ctx context.Context, plan Plan, tip string) (_ Plan, err error) {
	if r.Status.Unborn && tip == "HEAD" {
		return plan, nil
	}
	plan.Command.Preview, err = r.read(ctx, "log", "--no-walk", "--format=The branch is at %h %s", tip, "--")
	plan.Command.Preconditions = []approval.Precondition{{What: tip, Git: []string{"rev-parse", tip}}}
	return plan, err
}

// remoteBranch returns the remote branch that a new branch of the given name starts from, or "".
func (r Repository) remoteBranch(branches []gitread.Branch, name string) (string, error) {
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
	preferred := r.Settings.Get("checkout.defaultremote") + "/" + name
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
