package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// keysWidth is the width of the keys in help.
const keysWidth = 20

// noKey stands in place of the keys of an action that has none.
const noKey = "palette"

// help is the overlay that lists all keys, starting with those of the pane from which it was opened.
type help struct {
	pane.Base
	sections []keymap.Section
	// filter is what the user searches for, or "".
	filter string
	rows   []helpRow
	list   theme.List
}

// helpRow is one row of help, without its styles.
type helpRow struct {
	section, keys, text string
	heading             bool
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
	} else {
		first = append(first[1:], keymap.Global)
	}
	h := &help{Base: pane.Base{Env: r.env}, sections: slices.Clone(r.env.Keys.Sections())}
	rank := func(s keymap.Section) int { return slices.Index(append(first, s.Scope), s.Scope) }
	slices.SortStableFunc(h.sections, func(a, b keymap.Section) int { return rank(a) - rank(b) })
	r.Push(h)
}

func (h *help) Scopes() []keymap.Scope                     { return []keymap.Scope{keymap.List, keymap.Diff} }
func (h *help) PreferredSize(width, height int) (int, int) { return min(width, 92), height }
func (h *help) Update(msg tea.Msg)                         { pane.HandleListMouse(&h.list, msg, 0) }

func (h *help) Hints() []keymap.Hint { return h.Keys.HintsFor(keymap.DiffPageDown, keymap.DiffSearch) }

// Title names the section at the top, whose heading may have scrolled away.
func (h *help) Title() string {
	if h.filter != "" {
		return h.Heading("Help", "keys for "+visible.Line(h.filter))
	}
	first, end := h.list.Visible()
	if first == end {
		return h.Heading("Help", "")
	}
	return h.Heading("Help", h.rows[first].section)
}

func (h *help) SetSize(width, height int) {
	resized := width != h.Width
	h.Base.SetSize(width, height)
	if resized {
		h.layOut()
	}
	h.list.Resize(len(h.rows), height)
}

// layOut makes the rows of the bindings that match the filter. Long descriptions wrap.
func (h *help) layOut() {
	h.rows = nil
	for _, s := range h.sections {
		var rows []helpRow
		for _, b := range keyedFirst(s.Bindings) {
			if !h.matches(s, b) {
				continue
			}
			keys := h.keysOf(b)
			for _, line := range h.Theme.Wrap(b.Help, max(h.Width-keysWidth-2, 10)) {
				rows = append(rows, helpRow{section: s.Title, keys: keys, text: line})
				keys = ""
			}
		}
		if len(rows) > 0 {
			h.rows = append(h.rows, helpRow{section: s.Title, heading: true})
			h.rows = append(h.rows, rows...)
			h.rows = append(h.rows, helpRow{section: s.Title})
		}
	}
}

// keyedFirst returns the bindings with those that have no key at the end.
func keyedFirst(bindings []keymap.Binding) []keymap.Binding {
	sorted := slices.Clone(bindings)
	slices.SortStableFunc(sorted, func(a, b keymap.Binding) int { return min(len(b.Keys), 1) - min(len(a.Keys), 1) })
	return sorted
}

// matches reports whether the filter is a key of a binding, or has only words from its description and its section's title.
func (h *help) matches(s keymap.Section, b keymap.Binding) bool {
	if utf8.RuneCountInString(h.filter) == 1 {
		return slices.Contains(b.Labels(), h.filter)
	}
	text := strings.ToLower(s.Title + " " + b.Help + " " + strings.Join(b.Labels(), " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(h.filter)), func(word string) bool { return !strings.Contains(text, word) })
}

// keysOf returns as many of a binding's keys as fit.
func (h *help) keysOf(b keymap.Binding) string {
	labels := b.Labels()
	if len(labels) == 0 {
		return noKey
	}
	for len(labels) > 1 && h.Theme.Width(strings.Join(labels, "  ")) >= keysWidth {
		labels = labels[:len(labels)-1]
	}
	return strings.Join(labels, "  ")
}

func (h *help) setFilter(text string) {
	h.filter = strings.TrimSpace(text)
	h.layOut()
	h.list = theme.List{}
	h.list.Resize(len(h.rows), h.Height)
}

func (h *help) Do(action keymap.Action) {
	switch {
	case action == keymap.DiffSearch:
		h.PromptSelected("Find a key", "Give words such as \"stash\", or a key such as u or Ctrl+L.", h.filter, h.setFilter)
	case action == keymap.ListBack && h.filter != "":
		h.setFilter("")
	case action == keymap.ListBack:
		h.Close(h)
	}
	all := len(h.rows)
	h.list.Scroll(map[keymap.Action]int{
		keymap.ListDown: 1, keymap.DiffDown: 1, keymap.DiffPageDown: h.Height - 1, keymap.ListBottom: all, keymap.DiffBottom: all,
		keymap.ListUp: -1, keymap.DiffUp: -1, keymap.DiffPageUp: 1 - h.Height, keymap.ListTop: -all, keymap.DiffTop: -all,
	}[action])
}

func (h *help) View() []string {
	t := h.Theme
	if len(h.rows) == 0 {
		return h.EmptyState(h.Width, h.Height, "Nothing matches")
	}
	first, end := h.list.Visible()
	var lines []string
	for _, row := range h.rows[first:end] {
		switch {
		case row.heading:
			lines = append(lines, " "+t.Strong.Render(row.section))
		case row.keys == noKey:
			lines = append(lines, "  "+t.Fit(t.Muted.Render(row.keys), keysWidth)+row.text)
		default:
			lines = append(lines, "  "+t.Fit(t.Accent.Render(row.keys), keysWidth)+row.text)
		}
	}
	return t.Block(lines, h.Width, h.Height)
}
