package filetree

import (
	"context"
	"path"
	"strings"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// reportDone shows a notice about a change, and records the change for undo.
func (m *Model) reportDone(result ide.Result, what string, undone func()) {
	m.undos.Add(m.Env, result, undone)
	m.Notify("%s (%s in the tree undoes it)", what, m.Keys.Key(keymap.FilesUndo))
}

func (m *Model) create(near row) {
	dir := near.Path
	if !near.Folder {
		dir = parent(dir)
	}
	if dir != "" {
		dir += "/"
	}
	m.Prompt("New file", "Give its path. End it with / for a folder.", dir, func(typed string) {
		if typed == dir {
			return
		}
		name := path.Clean(typed)
		folder := strings.HasSuffix(typed, "/")
		m.Act(func(ctx context.Context) ide.Result { return m.Workspace.Files.Create(ctx, name, folder) }, func(result ide.Result) {
			m.reportDone(result, "Created "+name, func() {})
			m.Reveal(name)
			if !folder {
				m.Open(pane.Location{Path: name})
			}
		})
	})
}

func (m *Model) move(r row) {
	if r.Path == "" {
		return
	}
	m.Prompt("Rename or move", "Give the new path of "+r.Path+", or a folder that ends in / to move it there.", r.Path, func(to string) {
		if strings.HasSuffix(to, "/") {
			to += r.Name
		}
		to = path.Clean(to)
		if to == r.Path || to == "." {
			return
		}
		m.Act(func(ctx context.Context) ide.Result {
			return m.Workspace.Tools.Do(ctx, "file_move", map[string]any{"from": r.Path, "to": to})
		}, func(result ide.Result) {
			follow := func(from, to string) {
				m.editor.Renamed(from, to)
				m.Reveal(to)
			}
			m.reportDone(result, "Moved "+r.Path+" to "+to, func() { follow(to, r.Path) })
			follow(r.Path, to)
		})
	})
}

func (m *Model) remove(r row) {
	if r.Path == "" {
		return
	}
	what := r.Path
	if r.Folder && r.Link == "" {
		what += " and all that is in it"
	}
	m.Ask("Delete", "Delete "+what+"? It can be undone.", pane.Choice{Key: "y", Label: "delete", Do: func() {
		m.Act(func(ctx context.Context) ide.Result {
			return m.Workspace.Tools.Do(ctx, "file_delete", map[string]any{"path": r.Path})
		}, func(result ide.Result) {
			m.reportDone(result, "Deleted "+r.Path, func() { m.Reveal(r.Path) })
			m.reload(m.Hold())
		})
	}})
}
