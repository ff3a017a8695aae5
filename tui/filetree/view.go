package filetree

import (
	"cmp"

	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// changedInside marks a folder that holds a changed file.
const changedInside = '.'

func (m *Model) setMarks(status gitread.Status) {
	m.marks = map[string]byte{}
	for _, e := range status.Entries {
		m.marks[e.Path] = cmp.Or(e.WorkTreeLetter(), e.Staged)
		for dir := parent(e.Path); dir != "" && m.marks[dir] == 0; dir = parent(dir) {
			m.marks[dir] = changedInside
		}
	}
}

// Title implements pane.Pane.
func (m *Model) Title() string {
	if m.showIgnored {
		return m.Heading("Files", "+ignored")
	}
	return m.Heading("Files", "")
}

// Cursor implements pane.CursorOwner.
func (m *Model) Cursor() (x, y int, ok bool) {
	if m.filter.prompt == nil {
		return 0, 0, false
	}
	_, x = m.filter.prompt.View(m.Theme, m.Width)
	return x, 0, true
}

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	height := m.Height - m.top()
	var rows []string
	switch {
	case m.problems[""] != nil:
		rows = m.EmptyState(m.Width, height, "Cannot read the folder", visible.Text(m.problems[""].Error()))
	case len(m.rows) == 0 && m.filter.prompt != nil:
		rows = m.EmptyState(m.Width, height, "No path holds that")
	case len(m.rows) == 0 && m.folders != nil:
		rows = m.EmptyState(m.Width, height, "No files yet", m.Keys.Key(keymap.FilesNew)+" in this pane creates one")
	default:
		open, _ := m.editor.Status()
		current := theme.Style{}
		if m.Focused {
			current = t.Selected
		}
		rows = pane.Rows(t, &m.list, m.Width, height, current, func(i int) string { return m.draw(m.rows[i], open.Path) })
	}
	if m.filter.prompt != nil && m.Height > 0 {
		row, _ := m.filter.prompt.View(t, m.Width)
		rows = append([]string{row}, rows...)
	}
	return rows
}

func (m *Model) draw(r row, open string) string {
	t, sign, style := m.Theme, "  ", theme.Style{}
	if r.Folder {
		sign = "▸ "
		style = t.Accent
		if m.unfolded[r.Path] || m.filter.found != nil {
			sign = "▾ "
		}
	}
	if r.ignored {
		style = t.Muted
	}
	if r.Path == open {
		style = style.With(theme.Bold)
	}
	mark := ""
	switch letter := m.marks[r.Path]; {
	case letter == changedInside:
		mark = t.Warning.Render(" • ")
	case letter != 0:
		mark = " " + pane.GitMark(t, letter) + " "
	case r.Link != "":
		mark = t.Muted.Render(" → ")
	}
	indent := theme.Spaces(1 + min(r.depth*2, r.depth+2, m.Width/2))
	return t.Spread(indent+t.Muted.Render(sign)+style.Render(visible.Line(r.Name)), mark, m.Width)
}
