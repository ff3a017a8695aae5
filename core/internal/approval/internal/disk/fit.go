package disk

import (
	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Fit rebases changes onto the files as they are now, and reports those that may not be
// written as conflicts. An undo or a restore may also change a read-only file.
func Fit(guard *workspace.Guard, kind store.Kind, changes changeset.Set) checkpoint.Rebased {
	fitted := checkpoint.Rebase(guard, changes)
	fitted.Changes, _ = DetachLinks(guard, fitted.Changes)
	for _, c := range fitted.Changes {
		if err := CheckWritable(guard, c); err != nil && kind != store.Reversal {
			fitted.Conflicts = append(fitted.Conflicts, checkpoint.Conflict{Path: c.Path, Err: err})
		}
	}
	return fitted
}

// Load returns the state of a path that may be written.
func Load(guard *workspace.Guard, name string) (*changeset.File, error) {
	target, err := guard.Exact(name, workspace.Write)
	if err != nil {
		return nil, err
	}
	return guard.Load(target)
}
