package gitaction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/gitread"
)

// StashPush moves the workspace's changes to the stash.
type StashPush struct {
	// Message may be empty.
	Message string
	// Untracked also stashes the files that git does not track, except the ignored ones.
	Untracked bool
}

// Name implements Action.
func (StashPush) Name() string { return "git_stash" }

func (a StashPush) plan(_ context.Context, r Repository) (Plan, error) {
	if err := r.checkStashable(); err != nil {
		return Plan{}, err
	}
	stashable := func(e gitread.Entry) bool { return !e.Submodule && (a.Untracked || !e.Untracked) }
	if !slices.ContainsFunc(r.Status.Entries, stashable) {
		return Plan{}, errors.New("there are no changes to stash")
	}
	step := a.step()
	if r.Prefix() != "" {
		step = append(step, "--", ":(literal)"+r.Prefix())
	}
	return tracked(strings.TrimSuffix("Stash: "+approval.FirstLine(a.Message), ": "), step), nil
}

// checkStashable refuses a stash during a merge, a cherry-pick or a revert, which git would end without a word.
func (r Repository) checkStashable() error {
	if operation := r.Status.Operation; operation == "merge" || operation == "cherry-pick" || operation == "revert" {
		return fmt.Errorf("a stash would make git forget the %s that is in progress; continue it or abort it first", operation)
	}
	return r.checkNoConflicts()
}

func (a StashPush) step() []string {
	step := []string{"stash", "push"}
	if a.Untracked {
		step = append(step, "--include-untracked")
	}
	if a.Message != "" {
		step = append(step, "--message="+a.Message)
	}
	return step
}

// StashApply brings the changes of a stash back into the files.
type StashApply struct {
	// ID is that of the stash's commit. Unlike its number, that does not change when another stash is made.
	ID string
	// Pop also drops the stash, unless its changes conflict with the files.
	Pop bool
}

// Name implements Action.
func (StashApply) Name() string { return "git_stash" }

func (a StashApply) plan(ctx context.Context, r Repository) (Plan, error) {
	if err := r.checkNoConflicts(); err != nil {
		return Plan{}, err
	}
	if a.Pop {
		return r.onStash(ctx, "Pop", a.ID)
	}
	return r.onStash(ctx, "Apply", a.ID)
}

// StashDrop removes a stash. ID is as in StashApply.
type StashDrop struct{ ID string }

// Name implements Action.
func (StashDrop) Name() string { return "git_stash" }

func (a StashDrop) plan(ctx context.Context, r Repository) (Plan, error) {
	return r.onStash(ctx, "Drop", a.ID)
}

func (r Repository) onStash(ctx context.Context, verb, id string) (Plan, error) {
	stashes, err := r.Stashes(ctx)
	at := slices.IndexFunc(stashes, func(s gitread.Stash) bool { return s.ID == id })
	if at < 0 {
		return Plan{}, cmp.Or(err, errors.New("that stash is gone; look at the list again"))
	}
	name := fmt.Sprintf("stash@{%d}", at)
	// Without --quiet, git prints the whole status after a failure, which hides the cause.
	return tracked(verb+" the stash "+approval.FirstLine(stashes[at].Message), []string{"stash", strings.ToLower(verb), "--quiet", name}), nil
}
