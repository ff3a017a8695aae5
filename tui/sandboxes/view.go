package sandboxes

import (
	"github.com/dustin/go-humanize"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/theme"
)

// detailRows is the height of the part below the list that describes the selected sandbox.
const detailRows = 3

// Title implements pane.Pane.
func (m *Model) Title() string { return m.Heading("Sandboxes", "private copies of your files") }

// PreferredSize implements pane.Overlay.
func (m *Model) PreferredSize(width, height int) (int, int) {
	return min(width, 110), min(height, max(len(m.boxes)+detailRows, 8))
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	m.list.Resize(len(m.boxes), m.listHeight())
}

func (m *Model) listHeight() int { return max(m.Height-detailRows, 0) }

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	box, found := m.selected()
	if !found {
		return m.EmptyState(m.Width, m.Height, "No sandboxes", "",
			"An agent works in one without asking, and you decide one card at the end.", "Type /mode sandbox in the chat, or in a terminal: kazma run -- PROGRAM")
	}
	nameWidth := 0
	for _, box := range m.boxes {
		nameWidth = max(nameWidth, min(t.Width(box.Name), m.Width/4))
	}
	rows := pane.Rows(t, &m.list, m.Width, m.listHeight(), t.Selected, func(i int) string { return m.row(m.boxes[i], nameWidth) })
	about := visible.Line(box.Name + ", from " + box.Source + ": " + explain(box))
	rows = append(rows, pane.Rule(t, "", m.Width), " "+t.Shorten(about, m.Width-2), " "+t.Muted.Render(t.Tail(visible.Line(box.Path), m.Width-2)))
	return t.Block(rows, m.Width, m.Height)
}

func (m *Model) row(box ide.SandboxInfo, nameWidth int) string {
	t := m.Theme
	style := map[ide.SandboxState]theme.Style{
		ide.SandboxWorking: t.Accent, ide.SandboxWaiting: t.Warning, ide.SandboxIdle: t.Muted, ide.SandboxStuck: t.Error,
	}[box.State]
	left := " " + t.Fit(t.Strong.Render(t.Shorten(visible.Line(box.Name), nameWidth)), nameWidth+2) + t.Fit(style.Render(string(box.State)), 9) + visible.Line(box.Title)
	right := " "
	if card, found := m.cards[box.Card]; found {
		right += t.Muted.Render("card "+card.ID.String()) + t.Counts(card.Added, card.Removed)
	}
	size := "…"
	if bytes, measured := m.sizes[box.ID]; measured {
		size = humanize.IBytes(uint64(bytes))
	}
	right += theme.Spaces(9-t.Width(size)) + size + " " + t.Muted.Render(t.Fit(pane.Age(m.Now, box.Created), 4))
	return t.Spread(left, right, m.Width)
}

// explain says what a sandbox's state means.
func explain(box ide.SandboxInfo) string {
	switch {
	case box.State == ide.SandboxWorking && box.Card == 0:
		return "nothing has changed there yet"
	case box.State == ide.SandboxWorking:
		return "its card follows the work there"
	case box.State == ide.SandboxWaiting:
		return "its card waits for your decision"
	case box.State == ide.SandboxIdle:
		return "it has no change, and an open conversation keeps it"
	}
	return "its change could not be put on a card, as on a full disk"
}
