package pane

import (
	"context"
	"strings"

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
type UndoStack struct{ undos []func() }

// Push remembers how to take back an action. It ignores nil.
func (u *UndoStack) Push(undo func()) {
	if undo != nil {
		u.undos = append(u.undos, undo)
	}
}

// Add remembers an action that has a checkpoint, and what to do once it is undone.
func (u *UndoStack) Add(e *Env, result ide.Result, undone func()) {
	if result.Checkpoint == 0 {
		return
	}
	takeBack := func(ctx context.Context) ide.Result {
		target, err := e.Workspace.Checkpoints.UndoTarget(ctx, result.Checkpoint)
		if err == nil && target.UndoneBy != 0 {
			return ide.Result{Status: ide.OK, Output: "Undone already: " + target.Summary}
		}
		undone := e.Workspace.Checkpoints.Undo(ctx, result.Checkpoint)
		if undone.Status == ide.OK {
			// The user never saw this action as a card, so its id would tell them nothing.
			_, details, _ := strings.Cut(undone.Output, "\n")
			undone.Output = strings.TrimSpace("Undone: " + target.Summary + "\n" + details)
		}
		return undone
	}
	var undo func()
	undo = func() {
		// It stays on the stack until it succeeds. Otherwise a second try would undo the action before it.
		u.Push(undo)
		e.Act(takeBack, func(result ide.Result) {
			u.Drop()
			e.ShowResult(result)
			undone()
		})
	}
	u.Push(undo)
}

// Drop forgets the latest action.
func (u *UndoStack) Drop() { u.undos = u.undos[:max(len(u.undos)-1, 0)] }

// Empty reports whether there is nothing to undo.
func (u *UndoStack) Empty() bool { return len(u.undos) == 0 }

// Undo takes back the latest action.
func (u *UndoStack) Undo(e *Env) {
	if u.Empty() {
		e.Notify("Nothing done in this pane is left to undo; the history has everything else")
		return
	}
	last := u.undos[len(u.undos)-1]
	u.Drop()
	last()
}
