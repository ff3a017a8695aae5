package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// keysWidth is the width of the keys in help.
const keysWidth = 20

// help is the overlay that lists all keys, starting with those of the pane from which it was opened.
type help struct {
	pane.Base
	sections []keymap.Section
	list     theme.List
}

func (r *root) toggleHelp() {
	active, _ := r.active()
	if h, open := active.(*help); open {
		r.Close(h)
		return
	}
	first := append([]keymap.Scope{keymap.Global}, active.Scopes()...)
	if active == r.middle.Pane {
		first = append(first, r.editor.Scope())
	} else if slices.Contains(first, keymap.Diff) {
		first = []keymap.Scope{first[1], keymap.Diff, keymap.Hunks, keymap.List, keymap.Global}
	} else if len(first) > 1 {
		first[0], first[1] = first[1], first[0]
	}
	h := &help{Base: pane.Base{Env: r.env}, sections: slices.Clone(r.env.Keys.Sections())}
	rank := func(s keymap.Section) int { return slices.Index(append(first, s.Scope), s.Scope) }
	slices.SortStableFunc(h.sections, func(a, b keymap.Section) int { return rank(a) - rank(b) })
	r.Push(h)
}

func (h *help) Title() string                              { return h.Heading("Help", "") }
func (h *help) Scopes() []keymap.Scope                     { return []keymap.Scope{keymap.List, keymap.Diff} }
func (h *help) Hints() []keymap.Hint                       { return h.Keys.HintsFor(keymap.DiffPageDown) }
func (h *help) PreferredSize(width, height int) (int, int) { return min(width, 86), height }
func (h *help) Update(msg tea.Msg)                         { pane.HandleListMouse(&h.list, msg, 0) }

func (h *help) SetSize(width, height int) {
	h.Base.SetSize(width, height)
	h.list.Resize(len(h.lines()), height)
}

func (h *help) lines() (lines []string) {
	t := h.Theme
	for _, s := range h.sections {
		lines = append(lines, " "+t.Strong.Render(s.Title))
		for _, b := range s.Bindings {
			keys := t.Muted.Render("palette")
			labels := b.Labels()
			for len(labels) > 1 && t.Width(strings.Join(labels, "  ")) >= keysWidth {
				labels = labels[:len(labels)-1]
			}
			if len(labels) > 0 {
				keys = t.Accent.Render(strings.Join(labels, "  "))
			}
			lines = append(lines, "  "+t.Fit(keys, keysWidth)+b.Help)
		}
		lines = append(lines, "")
	}
	return lines
}

func (h *help) Do(action keymap.Action) {
	if action == keymap.ListBack {
		h.Close(h)
	}
	all := len(h.lines())
	h.list.Scroll(map[keymap.Action]int{
		keymap.ListDown: 1, keymap.DiffDown: 1, keymap.DiffPageDown: h.Height - 1, keymap.ListBottom: all, keymap.DiffBottom: all,
		keymap.ListUp: -1, keymap.DiffUp: -1, keymap.DiffPageUp: 1 - h.Height, keymap.ListTop: -all, keymap.DiffTop: -all,
	}[action])
}

func (h *help) View() []string {
	first, end := h.list.Visible()
	return h.Theme.Block(h.lines()[first:end], h.Width, h.Height)
}
