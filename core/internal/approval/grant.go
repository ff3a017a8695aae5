package approval

import (
	"context"
	"fmt"
	"time"

	"kazma/core/internal/store"
)

// GrantDuration is how long an accepted request for a path holds.
const GrantDuration = time.Hour

// executeGrant stores the grant that a card asks for.
func (q *Queue) executeGrant(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	asked := plan.Grant
	result := Result{Status: OK, Output: fmt.Sprintf("Granted %s access to %s for one hour. Try the denied call again.", asked.Mode, asked.Path)}
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		if err := q.claim(tx, &card, plan, store.Applied, decision.By); err != nil {
			return err
		}
		result.Card = card.ID
		if err := tx.AddGrant(store.Grant{Path: asked.Path, Mode: asked.Mode, Label: asked.Reason, Expires: card.Decided.Add(GrantDuration)}); err != nil {
			return err
		}
		if err := tx.Log(card.ID, decision.By, "accepted", ""); err != nil {
			return err
		}
		return finish(tx, card, store.Applied, result, fmt.Sprintf("%s access to %s for one hour", asked.Mode, asked.Path))
	})
	if err != nil {
		return failureOf(card.ID, err)
	}
	return result
}
