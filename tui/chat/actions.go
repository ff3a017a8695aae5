package chat

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Chat} }

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	if m.inMenu(action) || m.onSelection(action) {
		return
	}
	switch action {
	case keymap.ChatSend:
		m.send()
	case keymap.ChatNewLine:
		m.input.Insert("\n")
		m.closeMenu()
	case keymap.ChatCancel:
		m.cancel()
	case keymap.ChatComplete:
		m.suggest(true)
	case keymap.ChatUp:
		m.vertical(-1)
	case keymap.ChatDown:
		m.vertical(1)
	case keymap.ChatPreviousCall:
		m.selectCall(-1)
	case keymap.ChatNextCall:
		m.selectCall(1)
	case keymap.ChatPageUp:
		m.scroll(-max(m.transcriptHeight()-1, 1))
	case keymap.ChatPageDown:
		m.scroll(max(m.transcriptHeight()-1, 1))
	case keymap.ChatClear:
		m.takeInput() // the text goes into the history, so clearing it by mistake loses nothing
	case keymap.ChatCopy:
		m.copyAnswer()
	case keymap.ChatMode:
		m.nextMode()
	case keymap.ChatCarryOut:
		m.carryOut()
	case keymap.ChatTurns:
		m.PickTurn()
	case keymap.ChatModel:
		m.pickModel(false)
	case keymap.ChatNew:
		m.switchTo(0)
	case keymap.ChatResume:
		m.pickConversation()
	case keymap.ChatSwarm:
		m.sendToSwarm()
	case keymap.ChatWorkers:
		m.pickWorker()
	}
}

// onSelection performs the actions that mean something else while a tool line is selected.
func (m *Model) onSelection(action keymap.Action) bool {
	switch e := m.transcript.selected; {
	case e == nil:
		return false
	case action == keymap.ChatSend && e.card != 0:
		m.transcript.scrollToEnd()
		m.ShowCard(e.card)
	case action == keymap.ChatSend, action == keymap.ChatComplete:
		m.toggleFold(e)
	case action == keymap.ChatUp:
		m.selectCall(-1)
	case action == keymap.ChatDown:
		m.selectCall(1)
	case action == keymap.ChatCancel:
		m.transcript.scrollToEnd()
	default:
		return false
	}
	return true
}

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case ide.Event:
		if m.session == nil && len(m.transcript.entries) == 0 {
			m.sendNextQueued()
		}
		if msg.Cards {
			m.followRewind()
		}
	case tea.KeyPressMsg:
		if m.input.Press(msg, m.Keys.Lookup(keymap.Editor, msg)) {
			m.transcript.selected = nil
			m.suggest(false)
		}
	case tea.PasteMsg:
		m.input.Insert(pane.PastedText(msg))
		m.transcript.selected = nil
		m.closeMenu()
	case tea.MouseWheelMsg:
		m.scroll(map[tea.MouseButton]int{tea.MouseWheelUp: -3, tea.MouseWheelDown: 3}[msg.Button])
	case tea.MouseClickMsg:
		m.click(msg.X, msg.Y)
	}
}

// click opens a place, or goes to the card of a tool line. A click on the line's arrow, or
// on a line with no card, folds or unfolds it.
func (m *Model) click(x, y int) {
	room := m.transcriptHeight()
	shown := m.window(room)
	owners := shown.owners
	switch {
	case y >= room && y < room+len(m.workers) && y < room+max(m.Height/2-2, 1):
		m.askAboutWorker(m.workers[y-room])
	case y < 0 || y >= len(owners):
	case m.openPlaceAt(shown.rows[y], x):
	case !owners[y].foldable():
	case owners[y].card != 0 && x > 2:
		m.ShowCard(owners[y].card)
	default:
		m.toggleFold(owners[y])
	}
}

// vertical moves the cursor up or down a row. Past the first or last row, it steps through the history.
func (m *Model) vertical(direction int) {
	if !m.input.Vertical(m.Theme, m.Width-3, direction) {
		if text, ok := m.history.recall(direction, m.input.Text); ok {
			m.input.Set(text)
		}
	}
}

func (m *Model) copyAnswer() {
	for _, e := range slices.Backward(m.transcript.entries) {
		if e.kind == agent.Text {
			m.Cmd(tea.SetClipboard(visible.Text(e.text.String())))
			m.Notify("Copied the last answer to the terminal's clipboard")
			return
		}
	}
	m.Notify("There is no answer to copy yet")
}
