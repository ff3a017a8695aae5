package gitaction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/giterror"
)

// Fetch is `git fetch`. It changes no file and no local branch.
type Fetch struct{}

// Name implements Action.
func (Fetch) Name() string { return "git_fetch" }

func (Fetch) plan(ctx context.Context, r Repository) (Plan, error) {
	remotes, err := r.Remotes(ctx)
	if len(remotes) == 0 {
		return Plan{}, cmp.Or(err, errors.New("the repository has no remote to fetch from; add one with `git remote add`"))
	}
	return Plan{Summary: "Fetch", Command: approval.Command{Steps: [][]string{{"fetch"}}}}, nil
}

// Reconcile says how a pull joins two branches that have diverged.
type Reconcile string

// The ways to reconcile.
const (
	BySettings Reconcile = ""
	ByMerge    Reconcile = "--no-rebase"
	ByRebase   Reconcile = "--rebase"
)

// Pull is `git pull`.
type Pull struct{ Reconcile Reconcile }

// Name implements Action.
func (Pull) Name() string { return "git_pull" }

func (a Pull) plan(_ context.Context, r Repository) (Plan, error) {
	if err := r.checkIdle(); err != nil {
		return Plan{}, err
	}
	if r.Status.Detached {
		return Plan{}, errors.New("HEAD is detached, so there is no branch to pull into; switch to one first")
	}
	if r.Status.Upstream == "" && r.Settings.Get("branch."+r.Status.Branch+".merge") == "" {
		return Plan{}, fmt.Errorf("%s has no upstream to pull from; a push sets one, and so does `git branch --set-upstream-to`", r.Status.Branch)
	}
	step := []string{"pull", "--no-edit"}
	switch a.Reconcile {
	case ByMerge:
		step = append(step, string(ByMerge), "--ff")
	case ByRebase:
		step = append(step, string(ByRebase), "--autostash")
	}
	return tracked(strings.TrimSpace("Pull "+r.Status.Upstream), step), nil
}

// NeedsReconcile reports whether the error of a pull says that the branches have diverged, and that git's settings do not say how to join them.
func NeedsReconcile(failure string) bool { return strings.HasSuffix(failure, giterror.Diverged) }

// Connects reports whether an action contacts a remote.
func Connects(action Action) bool {
	switch action.(type) {
	case Fetch, Pull, Push:
		return true
	}
	return false
}
