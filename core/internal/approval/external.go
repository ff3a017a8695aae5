package approval

import (
	"context"
	"errors"
	"strings"
	"sync"

	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// ExternalAction is something that only its proposer can do, over a connection that it holds: a call
// to an MCP server, or the answer to another agent's request for permission. Any process may decide
// the card. If the proposer dies first, the card is withdrawn.
type ExternalAction struct {
	// Text is what will be done, as the card shows it, and Preview its arguments.
	Text    string `json:"text,omitempty"`
	Preview string `json:"preview,omitempty"`
	// Warning says what Kazma cannot see or limit.
	Warning string `json:"warning,omitempty"`
	// Rule is what "always allow" would add, or nil if that is not on offer.
	Rule []string `json:"rule,omitempty"`
	// Allowed says that the user's config allows the action without asking.
	Allowed bool `json:"-"`
	// Track says to compare the workspace's files before and after.
	Track bool `json:"track,omitempty"`
	// Call names the tool call of a connected agent, so that a later hook can find its card.
	Call string `json:"call,omitempty"`
	// AsksAgain says that the agent may ask the user too, before it makes an accepted edit.
	AsksAgain bool `json:"asks_again,omitempty"`
}

// claimExternal accepts an external action. The card keeps its proposer's lease.
func (q *Queue) claimExternal(tx *store.Tx, card *store.Card, plan Plan, decision Decision) error {
	if err := q.claim(tx, card, plan, store.Running, decision.By); err != nil {
		return err
	}
	if err := tx.Log(card.ID, decision.By, "accepted", card.Summary); err != nil || !decision.Always {
		return err
	}
	return errors.Join(tx.AddRule(plan.External.Rule), tx.Log(card.ID, decision.By, "allowed always", strings.Join(plan.External.Rule, " ")))
}

// checkExternal returns why a card that its proposer carries out cannot be accepted.
func (q *Queue) checkExternal(ctx context.Context, card store.Card, plan Plan, decision Decision) error {
	if !q.space.Store.Alive(card.Lease) {
		return errors.Join(errOrphaned, q.Recover(ctx))
	}
	if decision.Always && plan.External.Rule == nil {
		return errors.New("no rule can cover another agent's request; accept it just this once")
	}
	return nil
}

// executeExternal accepts an external action, and waits for its proposer to carry it out.
func (x *executor) executeExternal(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	if err := x.checkExternal(ctx, card, plan, decision); err != nil {
		return failureOf(card.ID, err)
	}
	if err := x.startExternal(ctx, &card, plan, decision); err != nil {
		return failureOf(card.ID, err)
	}
	return x.Wait(ctx, card.ID)
}

// startExternal accepts an external action, and leaves its baseline for the proposer to find.
func (x *executor) startExternal(ctx context.Context, card *store.Card, plan Plan, decision Decision) error {
	before, err := x.start(ctx, card, plan, decision, x.claimExternal)
	if before != nil {
		before.tree.Guard.Close()
	}
	return err
}

var errOrphaned = errors.New("the card was withdrawn, since the process that proposed it has ended; nothing was done")

// RunWhenApproved waits for the decision on an external action that this process has proposed. If the
// card is accepted it calls work, whose context ends if the user cancels. If ctx ends first, the card
// is withdrawn. After an external edit, the files are brought to what the user decided, whatever work
// wrote to them.
func (q *Queue) RunWhenApproved(ctx context.Context, id store.ID, work func(context.Context) Result) Result {
	uncancelled := context.WithoutCancel(ctx)
	q.waitUntil(ctx, id, func(card store.Card) bool { return card.Status != store.Pending })
	card, plan, err := q.load(uncancelled, id)
	if err == nil && card.Status == store.Pending {
		q.dismiss(uncancelled, store.Withdrawn, card.Source, "", failureOf(id, errWithdrawn))
		card, plan, err = q.load(uncancelled, id) // a decision may have been quicker
	}
	if err != nil {
		return failureOf(id, err)
	}
	if card.Status != store.Running {
		return q.Outcome(uncancelled, id)
	}
	cancellable := func() Result {
		working, cancel := context.WithCancel(ctx)
		var watcher sync.WaitGroup
		defer watcher.Wait()
		defer cancel()
		watcher.Go(func() {
			q.waitUntil(working, id, func(card store.Card) bool { return card.Cancel })
			cancel()
		})
		result := work(working)
		result.Card = id
		return result
	}
	x := q.executor(card.Tree)
	if card.Plan == store.PlanExternalEdit {
		cancellable()
		return x.locked(uncancelled, func(guard *workspace.Guard) Result { return x.reconcile(uncancelled, guard, id, true) })
	}
	before, err := x.trackingOf(uncancelled, id)
	if err != nil {
		return q.finishUntracked(uncancelled, card, outcomeOf(failureOf(id, err), ""))
	}
	return x.end(uncancelled, card, plan, before, outcomeOf(cancellable(), "done"))
}
