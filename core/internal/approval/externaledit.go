package approval

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Another agent can only be told yes or no, and some agents then write the file themselves. So
// accepting such an edit writes nothing at first. It stores a checkpoint and the content that each
// file should have, and Kazma writes that content once the agent is done.

// agentEditTimeout is how long a decider waits for an agent to make an accepted edit.
const agentEditTimeout = 15 * time.Second

// askingAgentTimeout is that time for an agent that may be waiting for the same user.
const askingAgentTimeout = 2 * time.Second

// executeExternalEdit accepts another agent's edit, and waits a while for the agent to make it.
func (x *executor) executeExternalEdit(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	id := card.ID
	if err := x.checkExternal(ctx, card, plan, decision); err != nil {
		return failureOf(id, err)
	}
	result := x.acceptExternalEdit(ctx, id, decision)
	result.Card = id
	if result.Status != Pending {
		return result
	}
	timeout := agentEditTimeout
	unfinished := "Its agent has not finished the edit yet; the files will end as you decided."
	if plan.External.AsksAgain {
		timeout = askingAgentTimeout
		unfinished = "If its agent asks you too, confirm the edit there."
	}
	waiting, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	result = x.Wait(waiting, id)
	if result.Status == Pending {
		result.Output = fmt.Sprintf("Card %s is accepted. %s", id, unfinished)
	}
	return result
}

// acceptExternalEdit stores the decision on another agent's edit. If that succeeds, the result is pending.
func (x *executor) acceptExternalEdit(ctx context.Context, id store.ID, decision Decision) Result {
	return x.locked(ctx, func(guard *workspace.Guard) Result {
		chosen, err := x.loadChosen(ctx, id, decision)
		if err != nil {
			return Failure(err)
		}
		card := chosen.card
		plan := chosen.plan
		summary := chosen.report
		fitted := disk.Fit(guard, card.Kind, plan.Changes)
		if len(fitted.Conflicts) > 0 {
			return Failure(conflictError(fitted.Conflicts, card, plan))
		}
		decided, err := withUntouched(guard, fitted.Changes, chosen.proposed)
		if err != nil {
			return Failure(err)
		}
		summary.details = append(summary.details, x.tree.Diagnose(fitted.Changes)...)
		result := success(card.Kind, fitted, summary)
		result.Status = Pending
		result.Card = id
		if len(result.Files) > 0 {
			result.Checkpoint = id
		}
		err = x.space.Update(ctx, func(tx *store.Tx) error {
			if err := x.claimExternal(tx, &card, plan, decision); err != nil {
				return err
			}
			summary.recordTaken(&card, plan.Changes)
			return errors.Join(tx.SetCard(card), tx.SetChanges(id, store.Decided, decided), setCheckpoint(tx, id, fitted.Changes), setResult(tx, result))
		})
		if err != nil {
			return Failure(err)
		}
		return result
	})
}

// withUntouched returns the chosen changes, one for each path. For each proposed file that the user
// left out, it adds a change whose before and after are both the file as it is now.
func withUntouched(guard *workspace.Guard, chosen, proposed changeset.Set) (changeset.Set, error) {
	decided := chosen.Flatten()
	known := map[string]bool{}
	for i, c := range decided {
		decided[i].From = ""
		known[c.Path] = true
	}
	for _, c := range proposed.Flatten() {
		// If the file's folders do not exist yet, they are listed too, so that they are removed if the agent
		// makes them.
		for name := c.Path; !known[name]; name = path.Dir(name) {
			now, err := disk.Load(guard, name)
			if name != c.Path && (now != nil || err != nil) {
				break
			}
			if err != nil {
				return nil, err
			}
			known[name] = true
			decided = append(decided, changeset.Change{Path: name, Before: now, After: now})
		}
	}
	return decided, nil
}

// WriteAccepted writes an accepted edit now, for an agent that leaves the writing to
// Kazma. The card stays open, since the agent may still write by itself too.
func (q *Queue) WriteAccepted(ctx context.Context, id store.ID) error {
	card, err := q.space.Card(ctx, id)
	if err != nil {
		return err
	}
	x := q.executor(card.Tree)
	return x.locked(ctx, func(guard *workspace.Guard) Result {
		card, err := q.space.Card(ctx, id)
		if err == nil && card.Status == store.Running {
			_, err = x.enforceDecision(ctx, guard, card, false)
		}
		if err != nil {
			return Failure(err)
		}
		return Result{}
	}).Err()
}

// reconcile finishes an accepted edit, with the lock held. With force, it overwrites a file that is in
// an unexpected state. Recovery passes false, since after a crash that state may be the user's later
// work.
func (x *executor) reconcile(ctx context.Context, guard *workspace.Guard, id store.ID, force bool) Result {
	card, err := x.space.Card(ctx, id)
	if err != nil || card.Status != store.Running {
		return x.Outcome(ctx, id)
	}
	result, err := x.storedResult(ctx, id)
	var remark string
	if err == nil {
		remark, err = x.enforceDecision(ctx, guard, card, force)
	}
	if err != nil {
		failed := failureOf(id, x.failUnrecoverable(ctx, card, err))
		failed.Checkpoint = result.Checkpoint
		return failed
	}
	result.Status = OK
	result.Output = result.Output + remark
	// The files already include the cards that were applied while the agent worked, so this checkpoint is
	// ordered after those.
	err = x.space.Update(ctx, func(tx *store.Tx) error { return tx.SetCheckpoint(id, card.Changed) })
	if err == nil {
		err = x.complete(ctx, card, Plan{}, result)
	}
	if err != nil {
		return failureOf(id, fmt.Errorf("the files were written, but that could not be recorded: %w", err))
	}
	return result
}

// enforceDecision writes what the user decided to a card's files, merged with the cards and saves
// applied to them since. It returns a line that names the files which held something unexpected.
func (x *executor) enforceDecision(ctx context.Context, guard *workspace.Guard, card store.Card, force bool) (remark string, err error) {
	decided, err := x.space.Changes(ctx, card.ID, store.Decided)
	if err != nil {
		return "", err
	}
	proposed, err := x.space.Changes(ctx, card.ID, store.Planned)
	if err != nil {
		return "", err
	}
	asked := map[string]*changeset.File{}
	goals := map[string]*changeset.File{}
	for _, c := range proposed.Flatten() {
		asked[c.Path] = c.After
	}
	for _, c := range decided {
		goals[c.Path] = c.After
	}
	if card.Sequence > 0 {
		if err := checkpoint.Advance(ctx, x.space, card, goals, guard.MaxBytes); err != nil {
			return "", err
		}
	}
	disk.RemoveTemporaries(guard, card.ID, decided)
	var changes, unexpected changeset.Set
	for _, c := range decided {
		now, err := disk.Load(guard, c.Path)
		if err != nil {
			return "", err
		}
		step := changeset.Transition(c.Path, now, goals[c.Path])
		expected := changeset.Same(now, c.Before) || changeset.Same(now, asked[c.Path]) || changeset.Same(now, goals[c.Path]) || now.IsFolder()
		expected = expected || isHookedEdit(card) && differsInLayout(c, now)
		if !expected {
			unexpected = append(unexpected, step...)
		}
		if expected || force {
			changes = append(changes, step...)
		}
	}
	fitted := checkpoint.Rebase(guard, changes)
	if len(fitted.Conflicts) > 0 {
		return "", fitted.Conflicts
	}
	fitted.Changes, _ = disk.DetachLinks(guard, fitted.Changes)
	if names := joinNames(unexpected.Paths()); names != "" && !force {
		remark = "\nChanged by something else since, and kept as it is: " + names + "."
	} else if names != "" {
		plan := x.changesPlan(fmt.Sprintf("Bring %s to what card %s decided", names, card.ID), unexpected)
		kept := x.record(ctx, store.Reversal, origin{tool: "reconcile", source: card.Source}, plan, Result{Status: OK, Output: plan.Summary})
		if kept.Err() != nil {
			return "", kept.Err()
		}
		remark = fmt.Sprintf("\nWhat was written to %s differed from the card, and was replaced. Checkpoint %s holds it.", names, kept.Checkpoint)
	}
	if err := disk.Write(guard, card.ID, fitted.Changes); err != nil {
		disk.RemoveTemporaries(guard, card.ID, fitted.Changes)
		return "", err
	}
	x.notifyChanged(decided)
	return remark, nil
}
