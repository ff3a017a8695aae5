package pane

import (
	"context"

	"kazma/core/ide"
)

// ConfirmUndo finds the card that an undo would take back, the latest if id is 0,
// and passes it to undo. If another program may have made some of its changes, it lists them and asks first.
func (e *Env) ConfirmUndo(id ide.ID, undo func(ide.ID)) {
	e.Await(func(ctx context.Context) func() {
		target, err := e.Workspace.Checkpoints.UndoTarget(ctx, id)
		return func() {
			switch {
			case err != nil:
				e.Report(ide.Failure(err))
			case len(target.Uncertain) == 0:
				undo(target.ID)
			default:
				e.Ask("Undo card "+target.ID.String(), target.Question(),
					Choice{Key: "n", Label: "leave them", Do: func() {}},
					Choice{Key: "y", Label: "undo them", Do: func() { undo(target.ID) }})
			}
		}
	})
}
