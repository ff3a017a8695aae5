package approval

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// ExternalAction ties a card to a connection that only its proposer holds: a call to an
// MCP server, or another agent's request for permission. Any process may decide
// the card; the proposer carries it out, and if that dies the card is withdrawn.
type ExternalAction struct {
	// Text is what will be done, as the card shows it, and Preview its arguments.
	Text    string `json:"text,omitempty"`
	Preview string `json:"preview,omitempty"`
	// Warning says what Kazma cannot vouch for.
	Warning string `json:"warning,omitempty"`
	// Rule is what "always allow" would add, or nil if that is not on offer.
	Rule []string `json:"rule,omitempty"`
	// Allowed says that the user's config has decided already.
	Allowed bool `json:"-"`
	// Track says to compare the workspace's files before and after.
	Track bool `json:"track,omitempty"`
}

// tie gives a new card this process's lease, and reports whether it needs no decision.
func (q *Queue) tie(ctx context.Context, card *store.Card, errand *ExternalAction) (allowed bool, err error) {
	if errand == nil {
		return false, nil
	}
	card.Lease, err = q.space.Lease()
	if err != nil || errand.Rule == nil {
		return false, err
	}
	rules, err := q.space.Rules(ctx)
	return errand.Allowed || slices.ContainsFunc(rules, func(r store.Rule) bool { return slices.Equal(r.Words, errand.Rule) }), err
}

// claimExternal decides an errand. The card keeps its proposer's lease.
func (q *Queue) claimExternal(tx *store.Tx, card *store.Card, plan Plan, decision Decision) error {
	if err := q.claim(tx, card, plan, store.Running, decision.By); err != nil {
		return err
	}
	if err := tx.Log(card.ID, decision.By, "accepted", card.Summary); err != nil || !decision.Always {
		return err
	}
	return errors.Join(tx.AddRule(plan.External.Rule), tx.Log(card.ID, decision.By, "allowed always", strings.Join(plan.External.Rule, " ")))
}

// acceptExternal decides a tied card, and waits for its proposer to carry it out.
func (q *Queue) acceptExternal(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	err := stillPending(card)
	switch {
	case err != nil:
	case !q.space.Alive(card.Lease):
		err = errors.Join(errOrphaned, q.Recover(ctx))
	case decision.Always && plan.External.Rule == nil:
		err = errors.New("no rule can cover another agent's request; accept it just this once")
	case card.Hunks > 0:
		return q.acceptEdit(ctx, card.ID, decision)
	case decision.Hunks != nil || len(decision.Edits) > 0:
		err = errNoHunks(card.ID)
	default:
		err = q.startExternal(ctx, &card, plan, decision)
	}
	if err != nil {
		return failureOf(card.ID, err)
	}
	return q.Wait(ctx, card.ID)
}

// startExternal decides an errand, and leaves its baseline for the proposer to find.
func (q *Queue) startExternal(ctx context.Context, card *store.Card, plan Plan, decision Decision) error {
	before, err := q.start(ctx, card, plan, decision, q.claimExternal)
	if before != nil {
		before.tree.Guard.Close()
	}
	return err
}

var errOrphaned = errors.New("the card was withdrawn, since the process that proposed it has ended; nothing was done")

// RunWhenApproved follows a tied card of this process to its end. Once the card is
// accepted it calls work, whose context ends if the user cancels. If ctx ends
// first, the card is withdrawn. The files of a card that has some end as the
// user decided, whatever work did to them.
func (q *Queue) RunWhenApproved(ctx context.Context, id store.ID, work func(context.Context) Result) Result {
	recording := context.WithoutCancel(ctx)
	q.waitUntil(ctx, id, func(card store.Card) bool { return card.Status != store.Pending })
	card, plan, err := q.load(recording, id)
	if err == nil && card.Status == store.Pending {
		q.dismiss(recording, store.Withdrawn, card.Source, "", failureOf(id, errWithdrawn))
		card, plan, err = q.load(recording, id) // a decision may have been quicker
	}
	if err != nil {
		return failureOf(id, err)
	}
	if card.Status != store.Running {
		return q.Outcome(recording, id)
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
	if card.Hunks > 0 {
		cancellable()
		return q.locked(recording, func(guard *workspace.Guard) Result { return q.reconcile(recording, guard, id, true) })
	}
	before, err := q.trackingOf(recording, id)
	if err != nil {
		return q.finishUntracked(recording, card, outcomeOf(failureOf(id, err), ""))
	}
	return q.end(recording, card, plan, before, outcomeOf(cancellable(), "done"))
}

// waitUntil returns when a card passes a test, or ctx ends.
func (q *Queue) waitUntil(ctx context.Context, id store.ID, test func(store.Card) bool) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	for updates := q.space.Watch(watching); ; {
		select {
		case <-ctx.Done():
			return
		case <-updates:
		}
		if card, err := q.space.Card(ctx, id); err == nil && test(card) {
			return
		}
	}
}
