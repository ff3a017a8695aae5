// Package tui is Kazma's screen. Its root model lays the panes out, keeps the
// focus and routes keys; all else is in the panes' own packages.
//
// To add a pane, implement pane.Pane, give it a section in keymap and a slot
// in newRoot. To add an overlay or a command, add a line to commands.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/tui/internal/display"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Location is a place in a file of the workspace. Lines and columns count from 1.
type Location = pane.Location

// Options says what the screen opens on.
type Options struct {
	Service   *ide.Service
	Workspace *ide.Workspace
	// Open is the file to start in. Its Path is "" if none was named.
	Open Location
	// Review, if set, is the review to start in.
	Review *ide.Target
	// Agent is what the chat adds to its sessions.
	Agent agent.Options
}

// Run shows the screen until the user quits or ctx ends. However it ends, the
// terminal is restored, and unsaved work is kept unless the user discarded it.
func Run(ctx context.Context, o Options) error {
	// The first use builds a table of widths, which takes as long as drawing a frame.
	go ansi.StringWidthWc("─")
	settings := o.Service.Config()
	keys, keysErr := keymap.New(settings.Keys)
	t, themeErr := theme.New(settings.Screen.Theme, settings.Env)
	if err := errors.Join(keysErr, themeErr); err != nil {
		return fmt.Errorf("%s: %w", settings.Path(), err)
	}
	var last *root
	build := func(work context.Context) *root {
		r := newRoot(work, o, t, keys)
		if last != nil && last.renamed {
			r.previous = last
		}
		last = r
		return r
	}
	for {
		next, err := show(ctx, build)
		if err != nil || next == nil {
			return err
		}
		if err := o.Service.Release(o.Workspace); err != nil {
			return err
		}
		o.Workspace = next
		o.Open = Location{}
		o.Review = nil
	}
}

// show runs the screen on one workspace, and returns the one to switch to, if any.
func show(ctx context.Context, build func(work context.Context) *root) (*ide.Workspace, error) {
	work, stop := context.WithCancel(ctx)
	r := build(work)
	r.openPresence()
	_, err := display.NewProgram(r, os.Stdout, tea.WithContext(ctx)).Run()
	if ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) || errors.Is(err, tea.ErrInterrupted) {
		err = nil // ending by a signal is not an error
	}
	stop()
	r.env.Finish()
	// Store the user's text before waiting for the agent. After a hang-up,
	// the process may be killed before the agent has stopped.
	storeUnsent := r.env.StoreUnsent()
	unsentErr := storeUnsent()
	draftErr := r.editor.Shutdown(r.discard)
	r.closePresence(err)
	r.chat.Close()
	return r.next, errors.Join(err, unsentErr, draftErr)
}
