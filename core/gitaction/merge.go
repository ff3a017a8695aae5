package gitaction

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"kazma/gitread"
)

// Merge merges a branch into the current one.
type Merge struct{ Branch string }

// Name implements Action.
func (Merge) Name() string { return "git_merge" }

func (a Merge) plan(ctx context.Context, r Repository) (Plan, error) {
	if err := r.checkJoinable(ctx, a.Branch); err != nil {
		return Plan{}, err
	}
	return tracked(fmt.Sprintf("Merge %s into %s", a.Branch, r.position()), []string{"merge", "--no-edit", a.Branch}), nil
}

// Rebase makes the current branch's own commits again, on top of another branch. Uncommitted changes are stashed meanwhile.
type Rebase struct{ Onto string }

// Name implements Action.
func (Rebase) Name() string { return "git_rebase" }

func (a Rebase) plan(ctx context.Context, r Repository) (Plan, error) {
	if err := r.checkJoinable(ctx, a.Onto); err != nil {
		return Plan{}, err
	}
	plan := tracked(fmt.Sprintf("Rebase %s onto %s", r.position(), a.Onto), []string{"rebase", "--autostash", a.Onto})
	own := gitread.CommitSet{Tip: "HEAD", Without: []string{a.Onto}}
	all, err := r.Summaries(ctx, own, 0)
	if err != nil {
		return Plan{}, err
	}
	own.OnlyLocal = true
	local, err := r.Summaries(ctx, own, 0)
	if pushed := len(all) - len(local); pushed > 0 {
		plan.Warnings = []string{fmt.Sprintf("This rewrites %s that you have already pushed. %s", english.Plural(pushed, "commit", ""), rewriteConsequence)}
	}
	return plan, err
}

// checkJoinable returns why the current branch cannot, or need not, be joined with another.
func (r Repository) checkJoinable(ctx context.Context, branch string) error {
	if err := cmp.Or(checkName("branch name", branch), r.checkIdle()); err != nil {
		return err
	}
	other, err := r.CommitAt(ctx, branch)
	if err != nil || r.Status.Unborn {
		return err
	}
	contained, err := r.IsAncestor(ctx, other.ID, "HEAD")
	if contained {
		return fmt.Errorf("%s already has every commit of %s, so there is nothing to do", r.position(), branch)
	}
	return err
}

// position names the current branch, or the commit of a detached HEAD.
func (r Repository) position() string {
	return cmp.Or(r.Status.Branch, fmt.Sprintf("%.7s", r.Status.Head))
}
