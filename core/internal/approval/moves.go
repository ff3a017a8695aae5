package approval

import (
	"cmp"
	"context"
	"time"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// FollowMove returns a reversal of the main tree for the path that its file has now. That differs only if the
// file is missing and a card has moved it. A reversal that is itself a move, or creates its file, stays as it is.
func (q *Queue) FollowMove(ctx context.Context, guard *workspace.Guard, reversal changeset.Change) changeset.Change {
	if reversal.From != "" || reversal.Before == nil || reversal.Before.IsFolder() {
		return reversal
	}
	path := q.space.FollowMoves(ctx, reversal.Path, time.Time{}, func(path string) bool {
		target, err := guard.Exact(path, workspace.Write)
		if err != nil {
			return true // fitting the change reports the error
		}
		file, err := guard.Inspect(target, 0)
		return err != nil || file != nil
	})
	reversal.Path = cmp.Or(path, reversal.Path)
	return reversal
}

// followMoves applies FollowMove to the changes that conflict. It reports whether any of them has another path now.
func (x *executor) followMoves(ctx context.Context, guard *workspace.Guard, changes changeset.Set, conflicts checkpoint.Conflicts) (followed bool) {
	if x.treeName != store.MainTree || len(conflicts) == 0 {
		return false
	}
	conflicting := map[string]bool{}
	for _, conflict := range conflicts {
		conflicting[conflict.Path] = true
	}
	taken := map[string]bool{}
	for _, change := range changes {
		taken[change.Path] = true
	}
	for i, change := range changes {
		if !conflicting[change.Path] {
			continue
		}
		if moved := x.FollowMove(ctx, guard, change); !taken[moved.Path] {
			taken[moved.Path] = true
			changes[i] = moved
			followed = true
		}
	}
	return followed
}
