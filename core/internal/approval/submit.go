package approval

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Submit stores a plan as a pending card, unless the policy refuses it. If the policy
// allows it, the card is accepted at once and the result is its outcome.
func (q *Queue) Submit(ctx context.Context, caller Caller, tool string, plan Plan) Result {
	plan.Turn = caller.Turn
	plan.Intent = caller.Intent
	x := q.executor(plan.Tree)
	verdict, err := x.prepare(ctx, caller, &plan)
	if err != nil {
		return Failure(err)
	}
	from := origin{tool: tool, source: caller.Source}
	decision := Decision{By: verdict.By, byPolicy: true}
	if verdict.Answer == Allow && plan.Kind == store.PlanChanges {
		return x.applyAllowed(ctx, newCard(store.Proposal, from, plan), plan, decision)
	}
	card, err := q.enqueue(ctx, from, plan, verdict.Answer)
	if err != nil {
		return Failure(err)
	}
	// For an external plan, Accept would wait for the proposer, which is this caller. If such a plan
	// cannot be accepted now, its card waits for the user.
	switch {
	case verdict.Answer == Ask:
	case plan.Kind == store.PlanExternal:
		_ = x.startExternal(ctx, &card, plan, decision)
	case plan.Kind == store.PlanExternalEdit:
		x.acceptExternalEdit(ctx, card.ID, decision)
	default:
		q.Accept(ctx, card.ID, decision)
		return q.Outcome(context.WithoutCancel(ctx), card.ID)
	}
	return pending(card)
}

// applyAllowed writes changes that the policy allows. Their card is stored together with its
// decision, so no front end ever shows it as waiting.
func (x *executor) applyAllowed(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	_, summary, err := choose(plan.Changes, plan.Changes.Describe(), decision)
	if err != nil {
		return Failure(err)
	}
	summary.addNotes(plan)
	result := x.locked(ctx, func(guard *workspace.Guard) Result { return x.change(ctx, guard, card, plan, decision.By, summary) })
	if result.Card == 0 {
		return result
	}
	return x.Outcome(context.WithoutCancel(ctx), result.Card) // after a failed write, the card waits for the user
}

// prepare asks the policy about a plan, and adds to the plan what its card must tell the user.
func (x *executor) prepare(ctx context.Context, caller Caller, plan *Plan) (Verdict, error) {
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return Verdict{}, err
	}
	defer guard.Close()
	verdict := x.decide(ctx, guard, *plan, caller)
	if verdict.Answer == Refuse {
		return verdict, verdict.Err
	}
	if plan.Kind == store.PlanExternal && !x.turnIsTracked(ctx, caller.Source) {
		plan.External.Track = true
	}
	if plan.Kind.HasHunks() {
		plan.Notes = withLinkNotes(guard, *plan)
	}
	if verdict.Answer == Ask {
		plan.Uncovered = x.uncovered(ctx, *plan)
	}
	return verdict, nil
}

// withLinkNotes returns a plan's notes, with one for each file that it would detach from its hard links.
func withLinkNotes(guard *workspace.Guard, plan Plan) map[string][]string {
	notes := map[string][]string{}
	maps.Copy(notes, plan.Notes)
	_, paths := disk.DetachLinks(guard, plan.Changes)
	for _, path := range paths {
		notes[path] = append(notes[path], "also has a hard link outside the workspace, which keeps the old version")
	}
	return notes
}

// enqueue stores a plan as a pending card, or returns the open card that has the same Key.
func (q *Queue) enqueue(ctx context.Context, from origin, plan Plan, answer Answer) (card store.Card, err error) {
	card = newCard(store.Proposal, from, plan)
	if plan.External != nil {
		// Only this process can carry the card out, so the card ends if the process does.
		card.Lease, err = q.space.Store.Lease()
		if err != nil {
			return card, err
		}
	}
	err = q.space.Update(ctx, func(tx *store.Tx) error {
		if plan.Key != "" {
			same, err := tx.OpenCardByKey(plan.Key)
			if !errors.Is(err, store.ErrNotFound) {
				card = same
				return err
			}
		}
		waiting, err := tx.CountPending()
		if err != nil {
			return err
		}
		if limit := q.config.Limits.PendingCards; waiting >= limit {
			return fmt.Errorf("%w; accept or reject some first", config.TooMany("the queue", "pending_cards", limit, "pending cards"))
		}
		if answer == Allow && plan.Kind == store.PlanExternalEdit {
			tx.WakeNobody() // the card is accepted next, so no screen should announce it as waiting
		}
		return addProposal(tx, &card, plan)
	})
	return card, err
}

// addProposal stores a new card with the changes that it proposes.
func addProposal(tx *store.Tx, card *store.Card, plan Plan) error {
	if err := addCard(tx, card, plan); err != nil {
		return err
	}
	if err := tx.SetChanges(card.ID, store.Planned, plan.Changes); err != nil {
		return err
	}
	return tx.Log(card.ID, card.Source, "proposed", card.Tool+": "+card.Summary)
}

// Perform carries out something that the user did directly. There is no card
// to answer, but the action is checkpointed and logged like one.
func (q *Queue) Perform(ctx context.Context, kind store.Kind, tool string, plan Plan) Result {
	x := q.executor(plan.Tree)
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return Failure(err)
	}
	defer guard.Close()
	verdict := q.decide(ctx, guard, plan, Caller{Source: User, direct: true})
	if verdict.Answer == Refuse {
		return Failure(verdict.Err)
	}
	decision := Decision{By: verdict.By, Unconfined: true, WithoutUndo: plan.Kind == store.PlanCommand && plan.Command.OptionalUndo, direct: true}
	return x.execute(ctx, newCard(kind, origin{tool: tool, source: User}, plan), plan, decision)
}

// CheckWritable returns why a change could not be written, so that a tool can refuse it before there is a card.
func CheckWritable(guard *workspace.Guard, c changeset.Change) error {
	return disk.CheckWritable(guard, c)
}
