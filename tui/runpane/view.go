package runpane

import (
	"slices"

	"kazma/core/visible"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Title implements pane.Pane.
func (m *Model) Title() string {
	th, t := m.Theme, m.current
	if t == nil {
		return m.Heading("Run", "")
	}
	words, failed := t.state()
	style := th.Success
	if failed {
		style = th.Error
	} else if !t.ended {
		style = th.Warning
	}
	state := style.Render(th.Shorten(visible.Line(words), m.Width/2))
	if !t.places.Empty() {
		state += th.Muted.Render(" · " + pane.Plural(len(t.places.Items), "place"))
	}
	if t.reading && t.top.before(m.lastTop()) {
		state += th.Muted.Render(" ↓")
	}
	return m.Heading("Run", th.Shorten(visible.Line(t.label()), m.Width-th.Width(state)-8)) + " " + state
}

// View implements pane.Pane.
func (m *Model) View() []string {
	th, t := m.Theme, m.current
	if t == nil {
		return m.EmptyState(m.Width, m.Height, "No command has run yet", m.Keys.Key(keymap.RunCommand)+" runs one, such as the tests or a server")
	}
	painter := cells.Painter{Metrics: m.metrics(), Mark: th.Mark}
	var lines []string
	for _, r := range m.visibleRows() {
		if t.reading && r.line == t.cursor {
			r.Base = th.Selection(m.Focused)
		}
		for _, at := range t.mentionsOn(r.line) {
			if text, _ := t.line(r.line); text == at.Text { // a running command may have drawn the line again
				r.Spans = append(slices.Clip(r.Spans), cells.Span{From: at.from, To: at.to, Style: theme.Style{Attr: theme.Underline}})
			}
		}
		lines = append(lines, theme.Spaces(margin)+painter.Paint(r.Row))
	}
	return th.Block(lines, m.Width, m.Height)
}

// Cursor implements pane.CursorOwner.
func (m *Model) Cursor() (x, y int, ok bool) {
	if !m.TakesKeys() || !m.current.shot.CursorShown {
		return 0, 0, false
	}
	shot := m.current.shot
	for i, r := range m.visibleRows() {
		if r.line == shot.CursorLine && r.Col <= shot.CursorColumn {
			x = margin + min(shot.CursorColumn-r.Col, m.textWidth()-1)
			y = i
			ok = true
		}
	}
	return x, y, ok
}

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint {
	t := m.current
	if t == nil {
		return m.Keys.HintsFor(keymap.RunCommand)
	}
	if m.TakesKeys() {
		hints := []keymap.Hint{{Key: m.Keys.Key(keymap.FocusEditor), Text: "editor"}, {Key: "Ctrl+C", Text: "interrupt"}, {Key: m.Keys.Key(keymap.ZoomPane), Text: "zoom"}}
		return append(hints, m.Keys.HintsFor(keymap.TerminalPageUp, keymap.ListJobs)...)
	}
	var actions []keymap.Action
	if !t.places.Empty() {
		actions = append(actions, keymap.RunOpen, keymap.RunNextPlace)
	}
	back := keymap.Hint{Key: m.Keys.Key(keymap.ListBack), Text: "editor"}
	if t.ended {
		actions = append(actions, keymap.RunRestart)
	} else {
		actions = append(actions, keymap.RunStop)
		back.Text = "type"
	}
	actions = append(actions, keymap.SendOutput)
	if t.ended && t.job.Result().Undoable() {
		actions = append(actions, keymap.RunUndo)
	}
	return append(m.Keys.HintsFor(actions...), back, keymap.Hint{Key: m.Keys.Key(keymap.HidePane), Text: "hide"})
}
