package approval

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/remedy"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// executeChanges writes a plan's files. For a stored card, those are the hunks and edits that the decision takes.
func (x *executor) executeChanges(ctx context.Context, card store.Card, plan Plan, decision Decision) Result {
	if card.ID == 0 {
		return x.locked(ctx, func(guard *workspace.Guard) Result {
			return x.change(ctx, guard, card, plan, decision.By, report{lead: plan.Summary})
		})
	}
	result := x.locked(ctx, func(guard *workspace.Guard) Result {
		chosen, err := x.loadChosen(ctx, card.ID, decision)
		if err != nil {
			return Failure(err)
		}
		return x.change(ctx, guard, chosen.card, chosen.plan, decision.By, chosen.report)
	})
	result.Card = card.ID
	return result
}

// change applies a plan's changes wholly or not at all, with the lock held.
func (x *executor) change(ctx context.Context, guard *workspace.Guard, card store.Card, plan Plan, by string, summary report) Result {
	return x.apply(ctx, guard, card, plan, disk.Fit(guard, card.Kind, plan.Changes), by, summary)
}

// apply writes changes that have been fitted to the disk already. It first commits their checkpoint,
// which is also the journal that recovery reads.
func (x *executor) apply(ctx context.Context, guard *workspace.Guard, card store.Card, plan Plan, fitted checkpoint.Rebased, by string, summary report) Result {
	if len(fitted.Conflicts) > 0 {
		return Failure(conflictError(fitted.Conflicts, card, plan))
	}
	result := success(card.Kind, fitted, summary)
	if len(fitted.Changes) == 0 && card.Kind != store.Proposal && !summary.needsNoFiles {
		return result
	}
	result.ChangedGit = len(plan.sideEffects.git) > 0
	if moved := describeMove(plan.sideEffects.git); moved != "" {
		result.Output += "\n" + moved + "."
	}

	// Checking the syntax takes about as long as writing the files, so the two run concurrently.
	problems := make(chan []string, 1)
	go func(proposed bool) {
		defer close(problems)
		if proposed {
			problems <- x.tree.Diagnose(fitted.Changes)
		}
	}(card.Kind == store.Proposal)

	ctx = context.WithoutCancel(ctx)
	err := x.space.Update(ctx, func(tx *store.Tx) error {
		if card.ID == 0 && card.Kind == store.Proposal {
			if err := addProposal(tx, &card, plan); err != nil {
				return err
			}
		}
		if err := x.claim(tx, &card, plan, store.Applying, by); err != nil {
			return err
		}
		tx.Reuse(plan.verified)
		result.Card = card.ID
		if len(result.Files) > 0 {
			result.Checkpoint = card.ID
		}
		if card.Kind == store.Proposal {
			if err := tx.Log(card.ID, by, "accepted", summary.lead); err != nil {
				return err
			}
		}
		return errors.Join(
			setCheckpoint(tx, card.ID, fitted.Changes),
			setSideEffects(tx, card.ID, plan.sideEffects),
			setResult(tx, result))
	})
	if err != nil {
		return Failure(err)
	}
	err = disk.Write(guard, card.ID, fitted.Changes)
	if err == nil {
		err = x.applySideEffects(ctx, guard, card, plan.sideEffects, plan.Changes)
	}
	if err != nil {
		return failureOf(card.ID, x.rollBack(ctx, guard, card, fitted.Changes, err))
	}
	x.notifyChanged(fitted.Changes)
	if summary.taken != nil {
		summary.recordTaken(&card, plan.Changes)
	}
	result.Output = strings.Join(append([]string{result.Output}, <-problems...), "\n")
	if err := x.complete(ctx, card, plan, result); err != nil {
		return failureOf(card.ID, fmt.Errorf("the files were written, but that could not be recorded, which the next command will do: %w", err))
	}
	return result
}

// conflictError says that nothing was written because of conflicts, and what the user can do next.
func conflictError(conflicts checkpoint.Conflicts, card store.Card, plan Plan) error {
	next := "Look at the file as it is now, then try again."
	switch {
	case card.Kind == store.Proposal && card.ID != 0:
		next = "The card is still pending: accept it without those hunks, or reject it."
	case plan.Rewind != nil:
		next = fmt.Sprintf("Take back the later edit first, or take back single hunks in `kazma review --turn %s`. With `--only conversation` the files stay as they are.", plan.Rewind.Turns[0])
	case plan.Undoes != 0:
		next = fmt.Sprintf("`kazma checkpoints review %s` shows what can be restored hunk by hunk.", plan.Undoes)
	}
	return &remedy.Error{Cause: conflicts, Person: "\nNothing was written. " + next}
}

// success returns the result that a change will have once it is written.
func success(kind store.Kind, fitted checkpoint.Rebased, summary report) Result {
	result := Result{Status: OK, Files: fitted.Changes.Paths()}
	if taken, total := changeset.CountHunks(summary.taken); taken < total {
		result.Taken = taken
		result.Hunks = total
	}
	lines := []string{summary.lead}
	switch {
	case len(result.Files) == 0 && summary.needsNoFiles:
	case len(result.Files) == 0:
		lines[0] += ": the files were already that way"
	case kind == store.Proposal || kind == store.Reversal:
		lines[0] += ": " + joinNames(foldGitFolders(result.Files))
	}
	lines = append(lines, summary.details...)
	if len(fitted.Merged) > 0 {
		lines = append(lines, "Merged with later edits to "+joinNames(fitted.Merged)+".")
	}
	result.Output = strings.Join(lines, "\n")
	return result
}

func setCheckpoint(tx *store.Tx, id store.ID, changes changeset.Set) error {
	if err := tx.SetChanges(id, store.Checkpointed, changes); err != nil {
		return err
	}
	return tx.SetCheckpoint(id, len(changes.Paths()))
}

func (x *executor) notifyChanged(changes changeset.Set) {
	var paths []string
	for _, c := range changes.Flatten() {
		paths = append(paths, c.Path)
	}
	x.tree.Changed(paths...)
}

// complete records that a card's files are written.
func (q *Queue) complete(ctx context.Context, card store.Card, plan Plan, result Result) error {
	chain, err := q.undoChain(ctx, card.ID, plan)
	if err != nil {
		return err
	}
	err = q.space.Update(ctx, func(tx *store.Tx) error {
		if err := recordChain(tx, chain); err != nil {
			return err
		}
		if card.Kind == store.Proposal { // the checkpoint now holds the result of the user's choices
			if _, err := tx.SetChoices(card.ID, changeset.Choices{}); err != nil {
				return err
			}
		}
		detail, _, _ := strings.Cut(result.Output, "\n")
		return finish(tx, card, store.Applied, result, detail)
	})
	if err == nil {
		q.prune(ctx)
	}
	return err
}

func (q *Queue) prune(ctx context.Context) {
	if err := q.space.Store.Prune(ctx, q.config.Limits.CheckpointBytes); err != nil {
		q.workspace.Notify("Old checkpoints could not be pruned: " + err.Error())
	}
}

// changesPlan returns the plan of changes to the executor's tree.
func (x *executor) changesPlan(summary string, changes changeset.Set) Plan {
	return Plan{Kind: store.PlanChanges, Tree: x.treeName, Summary: summary, Changes: changes}
}
