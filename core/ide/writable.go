package ide

import (
	"context"

	"kazma/core/workspace"
)

// CheckWrite returns the path policy's objection to writing a path, if it has one.
func (w *Workspace) CheckWrite(ctx context.Context, path string) error {
	_, err := guarded(ctx, w, func(guard *workspace.Guard) (workspace.Target, error) { return guard.Resolve(path, workspace.Write) })
	return err
}
