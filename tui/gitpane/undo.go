package gitpane

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// rememberForUndo lets the undo key take back a git action, after a question that names it.
func (m *Model) rememberForUndo(result ide.Result) {
	if !result.Undoable() {
		return
	}
	var ask func()
	ask = func() {
		m.viewer.Undos.Push(ask) // it stays on the stack until it has been undone
		var target ide.UndoTarget
		m.Try(func(ctx context.Context) (err error) {
			target, err = m.Workspace.Checkpoints.UndoTarget(ctx, result.Card)
			return err
		}, func() { m.confirmUndo(target, result.Files) })
	}
	m.viewer.Undos.Push(ask)
}

func (m *Model) confirmUndo(target ide.UndoTarget, files []string) {
	if target.UndoneBy != 0 { // it was undone in the history
		m.viewer.Undos.Drop()
		m.viewer.Undos.Undo(m.Env)
		return
	}
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool { return filepath.IsAbs(name) || strings.HasPrefix(name, ".git/") })
	effect := "No file changes."
	if len(files) > 0 {
		effect = "This puts back what changed while it ran: " + gitaction.List(files, ", ") + "."
	}
	m.Ask("Undo", target.Summary+"\n\n"+effect, pane.Choice{Key: "y", Label: "undo it", Do: func() {
		m.change(func(ctx context.Context) ide.Result { return m.Workspace.Checkpoints.Undo(ctx, target.ID) }, func(ide.Result) {
			m.viewer.Undos.Drop()
			m.Notify("Undone: %s", target.Summary)
		})
	}})
}

func (m *Model) undoHint(result ide.Result) string {
	if !result.Undoable() || !m.Focused {
		return ""
	}
	return " (" + m.Keys.Key(keymap.GitUndo) + " undoes it)"
}
