package ide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/tools"
)

// TakeBack reverses a part of a file's change, as the review showed it, in the file as it is now. Later
// edits are kept, and on a conflict nothing is written. It is the user's own action, which an undo
// brings back. If the file was seen, it stays so.
func (r Reviews) TakeBack(ctx context.Context, review Review, file ReviewFile, part Selection) Result {
	if !review.CanTakeBack {
		return Failure(errNotWritten(review, "taken back"))
	}
	shown := review.shown(file, part)
	if review.Live {
		shown.Turn = r.turnThatMade(ctx, file.Diff, part)
	}
	result := r.registry.TakeBack(ctx, shown)
	if result.Checkpoint != 0 && file.Seen && (review.Live || review.Turn != nil) {
		_ = r.keepSeen(ctx, review, file, part) // otherwise the file only shows as changed since it was seen
	}
	return result
}

// turnThatMade returns the recent turn whose net change holds all of a part of a diff, or 0. A take-back
// of that part belongs to the turn. Otherwise it would count as the user's own edit, and conflict with a rewind.
func (r Reviews) turnThatMade(ctx context.Context, diff Diff, part Selection) ID {
	const mostTurns = 10 // how far back it looks
	part, err := diff.Resolve(part)
	change := diff.Change()
	lines := cmp.Or(part.Count(), diff.Added+diff.Removed)
	if err != nil || change.From != "" || lines == 0 {
		return 0
	}
	reverted := change.Revert(part)
	turns, _ := r.space.Turns.List(ctx, mostTurns) // after a failure, the take-back belongs to no turn
	for _, turn := range turns {
		if turn.RewoundBy != 0 {
			continue
		}
		changes, _ := r.queue.TurnChanges(ctx, turn.ID) // a turn that was pruned has none
		at := slices.IndexFunc(changes, func(c changeset.Change) bool { return c.Path == change.Path })
		if at < 0 {
			continue
		}
		whole := r.inMemory(changes[at], r.newBudget())
		rest := whole
		rest.After, err = changeset.MergeStates(change.After, whole.After, reverted, r.config.Limits.FileBytes)
		if err == nil && changedLines(whole)-changedLines(rest) == lines {
			return turn.ID
		}
	}
	return 0
}

func changedLines(change changeset.Change) int {
	if changeset.Same(change.Before, change.After) {
		return 0
	}
	diff := change.Describe()
	return diff.Added + diff.Removed
}

// Staged records what one call of Stage did to git's index.
type Staged = tools.Staged

// Stage makes a part of a file's change in git's index, merged with what that holds. It is the user's own action.
func (r Reviews) Stage(ctx context.Context, review Review, file ReviewFile, part Selection) (Result, Staged) {
	_, err := r.tree.Repo()
	switch {
	case err != nil:
		return Failure(err), Staged{}
	case review.Target.Range != "":
		return Failure(errors.New("these changes are committed already, so they cannot be staged")), Staged{}
	case !review.CanStage:
		return Failure(errNotWritten(review, "staged")), Staged{}
	}
	return r.registry.StagePart(ctx, review.shown(file, part))
}

// UndoStage reverses a call of Stage. Lines that were staged before or after it stay staged. It is the user's own action.
func (r Reviews) UndoStage(ctx context.Context, staged Staged) Result {
	return r.registry.UndoStage(ctx, staged)
}

func errNotWritten(review Review, action string) error {
	if review.CanLeaveOut {
		return fmt.Errorf("%s is still pending, so its lines cannot be %s; leave them out of the card, or accept it first", review.Target, action)
	}
	return fmt.Errorf("the files do not hold these changes of %s, so they cannot be %s", review.Target, action)
}

func (r Review) shown(file ReviewFile, part Selection) tools.Shown {
	shown := tools.Shown{Diff: file.Diff, Part: part, OnDisk: file.onDisk, FromGit: r.fromGit && file.whole == nil, StoredForm: r.fromGit, Turn: r.Target.Turn}
	if r.Card != nil {
		shown.Turn = r.Card.Turn
	}
	return shown
}

// LeaveOut drops a part of a file from a pending card, and returns the review as it then is. The choice is
// stored with the card. If the card has been revised since it was shown, the error wraps ErrRevised.
func (r Reviews) LeaveOut(ctx context.Context, review Review, file ReviewFile, part Selection) (Review, error) {
	return r.choose(ctx, review, file, Choice{DropLines: map[string]Selection{file.Path: part}})
}

// PutBack is the reverse of LeaveOut.
func (r Reviews) PutBack(ctx context.Context, review Review, file ReviewFile, part Selection) (Review, error) {
	return r.choose(ctx, review, file, Choice{TakeLines: map[string]Selection{file.Path: part}})
}

func (r Reviews) choose(ctx context.Context, review Review, file ReviewFile, choice Choice) (Review, error) {
	if !review.CanLeaveOut || file.whole != nil {
		return review, errors.New("lines can be left out only of a pending card, while all of its change is shown")
	}
	if _, err := r.queue.Choose(ctx, review.Card.Detail, choice); err != nil {
		return review, err
	}
	return r.Reopen(ctx, review)
}
