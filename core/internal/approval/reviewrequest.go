package approval

import (
	"context"

	"kazma/core/internal/store"
)

// executeReview answers a request for a review. The proposer then fetches the comments itself, so
// they stay unsent if it has stopped waiting.
func (q *Queue) executeReview(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	if err := q.checkExternal(ctx, card, plan, decision); err != nil {
		return failureOf(card.ID, err)
	}
	result := Result{Status: OK, Card: card.ID, Output: "The review is finished, and " + card.Source + " gets your comments."}
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		if err := q.claim(tx, &card, plan, store.Applied, decision.By); err != nil {
			return err
		}
		return finish(tx, card, store.Applied, result, "the review is finished")
	})
	if err != nil {
		return failureOf(card.ID, err)
	}
	return result
}
