package tui

import (
	"context"
	"errors"
	"time"

	"kazma/core/ide"
	"kazma/core/workspace"
)

// watchFolders follows what happens to the workspace's own folder and to the data folder.
func (r *root) watchFolders(events <-chan ide.FolderEvent) {
	e := r.env
	e.Go(func(context.Context) func() {
		event, open := <-events
		if !open {
			return nil
		}
		return func() {
			r.watchFolders(events)
			if event.MovedTo != "" {
				r.followRename(event.MovedTo)
				return
			}
			r.storeTypedText(func(draftErr, messageErr error) {
				e.ShowError("%v", errors.Join(event.StoreLost, draftErr, messageErr))
			})
		}
	})
}

// followRename starts the screen again at the folder's new path, where its tabs and unsaved text come back.
func (r *root) followRename(to string) {
	e := r.env
	r.storeTypedText(func(draftErr, messageErr error) {
		err := errors.Join(draftErr, messageErr)
		e.Await(func(ctx context.Context) func() {
			var next *ide.Workspace
			if err == nil {
				next, err = r.options.Service.Workspace(workspace.WithScope(ctx, to, "the renamed folder"))
			}
			return func() {
				switch {
				case err != nil:
					e.ShowError("The workspace's folder is now %s, and the screen cannot follow it: %v", to, err)
				case len(r.workAtRisk()) > 0:
					r.leave("The workspace's folder was renamed", next)
				default:
					r.renamed = true
					r.end(next)
				}
			}
		})
	})
}

// resume continues from the screen at the folder's old path. It restores the
// focus and the tabs, and replays the keys typed meanwhile.
func (r *root) resume() {
	e, previous := r.env, r.previous
	r.previous = nil
	r.Focus(previous.focused.scope)
	if len(previous.overlays) == 0 {
		r.held = previous.held
	}
	e.LastInput = time.Now()
	r.editor.Resume()
	e.WhenIdle(e.Hold())
	e.Notify("The workspace's folder is now %s", e.Workspace.Root())
}
