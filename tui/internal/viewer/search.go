package viewer

import (
	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
	"kazma/tui/theme"
)

func (m *Model) startSearch() {
	m.search = theme.NewPrompt(" /", "Text to find")
	m.search.SetSelected(m.diff.Query())
	m.found = true
}

// doInSearch performs an action of the Picker scope while the search prompt is open.
func (m *Model) doInSearch(action keymap.Action) {
	switch action {
	case keymap.PickerDown:
		m.stepMatch(1)
	case keymap.PickerUp:
		m.stepMatch(-1)
	case keymap.PickerConfirm:
		m.search = nil
		m.stepMatch(0)
	case keymap.PickerClose:
		m.search = nil
		m.diff.SetQuery("")
	}
}

func (m *Model) typeInSearch(msg tea.Msg) {
	if m.search.Update(msg) {
		m.diff.SetQuery(m.search.Value())
		m.found = m.search.Value() == "" || m.diff.StepMatch(0)
	}
}

func (m *Model) stepMatch(by int) {
	switch {
	case m.diff.Query() == "":
		m.Notify("%s searches the diff", m.Keys.Key(keymap.DiffSearch))
	case !m.diff.StepMatch(by):
		m.Notify("No line of the diff has %q. Folded lines are not searched", m.diff.Query())
	}
}

// drawSearch returns the search prompt's row, and the column of its cursor.
func (m *Model) drawSearch(width int) (row string, cursor int) {
	remark := ""
	if !m.found {
		remark = m.Theme.Error.Render(" no match ")
	}
	row, cursor = m.search.View(m.Theme, width-m.Theme.Width(remark))
	return row + remark, cursor
}
