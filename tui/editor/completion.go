package editor

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/index/fuzzy"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
	"kazma/tui/theme"
)

// menu is the completion menu.
type menu struct {
	start int // of the word being completed
	items []pane.Completion
	shown []int
	list  theme.List
}

const menuRows = 8

// ShowCompletions opens the menu, if the cursor is still in the word that it
// was in at the place asked about. Typing filters it; Enter or Tab takes an entry.
func (m *Model) ShowCompletions(at pane.Location, items []pane.Completion) {
	if v := m.view; v != nil && v.doc.path == at.Path && !m.find.open {
		m.menu = &menu{start: edit.WordStart(v.Text(), edit.Offset(v.Text(), at.Line-1, at.Column-1)), items: items}
		m.filterMenu(v)
	}
}

func (m *Model) filterMenu(v *View) {
	u := m.menu
	if u == nil {
		return
	}
	u.shown = u.shown[:0]
	labels := make([]string, len(u.items))
	for i, item := range u.items {
		labels[i] = item.Label
	}
	if edit.WordStart(v.Text(), v.cursor()) == u.start {
		for _, match := range fuzzy.Rank(v.Text().Slice(u.start, v.cursor()), labels) {
			u.shown = append(u.shown, match.Index)
		}
	}
	u.list.Resize(len(u.shown), menuRows)
	u.list.Select(0)
	if len(u.shown) == 0 {
		m.menu = nil
	}
}

// menuKey gives a key to the menu if that is open, and reports whether it was taken.
func (m *Model) menuKey(v *View, key tea.KeyPressMsg) bool {
	u := m.menu
	if u == nil || key.Mod != 0 || edit.WordStart(v.Text(), v.cursor()) != u.start {
		return false
	}
	switch key.Code {
	case tea.KeyUp:
		u.list.Select((u.list.Index() + len(u.shown) - 1) % len(u.shown))
	case tea.KeyDown:
		u.list.Select((u.list.Index() + 1) % len(u.shown))
	case tea.KeyEscape:
		m.menu = nil
	case tea.KeyEnter, tea.KeyTab:
		item := u.items[u.shown[u.list.Index()]]
		if text := cmp.Or(item.Insert, item.Label); m.accepts(v.doc, text) {
			v.Select(u.start, v.cursor())
			m.paste(v, text, false)
		}
	default:
		return false
	}
	return true
}

func (m *Model) menuRows(room int) (rows []string) {
	t, u := m.Theme, m.menu
	u.list.Resize(len(u.shown), min(menuRows, room))
	first, end := u.list.Visible()
	labels, details := 12, 0
	for _, i := range u.shown[first:end] {
		labels = max(labels, t.Width(u.items[i].Label))
		details = max(details, t.Width(u.items[i].Detail))
	}
	for n := first; n < end; n++ {
		item, style := u.items[u.shown[n]], t.Popup
		if n == u.list.Index() {
			style = t.Selected
		}
		row := " " + t.Fit(visible.Line(item.Label), labels) + "  " + t.Muted.Render(visible.Line(item.Detail))
		rows = append(rows, theme.Fill(t.Fit(row, min(labels+details+4, 64, m.Width)), style))
	}
	return rows
}
