package gitaction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/gitread"
)

// Continue goes on with the merge, rebase, cherry-pick, revert or am that has stopped.
type Continue struct {
	// Message is that of the commit which is due. If it is empty, git's own is taken.
	Message string
}

// Name implements Action.
func (Continue) Name() string { return "git_continue" }

// MessageDue returns the message of the commit that Continue would make, or "" if it makes none whose message can be changed.
func (r Repository) MessageDue(ctx context.Context) (string, error) {
	stop, err := r.stop(ctx)
	return stop.Message, cmp.Or(err, r.checkCanContinue())
}

// stop describes the operation in progress. It has no message if no commit is due.
func (r Repository) stop(ctx context.Context) (gitread.Stop, error) {
	switch r.Status.Operation {
	case "":
		return gitread.Stop{}, errors.New("no merge, rebase, cherry-pick or revert is in progress")
	case "bisect":
		return gitread.Stop{}, errors.New("a bisect goes on with `git bisect good` or `git bisect bad`; aborting ends it")
	}
	stop, err := r.Stop(ctx, r.Status.Operation)
	if err != nil || r.Status.Operation == "merge" || r.hasStaged() {
		return stop, err
	}
	outside, err := r.StagedOutside(ctx)
	if !outside {
		stop.Message = ""
	}
	return stop, err
}

// checkCanContinue returns why git would not go on. It refuses a rebase with unstaged changes, but only
// after the commit has been made without them, and in words that speak of conflicts.
func (r Repository) checkCanContinue() error {
	at := slices.IndexFunc(r.Status.Entries, func(e gitread.Entry) bool { return e.Unstaged != 0 && !e.Submodule })
	if err := r.checkNoConflicts(); err != nil || at < 0 || r.Status.Operation != "rebase" {
		return err
	}
	return fmt.Errorf("a rebase cannot go on while %s has unstaged changes; stage them or discard them first", r.Status.Entries[at].Path)
}

func (a Continue) plan(ctx context.Context, r Repository) (Plan, error) {
	stop, err := r.stop(ctx)
	if err := cmp.Or(err, r.checkCanContinue()); err != nil {
		return Plan{}, err
	}
	operation := r.Status.Operation
	summary := "Continue the " + operation
	plan := tracked(summary)
	// The commit is made apart from the rest, since git would take its message only through an editor.
	if stop.Message != "" {
		options, err := r.optionsOfPick(ctx, stop)
		if err != nil {
			return Plan{}, err
		}
		plan = r.committing(summary, cmp.Or(a.Message, stop.Message), options...)
	}
	if stop.Message == "" || operation == "rebase" || stop.MorePicks {
		plan.Command.Steps = append(plan.Command.Steps, []string{operation, "--continue"})
		plan.Command.Env = editorFor(stop)
	}
	return plan, nil
}

// optionsOfPick returns the options that make a commit as `git rebase --continue` would: with the
// first author, and without the hooks that have passed that commit once.
func (r Repository) optionsOfPick(ctx context.Context, stop gitread.Stop) ([]string, error) {
	if stop.Picked == "" {
		return nil, nil
	}
	picked, err := r.CommitAt(ctx, stop.Picked)
	return []string{"--no-verify", "--author=" + picked.Author, "--date=" + picked.Date}, err
}

// editorFor keeps git from opening an editor, unless the user has planned a step that needs one.
func editorFor(stop gitread.Stop) []string {
	if stop.NeedsEditor {
		return nil
	}
	return []string{"GIT_EDITOR=:"}
}

// Skip leaves out the commit at which a rebase, cherry-pick, revert or am has stopped, and goes on.
type Skip struct{}

// Name implements Action.
func (Skip) Name() string { return "git_skip" }

func (Skip) plan(ctx context.Context, r Repository) (Plan, error) {
	stop, err := r.stop(ctx)
	if err != nil {
		return Plan{}, err
	}
	operation := r.Status.Operation
	if operation == "merge" {
		return Plan{}, errors.New("a merge has no commit to skip; continue it or abort it")
	}
	plan := discarding("Skip a commit of the "+operation, []string{operation, "--skip"})
	plan.Command.Env = editorFor(stop)
	return plan, nil
}

// Abort gives up the operation in progress, and goes back to where it began.
type Abort struct{}

// Name implements Action.
func (Abort) Name() string { return "git_abort" }

func (Abort) plan(ctx context.Context, r Repository) (Plan, error) {
	operation := r.Status.Operation
	if operation == "bisect" {
		return tracked("End the bisect", []string{"bisect", "reset"}), nil
	}
	stop, err := r.stop(ctx)
	plan := discarding("Abort the "+operation, []string{operation, "--abort"})
	if err != nil || stop.FoldedTip == "" {
		return plan, err
	}
	// The commit that a Fixup or a Reword made for this rebase goes too, which leaves its changes staged.
	tip, err := r.CommitAt(ctx, stop.FoldedTip)
	if foldedByID.MatchString(tip.Subject()) {
		plan.Command.Steps = append(plan.Command.Steps, []string{"reset", "--soft", "HEAD^"})
	}
	return plan, err
}

// TakeSide resolves the conflict of a file by taking one side whole, and stages it. If that side has deleted the file, so does this.
type TakeSide struct {
	Path   string
	Theirs bool
}

// Name implements Action.
func (TakeSide) Name() string { return "git_checkout" }

func (a TakeSide) plan(_ context.Context, r Repository) (Plan, error) {
	at := slices.IndexFunc(r.Status.Entries, func(e gitread.Entry) bool { return e.Path == a.Path && e.Conflicted && !e.Submodule })
	if at < 0 {
		return Plan{}, fmt.Errorf("%s is not a file with a conflict; for a submodule, check out the commit that you want in it, then stage it", a.Path)
	}
	entry := r.Status.Entries[at]
	side, missing, whose := "--ours", entry.MissingOurs, "our"
	if a.Theirs {
		side, missing, whose = "--theirs", entry.MissingTheirs, "their"
	}
	summary := fmt.Sprintf("Take %s side of %s", whose, a.Path)
	pathspec := ":(literal)" + r.Prefix() + a.Path
	if missing {
		return discarding(summary, []string{"rm", "--quiet", "--force", "--", pathspec}), nil
	}
	return discarding(summary, []string{"checkout", "--quiet", side, "--", pathspec}, []string{"add", "--", pathspec}), nil
}

// MayConflict reports whether an action can stop at conflicts. Conflicts after any other were there before it.
func MayConflict(action Action) bool {
	switch action.(type) {
	case Merge, Rebase, Pull, Revert, CherryPick, Reword, Fixup, StashApply, Switch, Continue, Skip:
		return true
	}
	return false
}
