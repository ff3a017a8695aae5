package approval

import (
	"context"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// TakenBack is an action of the user that changed files of an agent's work back.
type TakenBack struct {
	Card store.Card
	// Changes are its changes to those files.
	Changes changeset.Set
}

// TakenBack returns the undos, restores, rewinds and review actions that concern an agent's work, and
// whose checkpoint is later than sequence. They are in order.
func (q *Queue) TakenBack(ctx context.Context, work store.Work, sequence int64) ([]TakenBack, error) {
	files, err := q.space.Turns.TakeBacks(ctx, work, sequence)
	if err != nil {
		return nil, err
	}
	var all []TakenBack
	for len(files) > 0 {
		id := files[0].Card
		own := map[string]bool{}
		for len(files) > 0 && files[0].Card == id {
			own[files[0].Path] = true
			files = files[1:]
		}
		action, concerns, err := q.takenBack(ctx, id, own, work)
		if err != nil {
			return nil, err
		}
		if concerns {
			all = append(all, action)
		}
	}
	return all, nil
}

// takenBack loads one action with its changes to the given files. It reports false if the action
// undid another agent's card, which only happened to change the same files.
func (q *Queue) takenBack(ctx context.Context, id store.ID, own map[string]bool, work store.Work) (action TakenBack, concerns bool, err error) {
	card, plan, err := q.load(ctx, id)
	first := card
	for err == nil && plan.Undoes != 0 {
		first, plan, err = q.load(ctx, plan.Undoes)
	}
	if err != nil {
		return action, false, err
	}
	if first.Turn != 0 && !slices.Contains(work.Turns, first.Turn) {
		return action, false, nil
	}
	changes, err := q.space.Changes(ctx, id, store.Checkpointed)
	changes = slices.DeleteFunc(changes, func(c changeset.Change) bool { return !own[c.Path] })
	return TakenBack{Card: card, Changes: changes}, len(changes.Paths()) > 0, err
}

// Files returns the files that the turns of a rewind had changed, and whether it put them back.
func (r Rewinds) Files(ctx context.Context, id store.ID) (files []string, putBack bool, err error) {
	q := r.queue
	_, plan, err := q.load(ctx, id)
	if err != nil {
		return nil, false, err
	}
	results := []store.ID{id}
	if plan.Rewind.KeepsFiles {
		cards, err := q.space.Turns.Cards(ctx, plan.Rewind.Turns)
		if err != nil {
			return nil, false, err
		}
		results = nil
		for _, card := range cards {
			if card.UndoneBy == 0 {
				results = append(results, card.ID)
			}
		}
	}
	for _, card := range results {
		result, err := q.storedResult(ctx, card)
		if err != nil {
			return nil, false, err
		}
		files = append(files, result.Files...)
	}
	return foldGitFolders(files), !plan.Rewind.KeepsFiles, nil
}
