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
	start int // the offset of the word being completed
	items []pane.Completion
	shown []int
	list  theme.List
}

const menuRows = 8

// ShowCompletions opens the menu, if the cursor is still in the word for which the completions were
// requested. Typing filters the menu, and Enter or Tab inserts the selected entry.
func (m *Model) ShowCompletions(at pane.Location, items []pane.Completion) {
	if v := m.view; v != nil && v.doc.path == at.Path && !m.find.open {
		m.menu = &menu{start: edit.WordStart(v.Text(), edit.Offset(v.Text(), at.Line-1, at.Column-1)), items: items}
		m.filterMenu(v)
	}
}

func (m *Model) filterMenu(v *View) {
	menu := m.menu
	if menu == nil {
		return
	}
	menu.shown = menu.shown[:0]
	labels := make([]string, len(menu.items))
	for i, item := range menu.items {
		labels[i] = item.Label
	}
	if edit.WordStart(v.Text(), v.cursor()) == menu.start {
		for _, match := range fuzzy.Rank(v.Text().Slice(menu.start, v.cursor()), labels) {
			menu.shown = append(menu.shown, match.Index)
		}
	}
	menu.list.Resize(len(menu.shown), menuRows)
	menu.list.Select(0)
	if len(menu.shown) == 0 {
		m.menu = nil
	}
}

// menuKey gives a key to the menu if that is open, and reports whether it was taken.
func (m *Model) menuKey(v *View, key tea.KeyPressMsg) bool {
	menu := m.menu
	if menu == nil || key.Mod != 0 || edit.WordStart(v.Text(), v.cursor()) != menu.start {
		return false
	}
	switch key.Code {
	case tea.KeyUp:
		menu.list.Select((menu.list.Index() + len(menu.shown) - 1) % len(menu.shown))
	case tea.KeyDown:
		menu.list.Select((menu.list.Index() + 1) % len(menu.shown))
	case tea.KeyEscape:
		m.menu = nil
	case tea.KeyEnter, tea.KeyTab:
		item := menu.items[menu.shown[menu.list.Index()]]
		if text := cmp.Or(item.Insert, item.Label); m.accepts(v.doc, text) {
			v.Select(menu.start, v.cursor())
			m.paste(v, text, false)
			if item.Chosen != nil {
				item.Chosen()
			}
		}
	default:
		return false
	}
	return true
}

func (m *Model) menuRows(room int) (rows []string) {
	t, menu := m.Theme, m.menu
	menu.list.Resize(len(menu.shown), min(menuRows, room))
	first, end := menu.list.Visible()
	labels, details := 12, 0
	for _, i := range menu.shown[first:end] {
		labels = max(labels, t.Width(menu.items[i].Label))
		details = max(details, t.Width(menu.items[i].Detail))
	}
	for n := first; n < end; n++ {
		item, style := menu.items[menu.shown[n]], t.Popup
		if n == menu.list.Index() {
			style = t.Selected
		}
		row := " " + t.Fit(visible.Line(item.Label), labels) + "  " + t.Muted.Render(visible.Line(item.Detail))
		rows = append(rows, theme.Fill(t.Fit(row, min(labels+details+4, 64, m.Width)), style))
	}
	return rows
}
