package gitaction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"kazma/gitread"
)

// Reword gives a commit of the current branch another message. It leaves staged changes out of it.
type Reword struct{ Commit, Message string }

// Name implements Action.
func (Reword) Name() string { return "git_reword" }

func (a Reword) plan(ctx context.Context, r Repository) (Plan, error) {
	target, err := r.rewritable(ctx, a.Commit)
	if err := cmp.Or(err, checkMessage(a.Message)); err != nil {
		return Plan{}, err
	}
	summary := "Reword " + describe(target)
	if target.ID == r.Status.Head {
		plan := r.committing(summary, a.Message, "--amend", "--only", "--allow-empty")
		plan.Warnings, err = r.warnIfPushed(ctx, target)
		return plan, err
	}
	if !r.VersionAtLeast(ctx, 2, 32) {
		return Plan{}, errors.New("rewording an older commit needs git 2.32 or later; upgrade git, or use `git rebase --interactive`")
	}
	// The commit is named by its id, since several may have one subject.
	plan := r.committing(summary, "amend! "+target.ID+"\n\n"+a.Message, "--only", "--allow-empty")
	plan.Command.Preview = a.Message
	return r.thenAutosquash(ctx, plan, target)
}

// Fixup adds what is staged to a commit of the current branch, and keeps its message.
type Fixup struct{ Commit string }

// Name implements Action.
func (Fixup) Name() string { return "git_fixup" }

func (a Fixup) plan(ctx context.Context, r Repository) (Plan, error) {
	target, err := r.rewritable(ctx, a.Commit)
	if err == nil && !r.hasStaged() {
		err = errNothingStaged()
	}
	if err := cmp.Or(err, r.checkNothingStagedOutside(ctx)); err != nil {
		return Plan{}, err
	}
	summary := "Fix up " + describe(target)
	if target.ID == r.Status.Head {
		plan := tracked(summary, []string{"commit", "--amend", "--no-edit"})
		plan.Warnings, err = r.warnIfPushed(ctx, target)
		return plan, err
	}
	plan := r.committing(summary, "fixup! "+target.ID)
	plan.Command.Preview = ""
	return r.thenAutosquash(ctx, plan, target)
}

// foldedByID matches the subjects of the commits that Fixup and Reword make. Git's own name a commit by its subject.
var foldedByID = regexp.MustCompile(`^(fixup|amend)! [0-9a-f]{40,64}$`)

// rewritable returns a commit, or why it cannot be changed now.
func (r Repository) rewritable(ctx context.Context, rev string) (gitread.StoredCommit, error) {
	commit, err := r.CommitAt(ctx, rev)
	if err := cmp.Or(err, r.checkIdle()); err != nil {
		return commit, err
	}
	onBranch, err := r.IsAncestor(ctx, commit.ID, "HEAD")
	switch {
	case err != nil:
		return commit, err
	case !onBranch:
		return commit, fmt.Errorf("%s is not on the current branch; switch to its branch first", describe(commit))
	case len(commit.Parents) > 1 && commit.ID != r.Status.Head:
		return commit, fmt.Errorf("%s is a merge, into which git cannot fold another commit; choose an ordinary one", describe(commit))
	}
	return commit, nil
}

// thenAutosquash adds the rebase that folds a plan's new commit into an older one.
func (r Repository) thenAutosquash(ctx context.Context, plan Plan, target gitread.StoredCommit) (_ Plan, err error) {
	base := "--root"
	if len(target.Parents) > 0 {
		base = target.Parents[0]
	}
	plan.Command.Steps = append(plan.Command.Steps, []string{"rebase", "--interactive", "--autosquash", "--autostash", "--rebase-merges", base})
	// Git treats the editor ":" as one that accepts the text as it is.
	plan.Command.Env = []string{"GIT_SEQUENCE_EDITOR=:", "GIT_EDITOR=:"}
	plan.Warnings, err = r.warnIfPushed(ctx, target)
	if err != nil {
		return Plan{}, err
	}
	others, err := r.Summaries(ctx, gitread.CommitSet{Tip: "HEAD", Without: []string{target.ID}, OnlyFixups: true}, mostListed+1)
	if len(others) > 0 {
		plan.Warnings = append(plan.Warnings, "Git also folds in the later commits that are marked for it:\n"+List(others, "\n"))
	}
	return plan, err
}
