package approval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Recover settles the cards whose process died: an apply is finished or rolled
// back, and a command is marked as interrupted and never run again, with a
// checkpoint of what it changed. A tied card that still waits is withdrawn.
func (q *Queue) Recover(ctx context.Context) error {
	// Whether a process is dead is settled first, so that none can die between the steps below.
	cards, err := q.space.Busy(ctx)
	if err != nil {
		return err
	}
	orphans := slices.DeleteFunc(slices.Clone(cards), func(card store.Card) bool { return card.Lease == "" || q.space.Alive(card.Lease) })
	// An agent's accepted edits come before its turn, which would otherwise count them as made unasked.
	for _, card := range orphans {
		if card.Hunks > 0 {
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
		if card.Hunks == 0 && waiting[card.ID] == nil {
			if err := q.interrupt(ctx, card); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(cards, func(c store.Card) bool { return c.Status == store.Applying }) {
		return q.locked(ctx, func(*workspace.Guard) Result { return Result{} }).Err()
	}
	return nil
}

// notifyUnrecorded says, once for each card, that its checkpoint could not be made yet.
func (q *Queue) notifyUnrecorded(id store.ID, cause error) {
	_, said := q.notified.LoadOrStore(id, true)
	if !said {
		q.ws.Notify("What a command changed could not be recorded yet, and will be tried again: " + cause.Error())
	}
}

func (q *Queue) interrupt(ctx context.Context, card store.Card) error {
	if card.Status == store.Pending {
		q.dismiss(ctx, store.Withdrawn, card.Source, "its process ended", failureOf(card.ID, errOrphaned)) // another process may be quicker
		return nil
	}
	if card.Hunks > 0 {
		return q.locked(ctx, func(guard *workspace.Guard) Result {
			result := q.reconcile(context.WithoutCancel(ctx), guard, card.ID, false)
			q.ws.Notify(fmt.Sprintf("Card %s was accepted, and its agent's turn was interrupted. %s%s", card.ID, result.Output, result.Error))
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

// recoverApplies runs with the lock held, so whoever was applying is dead.
func (q *Queue) recoverApplies(ctx context.Context) error {
	cards, err := q.space.Busy(ctx)
	for _, card := range cards {
		if card.Status == store.Applying && err == nil {
			err = q.recoverApply(context.WithoutCancel(ctx), card.ID)
		}
	}
	return err
}

// recoverApply finishes an apply that had begun to change the workspace, since
// the user may have seen and built on it, and drops one that had not.
func (q *Queue) recoverApply(ctx context.Context, id store.ID) error {
	card, plan, err := q.load(ctx, id)
	if err != nil {
		return err
	}
	changes, err := q.space.Changes(ctx, id, store.Checkpointed)
	if err == nil {
		plan.sideEffects, err = q.loadSideEffects(ctx, id)
	}
	if errors.Is(err, changeset.ErrDamaged) {
		q.ws.Notify(q.failUnrecoverable(ctx, card, err).Error())
		return nil
	}
	if err != nil {
		return err
	}
	guard, err := q.ws.Guard(ctx)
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

	removeTemporaries(guard, id, changes)
	state := survey(guard, changes)
	if !state.begun {
		q.ws.Notify(fmt.Sprintf("Card %s was interrupted before it changed any file.", id))
		return q.reopen(ctx, card, errors.New("interrupted before any file was changed"))
	}
	err = write(guard, id, state.left)
	if err == nil {
		err = q.applySideEffects(ctx, guard, card, plan.sideEffects, nil)
	}
	if err != nil {
		err = q.rollBack(ctx, guard, card, changes, err)
		q.ws.Notify(fmt.Sprintf("Card %s was interrupted and could not be finished: %v", id, err))
		return nil
	}
	q.notifyChanged(changes)
	message := fmt.Sprintf("Card %s was interrupted while it was being applied, and has been finished.", id)
	if len(state.edited) > 0 {
		message += fmt.Sprintf(" Changed by something else since, and kept as it is: %s. `kazma cards show %s` has the card's version, and `kazma checkpoints review %[2]s` the earlier one.",
			joinNames(state.edited), id)
	}
	q.ws.Notify(message)
	result, err := q.storedResult(ctx, id)
	if err != nil {
		return err
	}
	result.Output = message + "\n" + result.Output
	return q.complete(ctx, card, plan, result)
}

// progress is how far a list of changes got.
type progress struct {
	begun bool
	// left takes the paths from where they are to where the changes lead.
	left changeset.Set
	// edited are paths in neither state, which stay as they are.
	edited []string
}

func survey(guard *workspace.Guard, changes changeset.Set) (p progress) {
	for _, c := range changes.Flatten() {
		target, err := guard.Exact(c.Path, workspace.Write)
		var now *changeset.File
		if err == nil {
			now, err = checkpoint.Current(guard, target, c)
		}
		replacing := now == nil && c.Before.IsFolder() != c.After.IsFolder()
		switch {
		case err != nil:
			p.edited = append(p.edited, c.Path)
		case changeset.Identical(now, c.Before):
			p.left = append(p.left, remainder(c, now)...)
		case changeset.Same(now, c.After) || changeset.Same(now, c.Before) || replacing || isTornWrite(now, c) || isTornWrite(now, changeset.Change{Before: c.After, After: c.Before}):
			p.begun = true
			p.left = append(p.left, remainder(c, now)...)
		default:
			p.edited = append(p.edited, c.Path)
		}
	}
	// A later edit may rest on the card's text, so with one about, finish.
	p.begun = p.begun || len(p.edited) > 0
	fitted := checkpoint.Rebase(guard, p.left)
	for _, conflict := range fitted.Conflicts {
		p.edited = append(p.edited, conflict.Path)
	}
	p.left = fitted.Changes
	return p
}

// remainder returns the changes that take a path from its state now to where c leads.
func remainder(c changeset.Change, now *changeset.File) changeset.Set {
	changes := changeset.Transition(c.Path, now, c.After)
	for i := range changes {
		changes[i].Relinked = c.Relinked
	}
	return changes
}

// isTornWrite reports whether a file is exactly what an overwrite in place leaves
// when it stops early: some of the new bytes, then the rest of the old.
func isTornWrite(now *changeset.File, c changeset.Change) bool {
	if !now.IsRegular() || !c.Before.IsRegular() || !c.After.IsRegular() || now.IsBlob() {
		return false
	}
	before, after := c.Before.Data, c.After.Data
	written := 0
	for written < min(len(now.Data), len(after)) && now.Data[written] == after[written] {
		written++
	}
	// A write stops at its end or at a block's. Elsewhere, this is someone's edit.
	const block = 512
	if written < len(after) {
		written -= written % block
	}
	return written > 0 && bytes.Equal(now.Data[written:], before[min(written, len(before)):])
}

// rollBack takes back the part of a failed write that was done, and returns
// the error to report.
func (q *Queue) rollBack(ctx context.Context, guard *workspace.Guard, card store.Card, changes changeset.Set, cause error) error {
	removeTemporaries(guard, card.ID, changes)
	back := survey(guard, changes.Reverse()).left
	err := write(guard, card.ID, back)
	removeTemporaries(guard, card.ID, back)
	q.notifyChanged(back)
	switch {
	case outOfSpace(err):
		return fmt.Errorf("%w\nThe card is half applied; with space free, the next Kazma command settles it", cause)
	case err != nil:
		return q.failUnrecoverable(ctx, card, errors.Join(cause, err))
	}
	return errors.Join(fmt.Errorf("%w\nNothing was changed", cause), q.reopen(ctx, card, cause))
}

// reopen puts a proposal that changed nothing back in the queue.
func (q *Queue) reopen(ctx context.Context, card store.Card, cause error) error {
	return q.space.Update(ctx, func(tx *store.Tx) error {
		if err := setCheckpoint(tx, card.ID, nil); err != nil {
			return err
		}
		if card.Kind != store.Proposal {
			return finish(tx, card, store.Failed, failureOf(card.ID, cause), cause.Error())
		}
		by := card.DecidedBy
		card.Status = store.Pending
		card.Decided = time.Time{}
		card.DecidedBy = ""
		return errors.Join(tx.SetCard(card), tx.SetResult(card.ID, nil), tx.Log(card.ID, by, "rolled back", cause.Error()))
	})
}

// failUnrecoverable closes a card that can be neither finished nor rolled back. Its
// checkpoint stays, for the user to restore from.
func (q *Queue) failUnrecoverable(ctx context.Context, card store.Card, cause error) error {
	cause = fmt.Errorf("%w\nCard %s may be half applied; see `kazma checkpoints review %[2]s`", cause, card.ID)
	result := failureOf(card.ID, cause)
	result.Checkpoint = card.ID
	return errors.Join(cause, q.space.Update(ctx, func(tx *store.Tx) error { return finish(tx, card, store.Failed, result, cause.Error()) }))
}
