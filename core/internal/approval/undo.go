package approval

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// undoTool is the tool of an undo's own card.
const undoTool = "undo"

// UndoTarget is the card that an undo would take back.
type UndoTarget struct {
	store.Card
	// Uncertain are its files that something other than its command may have
	// changed. A front end lists them and asks, before it names the card to Undo.
	Uncertain []string `json:"uncertain,omitempty"`
}

// Question asks whether to undo a card that has Uncertain files.
func (t UndoTarget) Question() string {
	return fmt.Sprintf("These files changed while card %s ran, and another program may have changed them: %s. Undo them too?", t.ID, joinNames(t.Uncertain))
}

// UndoTarget returns what Undo would take back for the same id.
func (q *Queue) UndoTarget(ctx context.Context, id store.ID) (UndoTarget, error) {
	// A command whose changes are not recorded yet is recovered first. Otherwise an older card would be
	// taken for the latest.
	waiting, err := q.recoverTracking(ctx)
	if err != nil {
		return UndoTarget{}, err
	}
	for card, cause := range waiting {
		if id == 0 || id == card {
			return UndoTarget{}, fmt.Errorf("what the latest command changed is not recorded yet, so it cannot be undone: %w", cause)
		}
	}
	var target UndoTarget
	if id == 0 {
		target.Card, err = q.space.Undoable(ctx, store.MainTree, 0)
	} else {
		target.Card, _, err = q.load(ctx, id)
	}
	if id == 0 && errors.Is(err, store.ErrNotFound) {
		err = errors.New("nothing to undo: no card has changed files here, or all are undone; `kazma checkpoints` lists your own saves too")
	}
	if err != nil {
		return target, err
	}
	paths, err := q.space.UncertainPaths(ctx, target.ID)
	target.Uncertain = foldGitFolders(paths)
	return target, err
}

// Undo takes back what one card changed and keeps every later edit. With id 0 it takes
// the latest card or restore that changed files and is not undone, unless that has uncertain files.
func (q *Queue) Undo(ctx context.Context, id store.ID) Result {
	target, err := q.UndoTarget(ctx, id)
	if err != nil {
		return Failure(err)
	}
	if id == 0 && len(target.Uncertain) > 0 {
		return failureOf(target.ID, fmt.Errorf("these files changed while card %s ran, and another program may have changed them: %s\n"+
			"Nothing was written. `kazma cards show %[1]s` shows the changes, and `kazma undo %[1]s` takes them back", target.ID, joinNames(target.Uncertain)))
	}
	done, err := q.useSandbox(ctx, target.Tree)
	if err != nil {
		return failureOf(target.ID, err)
	}
	defer done()
	x := q.executor(target.Tree)
	result := x.locked(ctx, func(guard *workspace.Guard) Result { return x.undo(ctx, guard, target.ID) })
	result.Card = target.ID
	return result
}

func (x *executor) undo(ctx context.Context, guard *workspace.Guard, id store.ID) Result {
	guard.AllowGitFolders()
	card, undone, err := x.loadCheckpoint(ctx, id)
	// A rewind or a commit may have changed no file, and can be undone all the same.
	onlyTurns := undone.AboutTurns && card.Status == store.Applied && card.Changed == 0
	onlyGit := card.Changed == 0 && x.Outcome(ctx, id).ChangedGit
	if err != nil && !onlyTurns && !onlyGit {
		return Failure(err)
	}
	if card.UndoneBy != 0 {
		_, earlier, err := x.load(ctx, card.UndoneBy)
		if err != nil || !earlier.Partial {
			return Failure(fmt.Errorf("card %s is already undone; `kazma undo %s` brings it back", id, card.UndoneBy))
		}
	}
	plan := x.changesPlan("Undo card "+id.String()+": "+card.Summary, undone.Changes.Reverse())
	plan.Undoes = id
	plan.AboutTurns = undone.AboutTurns
	plan.sideEffects, err = x.reverseSideEffects(ctx, id)
	if err != nil {
		return Failure(err)
	}
	if onlyGit && !onlyTurns && len(plan.sideEffects.git) == 0 {
		return Failure(fmt.Errorf("what card %s changed in git has changed again since, or git has removed it, so there is nothing to undo", id))
	}
	fitted := disk.Fit(guard, store.Reversal, plan.Changes)
	if x.followMoves(ctx, guard, plan.Changes, fitted.Conflicts) {
		fitted = disk.Fit(guard, store.Reversal, plan.Changes)
	}
	if len(fitted.Conflicts) == 0 && len(fitted.Changes.Paths()) == 0 && !onlyTurns && !onlyGit {
		return Failure(x.nothingToUndo(ctx, card))
	}
	summary := report{lead: "Undid card " + id.String(), needsNoFiles: plan.AboutTurns || onlyGit}
	if len(fitted.Unchanged) > 0 {
		plan.Partial = true
		summary.details = append(summary.details, fmt.Sprintf("Already without the card's change: %s. If another branch has it, `kazma undo %s` works there too.",
			joinNames(foldGitFolders(fitted.Unchanged)), id))
	}
	return x.apply(ctx, guard, newCard(store.Reversal, origin{tool: undoTool, source: User}, plan), plan, fitted, User, summary)
}

func (q *Queue) nothingToUndo(ctx context.Context, card store.Card) error {
	message := fmt.Sprintf("the files do not have the change of card %s, as when it was made on another branch, so there is nothing to undo here. The card has not been undone", card.ID)
	earlier, err := q.space.Undoable(ctx, card.Tree, card.Sequence)
	if err == nil {
		message += fmt.Sprintf("; the one before it is card %s", earlier.ID)
	}
	return errors.New(message)
}

// loadCheckpoint returns a card, and its plan with the changes that it really made.
func (q *Queue) loadCheckpoint(ctx context.Context, id store.ID) (store.Card, Plan, error) {
	card, plan, err := q.load(ctx, id)
	switch {
	case err != nil:
	case card.Status.Open():
		err = fmt.Errorf("card %s is %s and has no checkpoint yet; `kazma checkpoints` lists those that exist", id, card.Status)
	case card.Changed == 0:
		err = fmt.Errorf("card %s (%s) changed no files, so it has no checkpoint; `kazma checkpoints` lists those that exist", id, card.Status)
	case card.Pruned:
		err = fmt.Errorf("checkpoint %s was pruned to save room; raise limits.checkpoint_bytes in config.toml to keep more", id)
	default:
		plan.Changes, err = q.space.Changes(ctx, id, store.Checkpointed)
	}
	return card, plan, err
}

// link is one card in a chain of undos.
type link struct {
	card store.ID
	// undoneBy is 0 if the card's change stands.
	undoneBy store.ID
	rewind   *store.Rewind
}

// undoChain returns a new card and the cards that it affects. Undoing an undo brings its card back,
// which may be an undo itself, and so on.
func (q *Queue) undoChain(ctx context.Context, id store.ID, plan Plan) ([]link, error) {
	chain := []link{{card: id, rewind: plan.Rewind}}
	for plan.Undoes != 0 {
		next := link{card: plan.Undoes}
		if last := chain[len(chain)-1]; last.undoneBy == 0 {
			next.undoneBy = last.card
		}
		var err error
		_, plan, err = q.load(ctx, next.card)
		if err != nil {
			return nil, err
		}
		next.rewind = plan.Rewind
		chain = append(chain, next)
	}
	return chain, nil
}

// recordChain stores which cards of a chain stand, and so which of its rewinds do.
func recordChain(tx *store.Tx, chain []link) error {
	for i, l := range chain {
		if i > 0 {
			if err := tx.SetUndone(l.card, l.undoneBy); err != nil {
				return err
			}
		}
		if l.rewind != nil {
			if err := tx.SetRewound(l.card, *l.rewind, l.undoneBy == 0); err != nil {
				return err
			}
		}
	}
	return nil
}
