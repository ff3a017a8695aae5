package pane

import (
	"context"

	"kazma/core/ide"
)

// ConfirmUndo finds the card with the given id, or the latest card if id is 0, and passes it to undo. If
// another program may have made some of the card's changes, it lists them and asks first.
func (e *Env) ConfirmUndo(id ide.ID, undo func(ide.ID)) {
	e.Await(func(ctx context.Context) func() {
		target, err := e.Workspace.Checkpoints.UndoTarget(ctx, id)
		return func() {
			switch {
			case err != nil:
				e.ShowResult(ide.Failure(err))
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

// UndoStack remembers a pane's own actions, so that it can take them back, the latest first.
type UndoStack struct{ done []undoable }

type undoable struct {
	id   ide.ID
	then func()
}

// Add remembers an action, and what to do once it is undone.
func (u *UndoStack) Add(result ide.Result, undone func()) {
	if result.Checkpoint != 0 {
		u.done = append(u.done, undoable{result.Checkpoint, undone})
	}
}

// Undo takes back the latest action.
func (u *UndoStack) Undo(e *Env) {
	if len(u.done) == 0 {
		e.Notify("Nothing done in this pane is left to undo; the history has everything else")
		return
	}
	last := u.done[len(u.done)-1]
	u.done = u.done[:len(u.done)-1]
	e.Act(func(ctx context.Context) ide.Result { return e.Workspace.Checkpoints.Undo(ctx, last.id) }, func(result ide.Result) {
		e.ShowResult(result)
		last.then()
	})
}
