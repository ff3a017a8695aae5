package queue

import (
	"cmp"
	"fmt"
	"slices"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// rowsOf counts the rows that the first n cards take in the list.
func (m *Model) rowsOf(n int) (rows int) {
	for _, c := range m.cards[:max(n, 0)] {
		rows += heightOf(c)
	}
	return rows
}

// heightOf returns the rows of a card in the list: its kind, its summary, and its intent if it has one.
// The selected card's outline follows them.
func heightOf(c ide.Card) int {
	if c.Intent == "" {
		return 2
	}
	return 3
}

// Title implements pane.Pane.
func (m *Model) Title() string {
	if len(m.cards) == 0 {
		return m.Heading("Approvals", "")
	}
	return m.Heading("Approvals", fmt.Sprintf("%d/%d", m.position()+1, len(m.cards)))
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	if width != m.Width || height != m.Height || m.listed != m.viewer.Index() {
		m.Base.SetSize(width, height)
		m.syncList()
	}
}

func (m *Model) outlineStart() int { return m.rowsOf(m.position() + 1) }

// syncList updates the list's selection from the viewer.
func (m *Model) syncList() {
	m.listed = m.viewer.Index()
	m.list.Resize(m.rowsOf(len(m.cards))+len(m.viewer.Rows), m.Height)
	if m.viewer.Index() <= 1 {
		m.list.Select(m.rowsOf(m.position()))
	}
	m.list.Select(m.outlineStart() + min(m.viewer.Index(), len(m.viewer.Rows)-1))
}

// locate maps a row of the list to a card and one of its lines. If card
// is -1, line is a row of the selected card's outline.
func (m *Model) locate(row int) (card, line int) {
	switch start := m.outlineStart(); {
	case row >= start+len(m.viewer.Rows):
		row -= len(m.viewer.Rows)
	case row >= start:
		return -1, row - start
	}
	for row >= heightOf(m.cards[card]) {
		row -= heightOf(m.cards[card])
		card++
	}
	return card, row
}

func (m *Model) click(row, x int) {
	if card, line := m.locate(row); card >= 0 {
		m.selectCard(m.cards[card].ID)
	} else {
		m.viewer.Select(line)
		if x >= 3 && x < 6 && m.viewer.Index() == line {
			m.toggle(false)
		}
	}
	m.syncList()
}

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	if len(m.cards) == 0 {
		if !m.loaded {
			return t.Block(nil, m.Width, m.Height)
		}
		return m.emptyView()
	}
	return pane.Rows(t, &m.list, m.Width, m.Height, t.Selection(m.Focused), func(row int) string {
		card, line := m.locate(row)
		if card < 0 {
			return m.viewer.Draw(line, m.checkbox(m.viewer.Rows[line]), m.Width)
		}
		c, style := m.cards[card], t.Strong
		box, _ := m.sandboxOf(c.ID)
		switch line {
		case 1:
			if box.State == ide.SandboxWorking {
				return " " + t.Accent.Render("working ") + t.Muted.Render(visible.Line(c.Summary))
			}
			return " " + t.Muted.Render(visible.Line(c.Summary))
		case 2:
			return " " + pane.Intent(t, c)
		}
		if c.ID == m.selected {
			style = t.Accent.With(theme.Bold)
		}
		return t.Spread(" "+style.Render(review.Label(c))+t.Muted.Render(" · "+visible.Line(cmp.Or(box.Name, c.Source))), m.badge(c)+" ", m.Width)
	})
}

func (m *Model) badge(c ide.Card) string {
	t := m.Theme
	switch c.Status {
	case ide.CardPending:
		return t.Counts(c.Added, c.Removed)
	case ide.CardApplied:
		return t.Success.Render(" done")
	case ide.CardRunning, ide.CardApplying:
		return t.Warning.Render(" " + string(c.Status))
	default:
		return t.Error.Render(" " + string(c.Status))
	}
}

func (m *Model) checkbox(r viewer.Row) string {
	if !m.viewer.Review.CanLeaveOut || r.File < 0 || r.Hunk < 0 {
		return ""
	}
	switch file := m.viewer.Files[r.File]; {
	case file.Edit != nil && slices.Contains(file.Taken(), file.First+r.Hunk):
		return m.Theme.Warning.Render("[e] ")
	case file.IsDropped(file.First + r.Hunk):
		return m.Theme.Muted.Render("[ ] ")
	case len(file.DroppedLines[file.First+r.Hunk]) > 0:
		return m.Theme.Warning.Render("[-] ")
	}
	return m.Theme.Success.Render("[x] ")
}

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint {
	actions := []keymap.Action{keymap.UndoCard}
	switch d := m.detail; {
	case len(m.cards) == 0:
		actions = append(actions, keymap.RunCommand, keymap.History)
	case d == nil || d.Status == ide.CardApplying:
	case m.showsSandbox():
		actions = []keymap.Action{keymap.Accept, keymap.ToggleHunk, keymap.RunInSandbox, keymap.ShellInSandbox, keymap.Reject, keymap.EditCard}
	case m.choosing():
		actions = []keymap.Action{keymap.Accept, keymap.ToggleHunk, keymap.EditCard, keymap.Reject}
		if !m.viewer.HasWholeScreen || !m.viewer.Undos.Empty() {
			actions = append(actions, keymap.UndoCard)
		}
	case m.finished() && d.Changed > 0:
		actions = []keymap.Action{keymap.DismissCard, keymap.UndoCard, keymap.ReviewCard}
	case m.finished():
		actions = []keymap.Action{keymap.DismissCard}
	case d.Status != ide.CardPending:
		actions = []keymap.Action{keymap.CancelCommand}
	default:
		actions = []keymap.Action{keymap.Accept, keymap.Reject}
		if d.Can(review.AlwaysAllow) {
			actions = append(actions, keymap.AlwaysAllow)
		}
		if d.Can(review.LiftConfinement) {
			actions = append(actions, keymap.ToggleConfinement)
		}
	}
	if len(m.cards) > 1 {
		actions = append(actions, keymap.NextCard)
	}
	hints := m.Keys.HintsFor(actions...)
	switch {
	case m.detail == nil:
		return hints
	case len(m.viewer.Files) == 0:
		return append(hints, m.Keys.HintsFor(keymap.DiffPageDown)...)
	case m.viewer.Selecting():
		return append(m.viewer.Hints(), hints...)
	case !m.viewer.HasWholeScreen:
		hints = append(hints, m.Keys.HintsFor(keymap.WholeScreen)...)
	}
	return slices.Concat(hints, m.Keys.HintsFor(keymap.DiffDown), m.viewer.Hints())
}
