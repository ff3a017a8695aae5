package gitaction

import (
	"context"
	"fmt"
	"slices"
)

// Revert makes a commit that reverses each of some others. Of a merge, it reverses what the merge brought in.
type Revert struct {
	// Commits are newest first, as a log lists them.
	Commits []string
}

// Name implements Action.
func (Revert) Name() string { return "git_revert" }

func (a Revert) plan(ctx context.Context, r Repository) (Plan, error) {
	return r.applying(ctx, "Revert", a.Commits, "revert", "--no-edit")
}

// CherryPick applies commits of another branch to the current one. Of a merge, it applies what the merge brought in.
type CherryPick struct {
	// Commits are as in Revert.
	Commits []string
}

// Name implements Action.
func (CherryPick) Name() string { return "git_cherry_pick" }

func (a CherryPick) plan(ctx context.Context, r Repository) (Plan, error) {
	oldestFirst := slices.Clone(a.Commits)
	slices.Reverse(oldestFirst)
	return r.applying(ctx, "Cherry-pick", oldestFirst, "cherry-pick")
}

// mostApplied is how many commits one action applies. Their ids must fit on a command line of Windows.
const mostApplied = 400

func (r Repository) applying(ctx context.Context, verb string, revs []string, step ...string) (Plan, error) {
	if len(revs) == 0 || len(revs) > mostApplied {
		return Plan{}, fmt.Errorf("%d commits are chosen; choose from 1 to %d", len(revs), mostApplied)
	}
	if err := r.checkIdle(); err != nil {
		return Plan{}, err
	}
	var ids, names []string
	hasMerge := false
	for _, rev := range revs {
		commit, err := r.CommitAt(ctx, rev)
		if err != nil {
			return Plan{}, err
		}
		ids = append(ids, commit.ID)
		names = append(names, describe(commit))
		hasMerge = hasMerge || len(commit.Parents) > 1
	}
	if hasMerge {
		step = append(step, "--mainline=1")
	}
	return tracked(verb+" "+List(names, ", "), append(step, ids...)), nil
}
