package approval

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/checkpoint"
	"kazma/core/store"
	"kazma/core/workspace"
)

// Undo takes back what one card changed and keeps every later edit. With id 0
// it takes the latest card that changed files and still stands.
func (q *Queue) Undo(ctx context.Context, id store.ID) Result {
	return q.locked(ctx, func(guard *workspace.Guard) Result {
		if id == 0 {
			latest, err := q.space.Undoable(ctx)
			if errors.Is(err, store.ErrNotFound) {
				err = errors.New("nothing to undo: no card has changed files here, or all are undone; `kazma checkpoints` lists your own saves too")
			}
			if err != nil {
				return Failure(err)
			}
			id = latest.ID
		}
		card, undone, err := q.checkpointed(ctx, id)
		if err != nil {
			return Failure(err)
		}
		if card.UndoneBy != 0 {
			return Failure(fmt.Errorf("card %s is already undone; `kazma undo %s` brings it back", id, card.UndoneBy))
		}
		lead := "Undid card " + id.String()
		plan := Plan{Summary: "Undo card " + id.String() + ": " + card.Summary, Changes: checkpoint.Reverse(undone.Changes), Undoes: id}
		result := q.change(ctx, guard, newCard(store.Reversal, Origin{Tool: "undo", Source: User}, plan), plan, User, report{lead: lead})
		result.Card = id
		return result
	})
}

// checkpointed returns a card, and its plan with the changes that it really made.
func (q *Queue) checkpointed(ctx context.Context, id store.ID) (store.Card, Plan, error) {
	card, plan, err := q.load(ctx, id)
	switch {
	case err != nil:
	case card.Status.Open():
		err = fmt.Errorf("card %s is %s and has no checkpoint yet; `kazma checkpoints` lists those that exist", id, card.Status)
	case card.Changed == 0:
		err = fmt.Errorf("card %s (%s) changed no files, so it has no checkpoint; `kazma checkpoints` lists those that exist", id, card.Status)
	case card.Pruned:
		err = fmt.Errorf("checkpoint %s was pruned to save room; raise limits.checkpoint_bytes in config.toml to keep more", id)
	default:
		plan.Changes, err = q.space.Changes(ctx, id, store.Checkpointed)
	}
	return card, plan, err
}
