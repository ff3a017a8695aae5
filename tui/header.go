package tui

import (
	"fmt"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

func (r *root) header() string {
	t := r.env.Theme
	git := r.git.Status()
	text := t.Badge.Render(" kazma ") + "  " + t.Strong.Render(visible.Line(filepath.Base(r.env.Workspace.Root())))
	if git.Detached {
		text += t.Warning.Render(fmt.Sprintf("  detached at %.7s", git.Head))
	} else {
		text += t.Accent.Render("  " + visible.Line(git.Branch))
	}
	if git.Ahead > 0 {
		text += t.Success.Render(fmt.Sprintf(" ↑%d", git.Ahead))
	}
	if git.Behind > 0 {
		text += t.Warning.Render(fmt.Sprintf(" ↓%d", git.Behind))
	}
	if r.zoomed {
		text += t.Muted.Render("  zoomed: " + r.env.Keys.Key(keymap.ZoomPane) + " restores")
	}
	waiting := ""
	if n := r.queue.Waiting(); n > 0 {
		waiting = t.Muted.Render(r.env.Keys.Key(keymap.FocusApprovals)+" ") + t.Warning.With(theme.Bold|theme.Reverse).Render(" "+pane.Plural(n, "card")+" waiting ")
	}
	return t.Spread(text, waiting, r.width)
}

// announceCard rings for a new card. It leaves the focus, and any notice, alone.
func (r *root) announceCard(card ide.Card) {
	switch r.options.Service.Config().Screen.Notify {
	case "bell":
		r.env.Cmd(tea.Raw("\a"))
	case "desktop":
		summary := r.env.Theme.Shorten(visible.Line(card.Summary), 120)
		r.env.Cmd(tea.Raw(ansi.Notify("Kazma: a card is waiting: " + strings.ReplaceAll(summary, ";", ","))))
	}
}
