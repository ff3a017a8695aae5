package approval

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// rollBack takes back the part of a failed write that was done, and returns
// the error to report.
func (x *executor) rollBack(ctx context.Context, guard *workspace.Guard, card store.Card, changes changeset.Set, cause error) error {
	disk.RemoveTemporaries(guard, card.ID, changes)
	back := disk.Survey(guard, changes.Reverse()).Left
	err := disk.Write(guard, card.ID, back)
	disk.RemoveTemporaries(guard, card.ID, back)
	x.notifyChanged(back)
	switch {
	case disk.OutOfSpace(err):
		return fmt.Errorf("%w\nThe card is half applied; with space free, the next Kazma command finishes it or rolls it back", cause)
	case err != nil:
		return x.failUnrecoverable(ctx, card, errors.Join(cause, err))
	}
	return errors.Join(fmt.Errorf("%w\nNothing was changed", cause), x.reopen(ctx, card, cause))
}

// reopen puts a proposal that changed nothing back in the queue.
func (q *Queue) reopen(ctx context.Context, card store.Card, cause error) error {
	return q.space.Update(ctx, func(tx *store.Tx) error {
		if err := setCheckpoint(tx, card.ID, nil); err != nil {
			return err
		}
		if card.Kind != store.Proposal {
			return finish(tx, card, store.Failed, failureOf(card.ID, cause), cause.Error())
		}
		by := card.DecidedBy
		card.Status = store.Pending
		card.Decided = time.Time{}
		card.DecidedBy = ""
		return errors.Join(tx.SetCard(card), tx.SetResult(card.ID, nil), tx.Log(card.ID, by, "rolled back", cause.Error()))
	})
}

// failUnrecoverable closes a card that can be neither finished nor rolled back. Its
// checkpoint stays, for the user to restore from.
func (q *Queue) failUnrecoverable(ctx context.Context, card store.Card, cause error) error {
	cause = fmt.Errorf("%w\nCard %s may be half applied; see `kazma checkpoints review %[2]s`", cause, card.ID)
	result := failureOf(card.ID, cause)
	result.Checkpoint = card.ID
	return errors.Join(cause, q.space.Update(ctx, func(tx *store.Tx) error { return finish(tx, card, store.Failed, result, cause.Error()) }))
}
