package tui

import (
	"fmt"
	"path/filepath"

	"kazma/core/config"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

func (r *root) header() string {
	t := r.env.Theme
	git := r.git.Status()
	text := t.Badge.Render(" kazma ") + "  " + t.Strong.Render(visible.Line(filepath.Base(r.env.Workspace.Root())))
	switch {
	case git.Rebasing != "":
		text += t.Warning.Render("  rebasing " + visible.Line(git.Rebasing))
	case git.Detached:
		text += t.Warning.Render(fmt.Sprintf("  detached at %.7s", git.Head))
	default:
		text += t.Accent.Render("  " + visible.Line(git.Branch))
	}
	if git.Operation != "" && git.Rebasing == "" {
		text += t.Warning.Render(" (" + git.Operation + ")")
	}
	if git.Ahead > 0 {
		text += t.Success.Render(fmt.Sprintf(" ↑%d", git.Ahead))
	}
	if git.Behind > 0 {
		text += t.Warning.Render(fmt.Sprintf(" ↓%d", git.Behind))
	}
	text += "  " + r.modeBadge()
	if r.zoomed {
		text += t.Muted.Render("  zoomed: " + r.env.Keys.Key(keymap.ZoomPane) + " restores")
	}
	waiting := ""
	if n := r.queue.Waiting(); n > 0 {
		waiting = t.Muted.Render(r.env.Keys.Key(keymap.FocusApprovals)+" ") + t.Warning.With(theme.Bold|theme.Reverse).Render(" "+pane.Plural(n, "card")+" waiting ")
	}
	if n := len(r.run.Running()); n > 0 {
		waiting = t.Muted.Render(r.env.Keys.Key(keymap.ListJobs)+" ") + t.Warning.Render(pane.Plural(n, "job")+" ") + waiting
	}
	return t.Spread(text, waiting, r.width)
}

// modeBadge names the agent's mode. Any mode but ask stands out.
func (r *root) modeBadge() string {
	t, mode := r.env.Theme, r.chat.Mode()
	switch mode {
	case config.ModeEdits:
		return t.Success.With(theme.Bold | theme.Reverse).Render(" mode edits ")
	case config.ModeSandbox:
		return t.Warning.With(theme.Bold | theme.Reverse).Render(" mode sandbox ")
	case config.ModePlan:
		return t.Accent.With(theme.Bold | theme.Reverse).Render(" mode plan ")
	}
	return t.Muted.Render("mode " + string(mode))
}
