package approval

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/changeset"
	"kazma/core/internal/approval/internal/disk"
	"kazma/core/internal/store"
)

// Save is Perform for the user's own save of one file. If the store cannot be written, the file is
// saved all the same, and the warning says that it has no checkpoint.
func (q *Queue) Save(ctx context.Context, tool string, plan Plan) (result Result, warning string) {
	result = q.Perform(ctx, store.Save, tool, plan)
	if !errors.Is(result.Err(), store.ErrUnwritable) {
		return result, ""
	}
	warning = "It has no checkpoint: " + result.Error
	if err := q.executor(plan.Tree).writeUnrecorded(ctx, plan.Changes); err != nil {
		return Failure(err), ""
	}
	return Result{Status: OK, Output: plan.Summary + "\n" + warning, Files: plan.Changes.Paths()}, warning
}

// writeUnrecorded applies changes with every check but with no journal.
func (x *executor) writeUnrecorded(ctx context.Context, changes changeset.Set) error {
	// The lock's file may have been removed with the store, so the save goes on without it. The write
	// still checks that nobody else has changed the file.
	if unlock, err := x.space.Lock(); err == nil {
		defer unlock()
	}
	guard, err := x.tree.Guard(ctx)
	if err != nil {
		return err
	}
	defer guard.Close()
	fitted := disk.Fit(guard, store.Save, changes)
	if len(fitted.Conflicts) > 0 {
		return fmt.Errorf("%w\nNothing was written", fitted.Conflicts)
	}
	disk.RemoveTemporaries(guard, disk.NoCard, fitted.Changes) // a kill may have left a temporary file, which no recovery knows of
	defer disk.RemoveTemporaries(guard, disk.NoCard, fitted.Changes)
	err = disk.Write(guard, disk.NoCard, fitted.Changes)
	if disk.OutOfSpace(err) {
		err = errors.Join(err, disk.PutBack(guard, fitted.Changes))
	}
	x.notifyChanged(fitted.Changes)
	return err
}
