package approval

import (
	"context"
	"errors"
	"fmt"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// unrecorded stands in for the card in the name of a temporary file, where there is no card.
const unrecorded store.ID = 0

// Save is Perform for the user's own save of one file, which must not depend on
// the store. If that cannot be written, the file still is, and warning says so.
func (q *Queue) Save(ctx context.Context, tool string, plan Plan) (result Result, warning string) {
	result = q.Perform(ctx, store.Save, tool, plan)
	if !errors.Is(result.Err(), store.ErrUnwritable) {
		return result, ""
	}
	warning = "It has no checkpoint: " + result.Error
	if err := q.writeUnrecorded(ctx, plan.Changes); err != nil {
		return Failure(err), ""
	}
	return Result{Status: OK, Output: plan.Summary + "\n" + warning, Files: plan.Changes.Paths()}, warning
}

// writeUnrecorded applies changes with every check but with no journal.
func (q *Queue) writeUnrecorded(ctx context.Context, changes changeset.Set) error {
	// The lock's file may have gone with the store. A write still makes sure that nobody else has changed its file.
	if unlock, err := q.space.Lock(); err == nil {
		defer unlock()
	}
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return err
	}
	defer guard.Close()
	fitted := fit(guard, store.Save, changes)
	if len(fitted.Conflicts) > 0 {
		return fmt.Errorf("%w\nNothing was written", fitted.Conflicts)
	}
	removeTemporaries(guard, unrecorded, fitted.Changes) // a kill may have left a temporary file, which no recovery knows of
	defer removeTemporaries(guard, unrecorded, fitted.Changes)
	err = write(guard, unrecorded, fitted.Changes)
	if outOfSpace(err) {
		err = errors.Join(err, putBack(guard, fitted.Changes))
	}
	q.notifyChanged(fitted.Changes)
	return err
}

// putBack restores any file that a full disk left half written in place.
func putBack(guard *workspace.Guard, changes changeset.Set) error {
	for _, c := range changes {
		if !c.Before.IsRegular() {
			continue
		}
		target, err := guard.Exact(c.Path, workspace.Write)
		if err != nil {
			return err
		}
		now, err := guard.Load(target)
		if err == nil && !changeset.Same(now, c.Before) {
			err = write(guard, unrecorded, changeset.Set{{Path: c.Path, Before: now, After: c.Before}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
