package checkpoint

import (
	"context"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/store"
)

// Advance moves the states of files past the saves and cards that have been
// checkpointed in the same tree after a given card. Contents of more than most bytes are never merged.
func Advance(ctx context.Context, space *store.Space, after store.Card, states map[string]*changeset.File, most int64) error {
	cards, err := space.Checkpoints(ctx, after.Tree, after.Sequence, 0)
	if err != nil {
		return err
	}
	for _, card := range slices.Backward(cards) {
		applied, err := space.Changes(ctx, card.ID, store.Checkpointed)
		if err != nil {
			return err
		}
		for _, c := range applied.Flatten() {
			state, known := states[c.Path]
			if known {
				states[c.Path] = changeset.MergeLater(state, c, most)
			}
		}
	}
	return nil
}
