package editor

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// input routes a key, paste, mouse event or action to whatever is taking input.
func (m *Model) input(msg tea.Msg) {
	v := m.view
	key, isKey := msg.(tea.KeyPressMsg)
	action, isAction := msg.(keymap.Action)
	if isKey {
		action = m.Keys.Lookup(keymap.Editor, key)
	}
	mouse, isMouse := msg.(tea.MouseMsg)
	switch {
	case v == nil:
		if !m.navigate(action) && !isMouse {
			m.Notify("No file is open: %s finds one, and %s goes to the tree", m.Keys.Key(keymap.FindFile), m.Keys.Key(keymap.FocusFiles))
		}
	case isMouse:
		m.mouseOnSide(mouse)
	case v.question != nil:
		q := v.question
		if m.navigate(action) {
			return
		}
		if isKey {
			m.answer(v, key)
		}
		if v.question == q && q.unprompted {
			v.question = nil
			m.input(msg)
		}
	case m.goTo != nil && !isAction:
		m.goToInput(v, msg)
	case m.findInput(v, msg), isKey && m.menuKey(v, key):
	case action != "":
		m.perform(v, action)
	case isKey && key.Text != "":
		m.typeText(v, key.Text)
	default:
		if paste, ok := msg.(tea.PasteMsg); ok {
			m.paste(v, pane.PastedText(paste), false)
		}
	}
}

func (m *Model) typeText(v *View, text string) {
	if m.accepts(v.doc, text) {
		v.Each(func() { v.Type(text) })
		v.goal = noGoal
		m.hover = ""
		m.filterMenu(v)
		m.reveal(false)
	}
}

func (m *Model) goToInput(v *View, msg tea.Msg) {
	key, _ := msg.(tea.KeyPressMsg)
	switch key.Code {
	case tea.KeyEscape:
		m.goTo = nil
	case tea.KeyEnter:
		value := strings.TrimSpace(m.goTo.Value())
		m.goTo = nil
		lineText, columnText, _ := strings.Cut(value, ":")
		column, _ := strconv.Atoi(columnText)
		if line, err := strconv.Atoi(lineText); err == nil {
			m.jumpTo(edit.Offset(v.Text(), max(line, 1)-1, max(column, 1)-1))
		} else if value != "" {
			m.ShowError("%q is not a line: type a number, or line:column", value)
		}
	default:
		m.goTo.Update(msg)
	}
}
