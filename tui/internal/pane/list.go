package pane

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Navigate moves a list's cursor, if the action is one that does.
func Navigate(list *theme.List, action keymap.Action) bool {
	switch action {
	case keymap.ListDown, keymap.PickerDown:
		list.Move(1)
	case keymap.ListUp, keymap.PickerUp:
		list.Move(-1)
	case keymap.PickerPageDown, keymap.FilesPageDown:
		list.Page(1)
	case keymap.PickerPageUp, keymap.FilesPageUp:
		list.Page(-1)
	case keymap.ListTop:
		list.Select(0)
	case keymap.ListBottom:
		list.Select(math.MaxInt)
	default:
		return false
	}
	return true
}

// HandleListMouse scrolls a list by the wheel, and returns the item that was clicked, if
// one was. The list starts on row top.
func HandleListMouse(list *theme.List, msg tea.Msg, top int) (item int, clicked bool) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		switch msg.Button {
		case tea.MouseWheelDown:
			list.Scroll(3)
		case tea.MouseWheelUp:
			list.Scroll(-3)
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			return list.At(msg.Y - top)
		}
	}
	return 0, false
}

// Rows draws the items of a list that are in view, with the current one in the given style.
func Rows(t *theme.Theme, list *theme.List, width, height int, current theme.Style, draw func(item int) string) []string {
	first, end := list.Visible()
	rows := make([]string, 0, max(height, 0))
	for i := first; i < end && len(rows) < height; i++ {
		row := t.Fit(draw(i), width)
		if i == list.Index() {
			row = theme.Fill(row, current)
		}
		rows = append(rows, row)
	}
	return append(rows, t.Block(nil, width, height-len(rows))...)
}

// Shift counts a mouse event's position from the cell at x, y.
func Shift(msg tea.MouseMsg, x, y int) tea.MouseMsg {
	at := msg.Mouse()
	at.X -= x
	at.Y -= y
	switch msg.(type) {
	case tea.MouseClickMsg:
		return tea.MouseClickMsg(at)
	case tea.MouseWheelMsg:
		return tea.MouseWheelMsg(at)
	case tea.MouseReleaseMsg:
		return tea.MouseReleaseMsg(at)
	}
	return tea.MouseMotionMsg(at)
}
