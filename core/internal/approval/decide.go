package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"kazma/core/internal/store"
)

// Accept carries out a card. If several try at once, one succeeds and the others get an error.
// A card that cannot be applied stays pending.
func (q *Queue) Accept(ctx context.Context, id store.ID, decision Decision) Result {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return Failure(err)
	}
	if err := cmp.Or(stillPending(card), CheckRevision(card, decision.Revision), q.requireRevision(ctx, card, plan, decision.Revision)); err != nil {
		return failureOf(id, err)
	}
	defer q.updateSandbox(ctx, sandboxOf(plan))
	// A card that the policy allows is accepted by its proposer, which is a user of the sandbox already.
	if !decision.byPolicy {
		done, err := q.useSandbox(ctx, card.Tree)
		if err != nil {
			return failureOf(id, err)
		}
		defer done()
	}
	return q.executor(card.Tree).execute(ctx, card, plan, decision)
}

// Reject turns a card down. The proposer is told the reason. Revision is as in a Decision.
func (q *Queue) Reject(ctx context.Context, id store.ID, revision, by, reason string) Result {
	result := Result{Status: Rejected, Card: id, Output: "The user rejected this card; nothing was done."}
	if reason != "" {
		result.Output += " Reason: " + reason
	}
	card, plan, err := q.load(ctx, id)
	if err := cmp.Or(err, q.requireRevision(ctx, card, plan, revision)); err != nil {
		return failureOf(id, err)
	}
	defer q.updateSandbox(ctx, sandboxOf(plan))
	return q.dismissRevision(ctx, revision, store.Rejected, by, reason, result)
}

// Withdraw takes back a card that its proposer no longer wants. If it is a
// command that already runs, that is cancelled.
func (q *Queue) Withdraw(ctx context.Context, id store.ID, by string) Result {
	withdrawn := q.dismiss(ctx, store.Withdrawn, by, "", failureOf(id, errWithdrawn))
	if errors.Is(withdrawn.cause, errWithdrawn) {
		return withdrawn
	}
	_ = q.Cancel(ctx, id, by) // it need not be running
	return q.Wait(ctx, id)
}

// Overtake withdraws a pending card because the user has sent its agent a newer message. A sandbox's
// card stays, since the agent goes on with that work.
func (q *Queue) Overtake(ctx context.Context, id store.ID, by string) Result {
	if card, err := q.space.Card(ctx, id); err == nil && card.Tool == store.SandboxTool {
		return q.Outcome(ctx, id)
	}
	result := Result{Status: Rejected, Card: id, Output: "The user has withdrawn this card and sent a message, which follows; nothing was done."}
	return q.dismiss(ctx, store.Withdrawn, by, "a newer message overtook it", result)
}

var errWithdrawn = errors.New("the card was withdrawn before it was decided; nothing was done")

func (q *Queue) dismiss(ctx context.Context, status store.Status, by, detail string, result Result) Result {
	return q.dismissRevision(ctx, "", status, by, detail, result)
}

func (q *Queue) dismissRevision(ctx context.Context, revision string, status store.Status, by, detail string, result Result) Result {
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		card := store.Card{ID: result.Card, Revision: revision}
		if err := q.claim(tx, &card, Plan{}, status, by); err != nil {
			return err
		}
		if err := setResult(tx, result); err != nil {
			return err
		}
		return tx.Log(card.ID, by, string(status), detail)
	})
	if err != nil {
		return failureOf(result.Card, err)
	}
	return result
}

// Cancel asks the process that runs a card's command to end it.
func (q *Queue) Cancel(ctx context.Context, id store.ID, by string) error {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return err
	}
	if isHookedEdit(card) && card.Status == store.Running {
		HooksOf(q).FinishEdit(ctx, card, WriterUnknown) // no process waits for this card, so it ends here
		return nil
	}
	return q.space.Update(ctx, func(tx *store.Tx) error {
		card, err := tx.Card(id)
		if err != nil {
			return err
		}
		if card.Status != store.Running {
			return fmt.Errorf("card %s is %s; only a running command can be cancelled", id, card.Status)
		}
		if plan.Command != nil {
			// That process may be suspended, so the command's supervisor is told directly too.
			_ = os.WriteFile(q.stopFile(id), nil, 0o600)
		}
		card.Cancel = true
		return errors.Join(tx.SetCard(card), tx.Log(id, by, "cancelled", ""))
	})
}
