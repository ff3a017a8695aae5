package gitaction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/gitread"
)

// Commit commits what is staged.
type Commit struct{ Message string }

// Name implements Action.
func (Commit) Name() string { return "git_commit" }

func (a Commit) plan(ctx context.Context, r Repository) (Plan, error) {
	if err := cmp.Or(checkMessage(a.Message), r.checkNoConflicts()); err != nil {
		return Plan{}, err
	}
	// A merge that was resolved wholly to our side has nothing staged, and is still to be committed.
	if r.Status.Operation != "merge" && !r.hasStaged() {
		return Plan{}, errNothingStaged()
	}
	if r.Status.Operation == "" {
		if err := r.checkNothingStagedOutside(ctx); err != nil {
			return Plan{}, err
		}
	}
	plan := r.committing("Commit: "+approval.FirstLine(a.Message), a.Message)
	plan.Command.Notes = []string{"Commits to " + cmp.Or(r.Status.Branch, "a detached HEAD") + "."}
	plan.Command.Preconditions = []approval.Precondition{
		approval.StagedChanges(),
		{What: "The current branch", Git: []string{"branch", "--show-current"}},
	}
	return plan, nil
}

func checkMessage(message string) error {
	if strings.TrimSpace(message) == "" {
		return errors.New("the commit message is empty; say what the change does")
	}
	return nil
}

func errNothingStaged() error {
	return &remedy.Error{
		Cause:  errors.New("nothing is staged"),
		Person: "; stage the changes first",
		Model:  "; stage the changes with git_stage first",
	}
}

// committing returns a plan whose first step is `git commit` with a message and further options.
func (r Repository) committing(summary, message string, options ...string) Plan {
	step := append([]string{"commit"}, options...)
	plan := tracked(summary)
	plan.Command.Preview = message
	plan.Command.Commits = true
	if r.InTerminal {
		step = append(step, "--message="+message)
	} else {
		step = append(step, "--file=-")
		plan.Command.Stdin = []byte(message)
	}
	plan.Command.Steps = [][]string{step}
	return plan
}

// Amend adds what is staged to the last commit, and gives that a message.
type Amend struct {
	// Head is the last commit as the user saw it. The action fails if another has been made since.
	Head    string
	Message string
}

// Name implements Action.
func (Amend) Name() string { return "git_amend" }

func (a Amend) plan(ctx context.Context, r Repository) (Plan, error) {
	last, err := r.lastCommit(ctx, a.Head)
	if err != nil {
		return Plan{}, err
	}
	// A rebase that has stopped for an edit is the one operation in which an amend is usual.
	if r.Status.Operation != "rebase" {
		err = r.checkIdle()
	}
	if err := cmp.Or(err, r.checkNoConflicts(), checkMessage(a.Message), r.checkNothingStagedOutside(ctx)); err != nil {
		return Plan{}, err
	}
	plan := r.committing("Amend "+describe(last), a.Message, "--amend")
	plan.Warnings, err = r.warnIfPushed(ctx, last)
	if r.Status.Operation == "rebase" {
		plan.Warnings = append(plan.Warnings, "A rebase is in progress. This changes "+describe(last)+". To commit a resolved conflict, continue the rebase instead.")
	}
	return plan, err
}

// UndoCommit removes the last commit from the branch, and leaves its changes staged.
type UndoCommit struct {
	// Head is as in Amend.
	Head string
}

// Name implements Action.
func (UndoCommit) Name() string { return "git_reset" }

func (a UndoCommit) plan(ctx context.Context, r Repository) (Plan, error) {
	last, err := r.lastCommit(ctx, a.Head)
	if err := cmp.Or(err, r.checkIdle()); err != nil {
		return Plan{}, err
	}
	step := []string{"reset", "--soft", "HEAD^"}
	if len(last.Parents) == 0 {
		if r.Status.Detached {
			return Plan{}, errors.New("this is the first commit, and a detached HEAD cannot be without one; create a branch first")
		}
		step = []string{"update-ref", "-d", "HEAD", last.ID}
	}
	plan := tracked("Undo the commit "+describe(last), step)
	plan.Warnings, err = r.warnIfPushed(ctx, last)
	return plan, err
}

// lastCommit returns the commit at HEAD, which must be the one that the user saw.
func (r Repository) lastCommit(ctx context.Context, seen string) (gitread.StoredCommit, error) {
	switch {
	case r.Status.Unborn:
		return gitread.StoredCommit{}, errors.New("there is no commit yet; make the first one")
	case seen != r.Status.Head:
		return gitread.StoredCommit{}, fmt.Errorf("the last commit is now %.7s and not %.7s, so nothing was done; look at the log, then try again", r.Status.Head, seen)
	}
	return r.CommitAt(ctx, seen)
}

// warnIfPushed returns a warning if a remote has the oldest commit that an action replaces.
func (r Repository) warnIfPushed(ctx context.Context, oldest gitread.StoredCommit) ([]string, error) {
	remotes, err := r.RemoteBranchesWith(ctx, oldest.ID)
	if len(remotes) == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("The commit %.7s is already pushed, to %s. %s", oldest.ID, List(remotes, ", "), rewriteConsequence)}, nil
}

const rewriteConsequence = "After this, you will have to force the next push, and anyone who has pulled must repair their branch."
