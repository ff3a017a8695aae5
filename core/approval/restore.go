package approval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kazma/core/checkpoint"
	"kazma/core/store"
	"kazma/core/workspace"
)

// Review returns what differs now between a checkpoint and the workspace.
func (q *Queue) Review(ctx context.Context, id store.ID) ([]checkpoint.Diff, error) {
	_, saved, err := q.checkpointed(ctx, id)
	if err != nil {
		return nil, err
	}
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	since, err := checkpoint.Since(guard, saved.Changes, workspace.Read)
	return checkpoint.Review(since), err
}

// Restore puts back what a checkpoint saved: all of it, one file, or one hunk
// of that file as Review numbers it.
func (q *Queue) Restore(ctx context.Context, id store.ID, file string, hunk int) Result {
	return q.locked(ctx, func(guard *workspace.Guard) Result {
		plan, err := q.planRestore(ctx, guard, id, file, hunk)
		if err != nil {
			return Failure(err)
		}
		return q.change(ctx, guard, newCard(store.Reversal, Origin{Tool: "restore", Source: User}, plan), plan, User,
			report{lead: "Restored from checkpoint " + id.String()})
	})
}

func (q *Queue) planRestore(ctx context.Context, guard *workspace.Guard, id store.ID, file string, hunk int) (Plan, error) {
	_, saved, err := q.checkpointed(ctx, id)
	if err != nil {
		return Plan{}, err
	}
	if file == "" {
		if hunk != 0 {
			return Plan{}, errors.New("hunks are numbered in each file; name the file too")
		}
		since, err := checkpoint.Since(guard, saved.Changes, workspace.Read)
		return Plan{Summary: "Restore checkpoint " + id.String(), Changes: checkpoint.Reverse(since), Undoes: id}, err
	}
	target, err := guard.Exact(file, workspace.Write)
	if err != nil {
		return Plan{}, err
	}
	held := checkpoint.Flatten(saved.Changes)
	if !slices.ContainsFunc(held, func(c store.Change) bool { return c.Path == target.Name }) {
		return Plan{}, fmt.Errorf("checkpoint %s does not hold %s; it holds %s", id, target.Name, list(checkpoint.Paths(held)))
	}
	// Trouble with another file of the checkpoint must not stand in the way.
	held = slices.DeleteFunc(held, func(c store.Change) bool { return c.Path != target.Name && !checkpoint.IsFolder(c.After) })
	for i := range held {
		held[i].From = ""
	}
	since, err := checkpoint.Since(guard, held, workspace.Read)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Summary: fmt.Sprintf("Restore %s from checkpoint %s", target.Name, id)}
	plan.Changes, err = checkpoint.Restore(since, target.Name, hunk)
	return plan, err
}
