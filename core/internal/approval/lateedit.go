package approval

import (
	"context"
	"errors"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// An accepted edit fails if its files are unchanged when Kazma stops waiting for them, as after a crash of
// the screen. The agent has its approval by then, so it may still write. When it reports that, the card
// is opened again, so that the edit gets its checkpoint and can be undone.

// Reported returns the accepted edits of a call for which the agent has reported success. FinishEdit must follow.
func (h Hooks) Reported(ctx context.Context, call string) ([]AcceptedEdit, error) {
	edits, err := h.Accepted(ctx, call)
	if err != nil || len(edits) > 0 {
		return edits, err
	}
	card, err := h.latestOfCall(ctx, call)
	if err != nil || card.Status != store.Failed || card.Changed > 0 || card.Pruned {
		return nil, err
	}
	x := h.queue.executor(card.Tree)
	reopened := x.locked(ctx, func(guard *workspace.Guard) Result {
		if err := x.reopenIfMade(ctx, guard, card.ID); err != nil {
			return Failure(err)
		}
		return Result{}
	})
	if err := reopened.Err(); err != nil {
		return nil, err
	}
	return h.Accepted(ctx, call)
}

// latestOfCall returns the latest finished card of a call. If no recent card is, its ID is 0.
func (h Hooks) latestOfCall(ctx context.Context, call string) (store.Card, error) {
	const recent = 100
	cards, err := h.queue.space.History(ctx, recent)
	for _, card := range cards {
		if !isHookedEdit(card) {
			continue
		}
		_, plan, err := h.queue.load(ctx, card.ID)
		if err != nil || plan.External.Call == call {
			return card, err
		}
	}
	return store.Card{}, err
}

// reopenIfMade gives a failed card the state that it had when it was accepted, if its files now have the edit.
func (x *executor) reopenIfMade(ctx context.Context, guard *workspace.Guard, id store.ID) error {
	decided, err := x.space.Changes(ctx, id, store.Decided)
	if err != nil {
		return err
	}
	if made, _ := surveyEdit(guard, decided); !made {
		return nil
	}
	changes := slices.DeleteFunc(decided, func(c changeset.Change) bool { return changeset.Same(c.Before, c.After) })
	lease, err := x.space.Store.Lease()
	if err != nil {
		return err
	}
	return x.space.Update(ctx, func(tx *store.Tx) error {
		card, err := tx.Card(id)
		if err != nil || card.Status != store.Failed {
			return err
		}
		card.Status = store.Running
		card.Lease = lease
		card.Cancel = false
		result := Result{Status: Pending, Card: id, Checkpoint: id, Files: changes.Paths()}
		result.Output = "Applied: " + joinNames(result.Files)
		if card.Taken < card.Hunks {
			result.Taken = card.Taken
			result.Hunks = card.Hunks
		}
		return errors.Join(tx.SetCard(card), setCheckpoint(tx, id, changes), setResult(tx, result),
			tx.Log(id, card.Source, "written late", "its agent has made the edit after all"))
	})
}
