package approval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// A sandbox's card is a card of changes to the workspace's own tree. While it is pending, it is
// revised whenever the sandbox's files change, so a decision holds only for the revision that was shown.

// FromSandbox describes the sandbox whose change a card holds.
type FromSandbox struct {
	Tree string `json:"tree"`
	Name string `json:"name"`
	// Version stands for the card's changes.
	Version string `json:"version"`
	// Commits are the messages of the commits that were made in the sandbox, oldest first.
	Commits []string `json:"commits,omitempty"`
	// LeftBehind names what has changed in the sandbox and is not on the card, and Unreadable what may have.
	LeftBehind []string `json:"left_behind,omitempty"`
	Unreadable []string `json:"unreadable,omitempty"`
	// OwnPath is the copy's path, if commands saw it there and not at the workspace's. Cause then says why.
	OwnPath string `json:"own_path,omitempty"`
	Cause   string `json:"cause,omitempty"`
	// Missing names the ignored folders that the sandbox did not have.
	Missing []string `json:"missing,omitempty"`
	// Working says that something may be changing the sandbox's files. Only Show sets it.
	Working bool `json:"working,omitempty"`
}

// Sandboxes keeps the cards of a queue's sandboxes.
type Sandboxes struct{ queue *Queue }

// SandboxesOf returns the sandboxes of a queue.
func SandboxesOf(q *Queue) Sandboxes { return Sandboxes{q} }

// SetCard makes a sandbox's card hold some changes, and returns its ID. It adds the card if the sandbox
// has none, and withdraws it if there are no changes. It fails with ErrDecided if the card was decided after the
// record of the sandbox was read, and with ErrRevised if the user's choices were made meanwhile.
func (s Sandboxes) SetCard(ctx context.Context, box store.Sandbox, changes changeset.Set, from FromSandbox) (store.ID, error) {
	q := s.queue
	from.Version = changes.Version()
	plan := Plan{Kind: store.PlanChanges, Summary: changes.Summary(), Turn: box.Turn, Intent: box.Title, Changes: changes, Sandbox: &from}
	switch {
	case box.Card == 0 && len(changes) == 0:
		return 0, nil
	case box.Card == 0:
		return q.addSandboxCard(ctx, box, plan)
	case len(changes) == 0:
		return 0, q.space.Update(ctx, func(tx *store.Tx) error {
			return q.withdrawSandboxCard(tx, box, box.Source, "its sandbox no longer has any change")
		})
	}
	return box.Card, q.reviseSandboxCard(ctx, box, plan)
}

func (q *Queue) addSandboxCard(ctx context.Context, box store.Sandbox, plan Plan) (store.ID, error) {
	card := newCard(store.Proposal, origin{tool: store.SandboxTool, source: box.Source}, plan)
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		if err := addProposal(tx, &card, plan); err != nil {
			return err
		}
		return setCardOf(tx, box.Tree, card.ID)
	})
	return card.ID, err
}

func setCardOf(tx *store.Tx, tree string, card store.ID) error {
	box, err := tx.Sandboxes().Get(tree)
	if err != nil {
		return err
	}
	box.Card = card
	return tx.Sandboxes().Set(box)
}

func (q *Queue) withdrawSandboxCard(tx *store.Tx, box store.Sandbox, by, why string) error {
	if err := q.withdrawNow(tx, box.Card, by, why); err != nil {
		return err
	}
	return setCardOf(tx, box.Tree, 0)
}

func (q *Queue) withdrawNow(tx *store.Tx, id store.ID, by, why string) error {
	card := store.Card{ID: id}
	if err := q.claim(tx, &card, Plan{}, store.Withdrawn, by); err != nil {
		return err
	}
	return finish(tx, card, store.Withdrawn, failureOf(id, fmt.Errorf("the card was withdrawn, since %s; nothing was done", why)), why)
}

func (q *Queue) reviseSandboxCard(ctx context.Context, box store.Sandbox, plan Plan) error {
	shown, stored, err := q.load(ctx, box.Card)
	if err != nil || reflect.DeepEqual(stored.Sandbox, plan.Sandbox) {
		return cmp.Or(err, stillPending(shown))
	}
	card := shown
	var choices changeset.Choices
	revised := stored.Sandbox.Version != plan.Sandbox.Version
	if revised {
		card, choices, err = q.carryOver(ctx, shown, plan)
		if err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	return q.space.Update(ctx, func(tx *store.Tx) error {
		now, err := tx.Card(shown.ID)
		if err := cmp.Or(err, stillPending(now), CheckRevision(now, shown.Revision)); err != nil {
			return err
		}
		if err := tx.ReplacePlan(card, encoded); err != nil || !revised {
			return err
		}
		_, err = tx.SetChoices(card.ID, choices)
		return errors.Join(err, tx.SetChanges(card.ID, store.Planned, plan.Changes))
	})
}

// carryOver returns a card as it is with another plan, and the user's choices as they apply to that plan.
func (q *Queue) carryOver(ctx context.Context, shown store.Card, plan Plan) (card store.Card, choices changeset.Choices, err error) {
	card = newCard(store.Proposal, origin{}, plan)
	card.ID = shown.ID
	choices, err = q.space.Choices(ctx, shown.ID)
	if err != nil || len(choices.Dropped)+len(choices.Lines)+len(choices.Edits) == 0 {
		return card, choices, err
	}
	earlier, err := q.space.Changes(ctx, shown.ID, store.Planned)
	diffs := plan.Changes.Describe()
	choices = changeset.CarryChoices(changeset.WithChoices(earlier.Describe(), choices), diffs)
	card.Added, card.Removed = changeset.CountLines(changeset.WithChoices(diffs, choices))
	return card, choices, err
}

// KeepInHistory stores changes of a sandbox that no card can apply as a withdrawn card, from which they can be proposed again.
// A repeated call returns the same card.
func (s Sandboxes) KeepInHistory(ctx context.Context, box store.Sandbox, changes changeset.Set, why string) (store.ID, error) {
	plan := Plan{Kind: store.PlanChanges, Summary: changes.Summary(), Intent: box.Title, Changes: changes, Key: box.Tree + " " + changes.Version()}
	card := newCard(store.Proposal, origin{tool: store.SandboxTool, source: box.Source}, plan)
	err := s.queue.space.Update(ctx, func(tx *store.Tx) error {
		kept, err := tx.Sandboxes().CardByKey(plan.Key)
		if !errors.Is(err, store.ErrNotFound) {
			card = kept
			return err
		}
		if err := addProposal(tx, &card, plan); err != nil {
			return err
		}
		return s.queue.withdrawNow(tx, card.ID, box.Source, why)
	})
	return card.ID, err
}

// ErrInUse reports a sandbox that cannot be removed, because a conversation or a program still has it.
var ErrInUse = errors.New("is still in use")

// ErrUndecided reports a sandbox that was not removed, because it has work that the user has not decided on.
var ErrUndecided = errors.New("has undecided work")

// Retire marks a sandbox as removed, so that nobody can enter it, and withdraws the cards that wait in it. It fails with
// ErrInUse if the sandbox has a user. If it has a card, that is withdrawn with force, and otherwise the error is ErrUndecided.
func (s Sandboxes) Retire(ctx context.Context, tree string, force bool, by string) error {
	q := s.queue
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		box, err := tx.Sandboxes().Get(tree)
		switch {
		case err != nil:
			return err
		case box.Users+box.Workers > 0:
			return fmt.Errorf("the sandbox %s %w by %s; end that program or conversation first", box.Name, ErrInUse, box.Source)
		case box.Card != 0 && !force:
			return fmt.Errorf("the sandbox %s %w, which card %s holds", box.Name, ErrUndecided, box.Card)
		case box.Card != 0:
			err = errors.Join(q.withdrawSandboxCard(tx, box, by, "its sandbox was removed"), tx.Sandboxes().Settle(box))
		}
		box.Card = 0
		box.Removed = true
		return errors.Join(err, tx.Sandboxes().Set(box), tx.Log(0, by, "removed", "the sandbox "+box.Name))
	})
	if err != nil {
		return err
	}
	cards, err := q.space.OpenCards(ctx)
	for _, card := range cards {
		if card.Tree == tree {
			q.dismiss(ctx, store.Withdrawn, card.Source, "its sandbox was removed", failureOf(card.ID, errWithdrawn))
		}
	}
	return err
}

// isWorking reports whether something may be changing the files of the sandbox whose change a plan holds.
func (q *Queue) isWorking(ctx context.Context, plan Plan) bool {
	if plan.Sandbox == nil {
		return false
	}
	box, _ := q.space.Sandboxes.Get(ctx, plan.Sandbox.Tree) // it may be gone
	return box.Workers > 0
}

// requireRevision refuses a decision that names no revision, on a card that may change at any moment.
func (q *Queue) requireRevision(ctx context.Context, card store.Card, plan Plan, revision string) error {
	if revision != "" || card.Status != store.Pending || !q.isWorking(ctx, plan) {
		return nil
	}
	return fmt.Errorf("the sandbox %s is still in use, so card %s may change at any moment and nothing was done; "+
		"look at it with `kazma cards show %[2]s`, and name the revision that you saw with --revision", plan.Sandbox.Name, card.ID)
}

// updateSandbox has a sandbox and its card brought into step, after a decision on that card or a change to its files. For any other tree it does nothing.
func (q *Queue) updateSandbox(ctx context.Context, tree string) {
	if tree != store.MainTree {
		q.workspace.UpdateSandbox(context.WithoutCancel(ctx), tree)
	}
}

// useSandbox makes this process a user of a sandbox whose files it is about to change. So if it is killed, the next one
// compares them. Done brings the card up to date and gives the sandbox up. For any other tree neither does anything.
func (q *Queue) useSandbox(ctx context.Context, tree string) (done func(), err error) {
	if files, exists := q.workspace.Tree(tree); exists && files.Sandbox() == nil {
		return func() {}, nil
	}
	lease, err := q.space.Store.Lease()
	if err != nil {
		return nil, err
	}
	var user store.ID
	err = q.space.Update(ctx, func(tx *store.Tx) error {
		box, err := tx.Sandboxes().Get(tree)
		if errors.Is(err, store.ErrNotFound) || box.Removed {
			return errTreeGone
		}
		if err == nil {
			user, err = tx.Sandboxes().AddUser(tree, lease)
		}
		return err
	})
	if errors.Is(err, errTreeGone) {
		return nil, fmt.Errorf("nothing was done, since that work was in a sandbox which no longer exists%s", q.adviseOnRemoved(ctx, tree))
	}
	if err != nil {
		return nil, err
	}
	return func() { q.leaveSandbox(context.WithoutCancel(ctx), tree, user) }, nil
}

func (q *Queue) leaveSandbox(ctx context.Context, tree string, user store.ID) {
	q.updateSandbox(ctx, tree)
	_ = q.space.Update(ctx, func(tx *store.Tx) error { return tx.Sandboxes().RemoveUsers(user) }) // otherwise it goes when this process ends
	if box, err := q.space.Sandboxes.Get(ctx, tree); err == nil && box.NeedsUpdate() {
		q.updateSandbox(ctx, tree)
	}
}

// adviseOnRemoved returns the end of a sentence that says where the work of a removed sandbox is, or "" if it had none.
func (q *Queue) adviseOnRemoved(ctx context.Context, tree string) string {
	card, err := q.space.Sandboxes.LastCard(ctx, tree)
	switch {
	case err != nil:
		return ""
	case card.Status == store.Applied:
		return fmt.Sprintf("; you took its work as card %s, which `kazma undo %[1]s` takes back", card.ID)
	}
	return fmt.Sprintf("; `kazma cards repropose %s` brings its work back", card.ID)
}

// sandboxOf returns the tree of the sandbox whose change a plan holds, or else store.MainTree.
func sandboxOf(plan Plan) string {
	if plan.Sandbox == nil {
		return store.MainTree
	}
	return plan.Sandbox.Tree
}

// recoverSandboxes finishes what processes that have died were doing in sandboxes.
func (q *Queue) recoverSandboxes(ctx context.Context) error {
	boxes, err := q.space.Sandboxes.List(ctx)
	for _, box := range boxes {
		if box.NeedsUpdate() {
			q.updateSandbox(ctx, box.Tree)
		}
	}
	return err
}

// sandboxesHaveUsers reports whether any sandbox depends on a process staying alive.
func (q *Queue) sandboxesHaveUsers(ctx context.Context) bool {
	boxes, _ := q.space.Sandboxes.List(ctx) // the next change of the store asks again
	return slices.ContainsFunc(boxes, func(box store.Sandbox) bool { return box.Users+len(box.DeadUsers) > 0 })
}
