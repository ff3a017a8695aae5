package approval

import (
	"errors"
	"strings"
	"testing"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// crashIn leaves a card as a process does that dies right after it has claimed it.
func (f *fixture) crashIn(id store.ID, status store.Status, checkpointed ...changeset.Change) {
	card, err := f.space.Card(f.ctx, id)
	f.Check(err)
	card.Status = status
	if status == store.Running {
		card.Lease, err = f.space.Store.Lease()
		f.Check(err)
	}
	f.Check(f.space.Update(f.ctx, func(tx *store.Tx) error {
		return errors.Join(tx.SetCard(card), setCheckpoint(tx, id, checkpointed), setResult(tx, Result{Status: OK, Card: id, Output: "so far"}))
	}))
	f.restart()
}

func TestRecoveryOfAnApplyThatWasCutShort(t *testing.T) {
	oldB, newB := strings.Repeat("o", 2048), strings.Repeat("n", 2048)
	for _, c := range []struct {
		name, a, b   string
		status       store.Status
		wantA, wantB string
		notice       string
	}{
		{"nothing written", "old", oldB, store.Pending, "old", oldB, "before it changed any file"},
		{"the first file written", "new", oldB, store.Applied, "new", newB, "has been finished"},
		{"the second file written", "old", newB, store.Applied, "new", newB, "has been finished"},
		{"all written", "new", newB, store.Applied, "new", newB, "has been finished"},
		{"torn at a block", "old", newB[:1024] + oldB[1024:], store.Applied, "new", newB, "has been finished"},
		{"edited since", "old", "mine", store.Applied, "new", "mine", "kept as it is: b.txt"},
		{"edited to look torn", "new", newB[:100] + oldB[100:], store.Applied, "new", newB[:100] + oldB[100:], "kept as it is: b.txt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, "a.txt", "old", "b.txt", oldB)
			plan := changesPlan(edit("a.txt", "old", "new"), edit("b.txt", oldB, newB))
			id := f.card(plan)
			f.crashIn(id, store.Applying, plan.Changes...)
			f.Write("a.txt", c.a, "b.txt", c.b)
			for range 2 {
				f.Check(f.queue.Recover(f.ctx))
				f.holds("a.txt", c.wantA, "b.txt", c.wantB)
			}
			if status := f.status(id); status != c.status {
				t.Errorf("the card is %s, want %s", status, c.status)
			}
			if len(f.notices) != 1 || !strings.Contains(f.notices[0], c.notice) {
				t.Errorf("notices %q, want one with %q", f.notices, c.notice)
			}
		})
	}
}

func TestRecoveryOfCardsWhoseProcessHasEnded(t *testing.T) {
	f := newFixture(t)
	waiting := f.card(f.commandPlan("true"))
	tied := f.card(Plan{Kind: store.PlanExternal, Summary: "Call", External: &ExternalAction{Text: "call"}})
	running := f.card(f.commandPlan("echo again > again.txt"))
	f.Check(f.queue.Recover(f.ctx))
	if status := f.status(tied); status != store.Pending {
		t.Fatalf("the card of a live process is %s", status)
	}

	f.crashIn(running, store.Running)
	f.Check(f.queue.Recover(f.ctx))
	for id, want := range map[store.ID]store.Status{waiting: store.Pending, tied: store.Withdrawn, running: store.Interrupted} {
		if status := f.status(id); status != want {
			t.Errorf("card %s is %s, want %s", id, status, want)
		}
	}
	f.expect(f.queue.Outcome(f.ctx, running), Error, "so far", "It is not run again")
	f.expect(f.accept(running), Error, "already decided")
}
