package tui

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
)

// presence tells connected agents that this screen is open, and in which mode.
type presence struct {
	screen *ide.Screen
	// published is the mode that they were last told of.
	published ide.Mode
}

// openPresence runs before the first frame, so that no edit gets past a screen that the user can see.
func (r *root) openPresence() {
	var err error
	r.published = r.chat.Mode()
	r.screen, err = r.options.Workspace.Connected.OpenScreen(r.chat.Mode)
	if err != nil {
		r.env.ShowError("Connected agents cannot reach this screen, so they ask in their own way: %v", err)
	}
}

// publishMode tells connected agents of the mode, if the user has changed it.
func (r *root) publishMode() {
	if mode := r.chat.Mode(); r.screen != nil && mode != r.published {
		r.published = mode
		r.env.Try(func(context.Context) error { return r.screen.Refresh() }, func() {})
	}
}

// closePresence is given the error with which the screen has ended.
func (r *root) closePresence(err error) {
	switch {
	case r.screen == nil:
	case errors.Is(err, tea.ErrProgramPanic):
		r.screen.MarkCrashed()
	default:
		r.screen.Close()
	}
}
