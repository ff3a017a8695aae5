package approval

import (
	"context"
	"errors"

	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
)

// Forecast says what accepting a card, as Show gave it, would do to the files as they are now.
func (q *Queue) Forecast(ctx context.Context, card Detail, decision Decision) (checkpoint.Rebased, error) {
	if !card.Plan.HasHunks() || card.Status != store.Pending {
		return checkpoint.Rebased{}, nil
	}
	chosen, _, err := choose(card.planned, card.Diffs, decision)
	if errors.Is(err, errNoneChosen) {
		return checkpoint.Rebased{}, nil
	}
	if err != nil {
		return checkpoint.Rebased{}, err
	}
	guard, err := q.executor(card.Tree).tree.Guard(ctx)
	if err != nil {
		return checkpoint.Rebased{}, err
	}
	defer guard.Close()
	return disk.Fit(guard, card.Kind, chosen), nil
}
