package approval

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// locked runs work with the workspace to itself, and no apply left half done.
func (q *Queue) locked(ctx context.Context, work func(*workspace.Guard) Result) Result {
	unlock, err := q.space.Lock()
	if err != nil {
		return Failure(err)
	}
	defer unlock()
	if err := q.recoverApplies(ctx); err != nil {
		return Failure(err)
	}
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return Failure(err)
	}
	defer guard.Close()
	return work(guard)
}

// loadPending returns a card that still waits, and its plan with the files.
func (q *Queue) loadPending(ctx context.Context, id store.ID) (store.Card, Plan, error) {
	card, plan, err := q.load(ctx, id)
	if err == nil {
		err = stillPending(card)
	}
	if err == nil {
		plan.Changes, err = q.space.Changes(ctx, id, store.Planned)
	}
	return card, plan, err
}

func (q *Queue) acceptChanges(ctx context.Context, id store.ID, decision Decision) Result {
	result := q.locked(ctx, func(guard *workspace.Guard) Result {
		card, plan, _, told, err := q.chooseStored(ctx, id, decision)
		if err != nil {
			return Failure(err)
		}
		return q.change(ctx, guard, card, plan, decision.By, told)
	})
	result.Card = id
	return result
}

// change applies a plan's changes wholly or not at all, with the lock held.
func (q *Queue) change(ctx context.Context, guard *workspace.Guard, card store.Card, plan Plan, by string, told report) Result {
	return q.apply(ctx, guard, card, plan, fit(guard, card.Kind, plan.Changes), by, told)
}

// apply is change for a plan that has been fitted already. The checkpoint is
// committed first and is the journal that recovery reads.
func (q *Queue) apply(ctx context.Context, guard *workspace.Guard, card store.Card, plan Plan, fitted checkpoint.Rebased, by string, told report) Result {
	if len(fitted.Conflicts) > 0 {
		return Failure(fmt.Errorf("%w\nNothing was written. %s", fitted.Conflicts, remedy(card, plan)))
	}
	result := success(card.Kind, fitted, told)
	if len(fitted.Changes) == 0 && card.Kind != store.Proposal {
		return result
	}
	if moved := describeMove(plan.sideEffects.git); moved != "" {
		result.Output += "\n" + moved + "."
	}

	// Parsing takes about as long as the disk does, so the two go side by side.
	problems := make(chan []string, 1)
	go func(proposed bool) {
		defer close(problems)
		if proposed {
			problems <- q.ws.Diagnose(fitted.Changes)
		}
	}(card.Kind == store.Proposal)

	ctx = context.WithoutCancel(ctx)
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		if err := q.claim(tx, &card, plan, store.Applying, by); err != nil {
			return err
		}
		result.Card = card.ID
		if len(result.Files) > 0 {
			result.Checkpoint = card.ID
		}
		if card.Kind == store.Proposal {
			if err := tx.Log(card.ID, by, "accepted", told.lead); err != nil {
				return err
			}
		}
		return errors.Join(setCheckpoint(tx, card.ID, fitted.Changes), setSideEffects(tx, card.ID, plan.sideEffects), setResult(tx, result))
	})
	if err != nil {
		return Failure(err)
	}
	err = write(guard, card.ID, fitted.Changes)
	if err == nil {
		err = q.applySideEffects(ctx, guard, card, plan.sideEffects, plan.Changes)
	}
	if err != nil {
		return failureOf(card.ID, q.rollBack(ctx, guard, card, fitted.Changes, err))
	}
	q.notifyChanged(fitted.Changes)
	if told.taken != nil {
		card.Added, card.Removed = changeset.CountLines(told.taken)
	}
	result.Output = strings.Join(append([]string{result.Output}, <-problems...), "\n")
	if err := q.complete(ctx, card, plan, result); err != nil {
		return failureOf(card.ID, fmt.Errorf("the files were written, but that could not be recorded, which the next command will do: %w", err))
	}
	return result
}

// fit rebases changes, and holds back those that may not be written.
// A reversal may try: it puts back what a read-only file was.
func fit(guard *workspace.Guard, kind store.Kind, changes changeset.Set) checkpoint.Rebased {
	fitted := checkpoint.Rebase(guard, changes)
	fitted.Changes, _ = detachLinks(guard, fitted.Changes)
	for _, c := range fitted.Changes {
		if err := CheckWritable(guard, c); err != nil && kind != store.Reversal {
			fitted.Conflicts = append(fitted.Conflicts, checkpoint.Conflict{Path: c.Path, Err: err})
		}
	}
	return fitted
}

func remedy(card store.Card, plan Plan) string {
	switch {
	case card.Kind == store.Proposal:
		return "The card is still pending: accept it without those hunks, or reject it."
	case plan.Undoes != 0:
		return fmt.Sprintf("`kazma checkpoints review %s` shows what can be restored hunk by hunk.", plan.Undoes)
	}
	return "Look at the file as it is now, then try again."
}

// success words the result that a change will have if it goes through.
func success(kind store.Kind, fitted checkpoint.Rebased, told report) Result {
	result := Result{Status: OK, Files: fitted.Changes.Paths()}
	lines := []string{told.lead}
	switch {
	case len(result.Files) == 0:
		lines[0] += ": the files were already that way"
	case kind == store.Proposal || kind == store.Reversal:
		lines[0] += ": " + joinNames(foldGitFolders(result.Files))
	}
	lines = append(lines, told.details...)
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

func (q *Queue) notifyChanged(changes changeset.Set) {
	var paths []string
	for _, c := range changes.Flatten() {
		paths = append(paths, c.Path)
	}
	q.ws.Changed(paths...)
}

// complete records that a card's files are written.
func (q *Queue) complete(ctx context.Context, card store.Card, plan Plan, result Result) error {
	// Taking back an undo brings its card back, and so on down the chain.
	undoneBy := map[store.ID]store.ID{}
	for by, id, undone := card.ID, plan.Undoes, true; id != 0; undone = !undone {
		undoneBy[id] = 0
		if undone {
			undoneBy[id] = by
		}
		_, earlier, err := q.load(ctx, id)
		if err != nil {
			return err
		}
		by, id = id, earlier.Undoes
	}
	err := q.space.Update(ctx, func(tx *store.Tx) error {
		for id, by := range undoneBy {
			if err := tx.SetUndone(id, by); err != nil {
				return err
			}
		}
		if card.Kind == store.Proposal { // the checkpoint has the result of the choices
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
	if err := q.space.Prune(ctx, q.config.Limits.CheckpointBytes); err != nil {
		q.ws.Notify("Old checkpoints could not be pruned: " + err.Error())
	}
}

// Forecast says what accepting a card would do to the workspace as it is now.
func (q *Queue) Forecast(ctx context.Context, id store.ID, decision Decision) (checkpoint.Rebased, error) {
	card, err := q.Show(ctx, id)
	if err != nil {
		return checkpoint.Rebased{}, err
	}
	return q.ForecastShown(ctx, card, decision)
}

// ForecastShown is Forecast for a card as Show gave it, whose files need not be loaded again.
func (q *Queue) ForecastShown(ctx context.Context, card Detail, decision Decision) (checkpoint.Rebased, error) {
	if card.Hunks == 0 || card.Status != store.Pending {
		return checkpoint.Rebased{}, nil
	}
	chosen, _, err := choose(card.planned, card.Diffs, decision)
	if errors.Is(err, errNoneChosen) {
		return checkpoint.Rebased{}, nil
	}
	if err != nil {
		return checkpoint.Rebased{}, err
	}
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return checkpoint.Rebased{}, err
	}
	defer guard.Close()
	return fit(guard, card.Kind, chosen), nil
}
