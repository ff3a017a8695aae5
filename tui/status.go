package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// noticeDuration is how long a notice stays if no key is pressed. A failure stays until one is.
const noticeDuration = 5 * time.Second

type notice struct {
	text    string
	failure bool
	serial  int
}

func (n *notice) dismiss() { n.text = "" }

// Notice implements pane.Root.
func (r *root) Notice(text string, failure bool) {
	serial := r.notice.serial + 1
	r.notice = (notice{text, failure, serial})
	if !failure {
		r.env.After(noticeDuration, func() {
			if r.notice.serial == serial {
				r.notice.dismiss()
			}
		})
	}
}

// ClearNotice implements pane.Root.
func (r *root) ClearNotice(text string) {
	if r.notice.text == text {
		r.notice.dismiss()
	}
}

// statusLines returns the status line. A long notice replaces it with as many lines as it needs.
func (r *root) statusLines() []string {
	t := r.env.Theme
	facts := r.statusInfo()
	room := r.width - t.Width(facts)
	if r.notice.text == "" {
		return []string{t.Spread(r.hints(room), facts, r.width)}
	}
	style, sign := t.Success, "•"
	if r.notice.failure {
		style = t.Error
		sign = "✗"
	}
	text := r.notice.text
	if !r.notice.failure {
		text = t.Shorten(text, r.width*3/2)
	}
	lines := pane.WrapWithSign(t, style, sign, text, r.width)
	if len(lines) == 1 && t.Width(lines[0]) < room {
		return []string{t.Spread(lines[0], facts, r.width)}
	}
	return t.Block(lines, r.width, min(len(lines), r.height/2))
}

// statusInfo returns the right end of the status line.
func (r *root) statusInfo() string {
	var parts []string
	if progress := r.git.Progress(); progress != "" {
		parts = append(parts, r.env.Theme.Shorten(visible.Line(progress), r.width*3/5))
	} else if r.env.Slow() {
		parts = append(parts, "working…")
	}
	if p := r.indexing; p.Done < p.Total {
		parts = append(parts, fmt.Sprintf("indexing %d%%", 100*p.Done/p.Total))
	}
	if s, open := r.editor.Status(); open && r.focused == r.middle && len(r.overlays) == 0 {
		problems := r.language.Summary(s.Path)
		if s.Conflicts > 0 {
			problems = pane.Plural(s.Conflicts, "conflict")
		}
		parts = append(parts, problems, fmt.Sprintf("%d:%d", s.Line, s.Column), s.Language)
		if s.Encoding != "UTF-8" {
			parts = append(parts, s.Encoding)
		}
		parts = append(parts, s.Ending)
	}
	parts = slices.DeleteFunc(parts, func(s string) bool { return s == "" })
	if len(parts) == 0 {
		return ""
	}
	return r.env.Theme.Muted.Render(" " + strings.Join(parts, "  ") + " ")
}

// hints lists as many of the current keys as fit. It always includes the
// key for help, and in a list overlay the key that closes it.
func (r *root) hints(width int) string {
	t, keys := r.env.Theme, r.env.Keys
	active, _ := r.active()
	hints := keys.Hints(active.Scopes()...)
	if hinter, ok := active.(pane.Hinter); ok {
		hints = hinter.Hints()
	}
	always := keys.HintsFor(keymap.Help)
	if len(r.overlays) == 0 {
		hints = append(hints, keys.HintsFor(keymap.FindFile, keymap.Search, keymap.Palette, keymap.Review)...)
	} else if slices.Contains(active.Scopes(), keymap.List) {
		always = slices.Insert(always, 0, keymap.Hint{Key: keys.Key(keymap.ListBack), Text: "close"})
	}
	draw := func(h keymap.Hint) string {
		return " " + t.Accent.With(theme.Bold).Render(h.Key) + " " + t.Muted.Render(h.Text) + " "
	}
	text, help := "", ""
	for _, h := range always {
		help += draw(h)
	}
	width -= t.Width(help)
	for _, h := range hints {
		width -= t.Width(h.Key) + t.Width(h.Text) + 3
		if width < 0 {
			break
		}
		text += draw(h)
	}
	return text + help
}
