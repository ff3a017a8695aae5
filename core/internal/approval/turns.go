package approval

import (
	"context"
	"path/filepath"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
)

// TurnChanges returns a turn's net change: what its cards changed, its commands included, less what
// the user has undone or taken back since.
func (q *Queue) TurnChanges(ctx context.Context, id store.ID) (changeset.Set, error) {
	cards, err := q.space.Turns.NetCards(ctx, id)
	if err != nil {
		return nil, err
	}
	renames, err := q.renamesBeforeTakeBacks(ctx, cards)
	if err != nil {
		return nil, err
	}
	net, err := q.addUp(ctx, cards, renames)
	if err != nil {
		return nil, err
	}
	return net.Changes(), nil
}

// renamesBeforeTakeBacks returns the renames between the first of a turn's cards and its last, if that is a
// take-back. A take-back follows a renamed file, so it cancels the turn's change only under the new name.
func (q *Queue) renamesBeforeTakeBacks(ctx context.Context, cards []store.Card) ([]store.Rename, error) {
	if len(cards) < 2 || cards[len(cards)-1].Tool != store.TakeBackTool {
		return nil, nil
	}
	last := cards[len(cards)-1]
	renames, err := q.space.Turns.Renames(ctx, last.Tree, cards[0].Sequence)
	return slices.DeleteFunc(renames, func(r store.Rename) bool { return r.Sequence > last.Sequence }), err
}

// addUp adds up the checkpoints of cards, which are in order, and follows the renames among and after them.
func (q *Queue) addUp(ctx context.Context, cards []store.Card, renames []store.Rename) (*changeset.Net, error) {
	net := changeset.NewNet(q.config.Limits.FileBytes)
	for _, card := range cards {
		for len(renames) > 0 && renames[0].Sequence <= card.Sequence {
			if renames[0].Card != card.ID {
				net.Rename(renames[0].From, renames[0].To)
			}
			renames = renames[1:]
		}
		_, saved, err := q.loadCheckpoint(ctx, card.ID)
		if err != nil {
			return nil, err
		}
		if card.Tree != store.MainTree {
			// Only files of the workspace ever leave a sandbox.
			saved.Changes = slices.DeleteFunc(saved.Changes, func(c changeset.Change) bool { return checkpoint.InGitFolder(c.Path) || filepath.IsAbs(c.Path) })
		}
		net.Add(saved.Changes)
	}
	for _, rename := range renames {
		net.Rename(rename.From, rename.To)
	}
	return net, nil
}
