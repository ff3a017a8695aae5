package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// leave ends the screen, and switches to the workspace next unless that
// is nil. It first asks about anything that would be lost.
func (r *root) leave(title string, next *ide.Workspace) {
	e := r.env
	finish := func(discard bool) {
		quit := func() {
			r.discard = discard
			r.end(next)
		}
		r.storeTypedText(func(draftErr, err error) {
			if !discard {
				err = errors.Join(draftErr, err)
			}
			if err == nil {
				quit()
				return
			}
			e.Ask(title, "Leaving now would lose text, as "+err.Error()+".",
				pane.Choice{Key: "n", Label: "stay", Do: func() {}},
				pane.Choice{Key: "y", Label: "leave anyway", Do: quit})
		})
	}
	end := func() { finish(false) }
	unsaved := func() {
		dirty := r.editor.DirtyPaths()
		if len(dirty) == 0 {
			end()
			return
		}
		e.Ask(title, "There are unsaved changes in "+strings.Join(dirty, ", ")+".",
			pane.Choice{Key: "s", Label: "save them", Do: func() {
				r.Focus(keymap.Editor) // the editor asks what to do if a save conflicts
				r.editor.SaveAll(end)
			}},
			pane.Choice{Key: "k", Label: "keep them unsaved, for the next start", Do: end},
			pane.Choice{Key: "d", Label: "discard them", Do: func() { finish(true) }},
		)
	}
	// Let a save that was just requested finish, or the user would be asked about that file.
	release := e.Hold()
	e.WhenIdle(func() {
		release()
		losses := r.workAtRisk()
		if losses == nil {
			unsaved()
			return
		}
		e.Ask(title, strings.Join(losses, "\n"), pane.Choice{Key: "n", Label: "stay", Do: func() {}}, pane.Choice{Key: "y", Label: "leave anyway", Do: unsaved})
	})
}

// workAtRisk describes, in one sentence each, the work that ending the screen now would cancel or lose.
func (r *root) workAtRisk() []string {
	e := r.env
	var losses []string
	if e.Busy() {
		losses = append(losses, "A command is still running, and would be cancelled.")
	}
	for _, command := range r.run.Running() {
		losses = append(losses, "`"+e.Theme.Shorten(command, 50)+"` is still running, and would be stopped.")
	}
	if r.chat.Busy() {
		losses = append(losses, "An agent is still at work. It would be cancelled, and its waiting card withdrawn.")
	}
	if tabs := r.editor.DirtyScratches(); len(tabs) > 0 {
		losses = append(losses, "Your unsaved text in "+strings.Join(tabs, ", ")+" would be lost.")
	}
	return losses
}

func (r *root) end(next *ide.Workspace) {
	r.next = next
	r.ended = true
	r.env.Cmd(tea.Quit)
}

// storeTypedText stores all unsaved and unsent text, and calls then with what could not be stored.
func (r *root) storeTypedText(then func(draftErr, messageErr error)) {
	e := r.env
	release := e.Hold()
	r.editor.StoreDrafts()
	e.WhenIdle(func() {
		store := e.StoreUnsent()
		draftErr := r.editor.DraftError()
		e.Go(func(context.Context) func() {
			messageErr := store()
			return func() {
				release()
				then(draftErr, messageErr)
			}
		})
	})
}
