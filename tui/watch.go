package tui

import (
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/index"
)

// eventInterval is the minimum time between two workspace events. Events in between
// are merged, so that a busy disk or command cannot delay keystrokes.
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
				e.ShowError("%s", strings.Join(event.Notices, "\n"))
			}
			r.broadcast(event)
			e.After(eventInterval, func() { r.listen(events) })
		}
	})
}

// announceCard rings the bell or sends a desktop notification for a new
// card. It does not change the focus or the notice.
func (r *root) announceCard(card ide.Card) {
	switch r.options.Service.Config().Screen.Notify {
	case "bell":
		r.env.Cmd(tea.Raw("\a"))
	case "desktop":
		summary := r.env.Theme.Shorten(visible.Line(card.Summary), 120)
		r.env.Cmd(tea.Raw(ansi.Notify("Kazma: a card is waiting: " + strings.ReplaceAll(summary, ";", ","))))
	}
}
