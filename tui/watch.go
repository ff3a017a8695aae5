package tui

import (
	"context"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/index"
)

// eventInterval is the least time between two events, which merge meanwhile, so
// that a busy disk or command cannot crowd out the keyboard.
const eventInterval = 25 * time.Millisecond

// watch starts the background work, and has the side panes read the workspace for the first time.
func (r *root) watch() {
	for _, s := range r.slots {
		if s != r.middle {
			s.Update(ide.Event{Cards: true, Change: index.Change{All: true, Git: true}})
		}
	}
	r.env.Go(func(ctx context.Context) func() {
		events := r.env.Workspace.Watch(ctx)
		folderEvents := r.env.Workspace.WatchFolders(ctx)
		return func() {
			r.listen(events)
			r.watchFolders(folderEvents)
		}
	})
}

func (r *root) listen(events <-chan ide.Event) {
	e := r.env
	e.Go(func(context.Context) func() {
		event, open := <-events
		if !open {
			return nil
		}
		progress := e.Workspace.Search.Progress()
		return func() {
			r.indexing = progress
			if len(event.Notices) > 0 {
				e.Complain("%s", strings.Join(event.Notices, "\n"))
			}
			r.broadcast(event)
			e.After(eventInterval, func() { r.listen(events) })
		}
	})
}
