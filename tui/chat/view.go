package chat

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"kazma/core/agent"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Title implements pane.Pane.
func (m *Model) Title() string {
	remark := cmp.Or(visible.Line(m.choice.Label), "no model")
	if usage := m.usage.String(); usage != "" {
		remark += " · " + usage
	}
	return m.Heading("Chat", m.Theme.Shorten(remark, m.Width-8))
}

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	below := m.bottomRows()
	height := m.Height - len(below)
	rows := m.window(height).rows
	if len(m.transcript.entries) == 0 {
		rows = m.emptyState(height)
	}
	rows = slices.Concat(rows, t.Block(nil, m.Width, height-len(rows)))
	menu := m.menuRows(height)
	copy(rows[height-len(menu):], menu)
	return append(rows, below...)
}

// transcriptHeight is the height of the transcript.
func (m *Model) transcriptHeight() int { return m.Height - len(m.bottomRows()) }

// bottomRows returns the rows under the transcript: what is going on, then the input.
func (m *Model) bottomRows() []string {
	t := m.Theme
	var rows []string
	for _, w := range m.workers {
		rows = append(rows, m.workerRow(w))
	}
	waiting := func(label string, prompts []agent.Prompt) {
		for _, prompt := range prompts {
			rows = append(rows, t.Fit(t.Muted.Render(label+visible.Line(prompt.Text[:min(len(prompt.Text), 4*m.Width)])), m.Width))
		}
	}
	if m.turn != nil {
		waiting(" next step: ", m.turn.steering)
	}
	waiting(" queued: ", m.queued)
	if most := max(m.Height/2-1, 1); len(rows) > most {
		rows = append(rows[:most-1], t.Fit(t.Muted.Render(fmt.Sprintf(" … and %d more", len(rows)-most+1)), m.Width))
	}
	input, _, _ := m.inputRows()
	rows = slices.Concat(rows, []string{pane.Rule(t, m.status(), m.Width)}, input)
	return rows[max(len(rows)-m.Height, 0):]
}

func (m *Model) inputRows() (rows []string, x, y int) {
	t := m.Theme
	rows, x, y = m.input.View(t, m.Width-3, max(m.Height/2, 1))
	if m.input.Text == "" {
		rows[0] = t.Fit(t.Muted.Render(m.placeholder()), m.Width-3)
	}
	sign := t.Accent.With(theme.Bold).Render(" › ")
	for i, row := range rows {
		rows[i] = t.Fit(sign+row, m.Width)
		sign = "   "
	}
	return rows, x + 3, y
}

func (m *Model) placeholder() string {
	switch {
	case m.turn != nil && m.choice.Agent != "":
		return "A message typed now waits its turn"
	case m.turn != nil:
		return "A message typed now reaches the agent at its next step"
	case m.lastTurn.IsPlan():
		return "Say what to change in the plan"
	}
	open, _ := m.editor.Status()
	if open.Path == "" {
		return "Ask, name a file with @, or type /help"
	}
	return "Ask about " + visible.Line(path.Base(open.Path)) + " or anything else"
}

// status says what the agent is doing, styled.
func (m *Model) status() string {
	t, turn := m.Theme, m.turn
	switch {
	case turn == nil && m.transcript.scrolled:
		return t.Muted.Render("↓ more below")
	case turn == nil && m.lastTurn.IsPlan():
		return t.Accent.Render(fmt.Sprintf("%s carries out the plan, in mode %s", m.Keys.Key(keymap.ChatCarryOut), m.carryOutMode()))
	case turn == nil && m.lastTurn.Change.Files > 0:
		return t.Accent.Render(fmt.Sprintf("%s reviews the turn, %s rewinds", m.Keys.Key(keymap.Review), m.Keys.Key(keymap.ChatTurns)))
	case turn == nil && !m.places.Empty():
		return t.Muted.Render(fmt.Sprintf("%s opens %s", m.Keys.Key(keymap.ChatSend), pane.Plural(len(m.places.Items), "place")))
	case turn == nil:
		return ""
	case turn.cancelling:
		return t.Warning.Render("cancelling")
	case turn.retry.Type == agent.Retrying && turn.retryAt.After(m.Now):
		retry := turn.retry.Retry
		return t.Warning.Render(fmt.Sprintf("retry %d of %d in %.0f s: %s", retry.Attempt, retry.Of, math.Ceil(turn.retryAt.Sub(m.Now).Seconds()), visible.Line(turn.retry.Text)))
	case turn.card != 0:
		return t.Warning.Render(fmt.Sprintf("waiting for card %s: %s shows it", turn.card, m.Keys.Key(keymap.FocusApprovals)))
	}
	return t.Accent.Render("working") + t.Muted.Render(" "+m.Now.Sub(turn.started).Truncate(time.Second).String())
}

func (m *Model) emptyState(height int) []string {
	if m.modelErr == nil {
		return m.EmptyState(m.Width, height, "Ask "+visible.Line(m.choice.Label)+" to explain, find or change something",
			fmt.Sprintf("Mode %s: %s.", m.Mode(), m.Mode().About()))
	}
	if m.needsSetup() {
		return m.EmptyState(m.Width, height, "No model is set: "+m.Keys.Key(keymap.ChatModel)+" sets one up", "The /ide commands need none.")
	}
	text := m.modelErr.Error()
	rows := m.renderer.Indent(" ", " ", m.Width, func(width int) []string { return m.renderer.Plain(text, m.Theme.Muted, width) })
	return rows[:min(len(rows), height)]
}

// Cursor implements pane.CursorOwner.
func (m *Model) Cursor() (x, y int, ok bool) {
	rows, x, y := m.inputRows()
	return x, m.Height - len(rows) + y, m.transcript.selected == nil
}

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint {
	hint := func(action keymap.Action, text string) keymap.Hint {
		return keymap.Hint{Key: m.Keys.Key(action), Text: text}
	}
	switch selected := m.transcript.selected; {
	case len(m.menu.items) > 0:
		return []keymap.Hint{hint(keymap.ChatComplete, "complete"), hint(keymap.ChatCancel, "close")}
	case selected != nil && selected.card != 0:
		return []keymap.Hint{hint(keymap.ChatSend, "go to card"), hint(keymap.ChatComplete, "unfold"), hint(keymap.ChatCancel, "back")}
	case selected != nil:
		return []keymap.Hint{hint(keymap.ChatSend, "unfold"), hint(keymap.ChatCancel, "back")}
	case m.turn != nil:
		return m.Keys.HintsFor(keymap.ChatCancel, keymap.ChatSend, keymap.ChatMode, keymap.ChatPreviousCall)
	case len(m.workers) > 0:
		return m.Keys.HintsFor(keymap.ChatSend, keymap.ChatWorkers, keymap.ChatSwarm)
	}
	return m.Keys.HintsFor(keymap.ChatSend, keymap.ChatMode, keymap.ChatTurns, keymap.ChatNewLine, keymap.ChatModel, keymap.ChatNew, keymap.ChatResume, keymap.ChatSwarm, keymap.ChatPreviousCall)
}
