package approval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Recover deals with the cards whose process has died. An apply is finished or rolled
// back, and a command is marked as interrupted and never run again, with a
// checkpoint of what it changed. An external action that still waits is withdrawn. A sandbox's card is brought up to date.
func (q *Queue) Recover(ctx context.Context) error {
	if err := q.recoverCards(ctx); err != nil {
		return err
	}
	return q.recoverSandboxes(ctx)
}

func (q *Queue) recoverCards(ctx context.Context) error {
	// The dead processes are found once, so that every step below sees the same ones.
	cards, err := q.space.Busy(ctx)
	if err != nil {
		return err
	}
	orphans := slices.DeleteFunc(slices.Clone(cards), func(card store.Card) bool { return card.Lease == "" || q.space.Store.Alive(card.Lease) })
	// An agent's accepted edits are finished first. Its turn's record would otherwise count them as made without asking.
	for _, card := range orphans {
		if card.Plan == store.PlanExternalEdit {
			if err := q.interrupt(ctx, card); err != nil {
				return err
			}
		}
	}
	waiting, err := q.recoverTracking(ctx)
	if err != nil {
		return err
	}
	for id, cause := range waiting {
		q.notifyUnrecorded(id, cause)
	}
	for _, card := range orphans {
		if card.Plan != store.PlanExternalEdit && waiting[card.ID] == nil {
			if err := q.interrupt(ctx, card); err != nil {
				return err
			}
		}
	}
	if !slices.ContainsFunc(cards, func(c store.Card) bool { return c.Status == store.Applying }) {
		return nil
	}
	unlock, err := q.lock(ctx) // taking the lock recovers them
	if err == nil {
		unlock()
	}
	return err
}

// notifyUnrecorded says, once for each card, that its checkpoint could not be made yet.
func (q *Queue) notifyUnrecorded(id store.ID, cause error) {
	_, said := q.notified.LoadOrStore(id, true)
	if !said {
		q.workspace.Notify("What a command changed could not be recorded yet, and will be tried again: " + cause.Error())
	}
}

func (q *Queue) interrupt(ctx context.Context, card store.Card) error {
	if card.Status == store.Pending {
		q.dismiss(ctx, store.Withdrawn, card.Source, "its process ended", failureOf(card.ID, errOrphaned)) // another process may be quicker
		return nil
	}
	_, treeExists := q.workspace.Tree(card.Tree)
	if isHookedEdit(card) && treeExists {
		HooksOf(q).FinishEdit(ctx, card, WriterUnknown) // the card keeps the result
		return nil
	}
	if card.Plan == store.PlanExternalEdit && treeExists {
		x := q.executor(card.Tree)
		return x.locked(ctx, func(guard *workspace.Guard) Result {
			result := x.reconcile(context.WithoutCancel(ctx), guard, card.ID, false)
			q.workspace.Notify(fmt.Sprintf("Card %s was accepted, and its agent's turn was interrupted. %s%s", card.ID, result.Output, result.Error))
			return Result{}
		}).Err()
	}
	soFar, err := q.storedResult(ctx, card.ID)
	if err != nil {
		return err
	}
	end := interrupted(card.ID, soFar)
	return q.space.Update(ctx, func(tx *store.Tx) error {
		if now, err := tx.Card(card.ID); err != nil || now.Lease != card.Lease {
			return err
		}
		return finish(tx, card, end.status, end.result, end.detail)
	})
}

// recoverApplies recovers every card that is being applied. The caller holds the lock, so the process
// that was applying them has died.
func (q *Queue) recoverApplies(ctx context.Context) error {
	cards, err := q.space.Busy(ctx)
	for _, card := range cards {
		if card.Status == store.Applying && err == nil {
			err = q.executor(card.Tree).recoverApply(context.WithoutCancel(ctx), card.ID)
		}
	}
	return err
}

// recoverApply finishes an apply that had begun to change the workspace, since
// the user may have seen and built on it, and drops one that had not.
func (x *executor) recoverApply(ctx context.Context, id store.ID) error {
	card, plan, err := x.load(ctx, id)
	if err != nil {
		return err
	}
	changes, err := x.space.Changes(ctx, id, store.Checkpointed)
	if err == nil {
		plan.sideEffects, err = x.loadSideEffects(ctx, id)
	}
	if errors.Is(err, changeset.ErrDamaged) {
		x.workspace.Notify(x.failUnrecoverable(ctx, card, err).Error())
		return nil
	}
	if err != nil {
		return err
	}
	guard, err := x.tree.Guard(ctx)
	if errors.Is(err, errTreeGone) {
		x.workspace.Notify(x.failUnrecoverable(ctx, card, err).Error())
		return nil
	}
	if err != nil {
		return err
	}
	defer guard.Close()
	if card.Kind == store.Reversal {
		guard.AllowGitFolders()
	}
	for _, c := range changes.Flatten() {
		// The grant that allowed this apply may have run out since.
		if path := filepath.FromSlash(c.Path); filepath.IsAbs(path) {
			guard.Grants = append(guard.Grants, store.Grant{Path: path, Mode: string(workspace.Write)})
		}
	}

	disk.RemoveTemporaries(guard, id, changes)
	state := disk.Survey(guard, changes)
	if !state.Begun && (len(changes) > 0 || len(plan.sideEffects.git) == 0) {
		x.workspace.Notify(fmt.Sprintf("Card %s was interrupted before it changed any file.", id))
		return x.reopen(ctx, card, errors.New("interrupted before any file was changed"))
	}
	err = disk.Write(guard, id, state.Left)
	if err == nil {
		err = x.applySideEffects(ctx, guard, card, plan.sideEffects, nil)
	}
	if err != nil {
		err = x.rollBack(ctx, guard, card, changes, err)
		x.workspace.Notify(fmt.Sprintf("Card %s was interrupted and could not be finished: %v", id, err))
		return nil
	}
	x.notifyChanged(changes)
	message := fmt.Sprintf("Card %s was interrupted while it was being applied, and has been finished.", id)
	if len(state.Edited) > 0 {
		message += fmt.Sprintf(" Changed by something else since, and kept as it is: %s. `kazma cards show %s` has the card's version, and `kazma checkpoints review %[2]s` the earlier one.",
			joinNames(state.Edited), id)
	}
	x.workspace.Notify(message)
	result, err := x.storedResult(ctx, id)
	if err != nil {
		return err
	}
	result.Output = message + "\n" + result.Output
	return x.complete(ctx, card, plan, result)
}
