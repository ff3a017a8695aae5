package approval

import (
	"context"
	"fmt"
	"slices"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// ProposeAgain makes a new card of what a finished card proposed and the workspace's files do not have: all
// of a rejected or withdrawn card, or the hunks that were left out of an accepted one. While that new card waits, a second call returns it.
func (q *Queue) ProposeAgain(ctx context.Context, id store.ID) Result {
	card, err := q.space.Card(ctx, id)
	switch {
	case err != nil:
		return Failure(explainNotFound(id, err))
	case card.Status.Open():
		return Failure(fmt.Errorf("card %s is still %s; only a finished card can be proposed again", id, card.Status))
	case card.Pruned:
		return Failure(fmt.Errorf("the files of card %s were pruned to save room; raise limits.checkpoint_bytes in config.toml to keep more", id))
	}
	proposed, err := q.space.Changes(ctx, id, store.Planned)
	if err != nil {
		return Failure(err)
	}
	if !card.Plan.HasHunks() || len(proposed) == 0 {
		return Failure(fmt.Errorf("card %s proposed no changes to files, so it cannot be proposed again", id))
	}
	x := q.executor(store.MainTree)
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return Failure(err)
	}
	defer guard.Close()
	missing := stillMissing(guard, proposed)
	if len(missing.Paths()) == 0 {
		return Failure(fmt.Errorf("the files already have all that card %s proposed", id))
	}
	caller := UserCaller()
	caller.Intent = fmt.Sprintf("What was not taken of card %s, from %s", id, card.Source)
	plan := x.changesPlan(missing.Summary(), missing)
	plan.Key = "propose again " + id.String()
	return q.Submit(ctx, caller, "file_apply_patch_set", plan)
}

// stillMissing returns the part of some changes that the files do not have. A change that conflicts with its file is kept
// as it was proposed, so that the card shows it with its conflict.
func stillMissing(guard *workspace.Guard, proposed changeset.Set) changeset.Set {
	fitted := checkpoint.Rebase(guard, proposed)
	missing := fitted.Changes
	for _, conflict := range fitted.Conflicts {
		at := slices.IndexFunc(proposed, func(c changeset.Change) bool { return c.Path == conflict.Path })
		if at < 0 {
			continue
		}
		change := proposed[at]
		// A file that was created or moved with only some of its lines is completed.
		if now, err := disk.Load(guard, change.Path); err == nil && now.IsRegular() && change.After.IsRegular() && (change.Before == nil || change.From != "") {
			missing = append(missing, changeset.Transition(change.Path, now, change.After)...)
		} else {
			missing = append(missing, change)
		}
	}
	return missing
}
