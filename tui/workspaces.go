package tui

import (
	"context"
	"path/filepath"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/core/workspace"
	"kazma/tui/internal/pane"
)

func (r *root) pickWorkspace() {
	e := r.env
	e.Await(func(ctx context.Context) func() {
		listed, err := r.options.Service.Workspaces(ctx)
		return func() {
			if err != nil {
				e.ShowError("%v", err)
			}
			var items []pane.Item
			for _, w := range listed {
				items = append(items, pane.Item{Label: filepath.Base(w.Root), Detail: visible.Line(w.Root), Do: func() { r.switchTo(w.Root) }})
			}
			e.Pick("Switch workspace", "A name from the list, or the path of a folder", items, func(dir string) pane.Item {
				return pane.Item{Label: "Open " + dir, Do: func() { r.switchTo(dir) }}
			})
		}
	})
}

func (r *root) switchTo(which string) {
	e, service := r.env, r.options.Service
	e.Await(func(ctx context.Context) func() {
		var next *ide.Workspace
		listed, err := service.Switch(ctx, which)
		if err == nil {
			next, err = service.Workspace(workspace.WithScope(ctx, listed.Root, "switched to on the screen"))
		}
		if err == nil {
			_, _ = service.Add(ctx, e.Workspace.Root()) // adds the current workspace to the list, so that the user can switch back
		}
		return func() {
			if next == nil {
				e.ShowError("%v", err)
			} else if next != e.Workspace {
				r.leave("Switch workspace", next)
			}
		}
	})
}
