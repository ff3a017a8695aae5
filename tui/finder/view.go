package finder

import (
	"fmt"
	"slices"
	"strings"

	"kazma/tui/internal/pane"
)

// besideWidth is the width from which the preview stands beside the hits, not below them.
const besideWidth = 170

// Title implements pane.Pane.
func (m *Model) Title() string {
	name := m.title
	if len(m.fields) > replaceField {
		name = "Replace"
	}
	return m.Heading(name, "")
}

// PreferredSize implements pane.Overlay.
func (m *Model) PreferredSize(width, height int) (int, int) {
	return max(width*9/10, min(width, 76)), max(height*9/10, min(height, 20))
}

// rowsOfFields returns the number of fields shown. The path field is hidden while it is empty and not focused.
func (m *Model) rowsOfFields() int {
	if len(m.fields) == replaceField && m.field == queryField && m.fields[pathField].Value() == "" {
		return 1
	}
	return len(m.fields)
}

func (m *Model) top() int { return m.rowsOfFields() + 1 }

func (m *Model) listWidth() int {
	if m.Width >= besideWidth {
		return m.Width / 2
	}
	return m.Width
}

func (m *Model) listHeight() int {
	if m.Width >= besideWidth {
		return max(m.Height-m.top(), 0)
	}
	return max(m.Height-m.top()+1, 0) / 2
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	m.setHeight(m.listHeight())
	if m.Width >= besideWidth {
		m.preview.SetSize(m.Width-m.listWidth()-1, m.listHeight()-1)
	} else {
		m.preview.SetSize(m.Width, m.Height-m.top()-m.listHeight()-1)
	}
}

// Cursor implements pane.CursorOwner.
func (m *Model) Cursor() (x, y int, ok bool) {
	_, x = m.fields[m.field].View(m.Theme, m.Width-m.Theme.Width(m.toggles()))
	return x, m.field, true
}

func (m *Model) toggles() (text string) {
	if m.regex {
		text += m.Theme.Badge.Render(" regex ") + " "
	}
	if m.matchCase {
		text += m.Theme.Badge.Render(" case ") + " "
	}
	if m.word {
		text += m.Theme.Badge.Render(" word ") + " "
	}
	return text
}

func (m *Model) count() string {
	switch {
	case m.mode == Files && len(m.hits) >= maxFiles:
		return fmt.Sprintf("the best %d files", maxFiles)
	case m.mode == Files:
		return pane.Plural(len(m.hits), "file")
	case m.mode == places:
		return m.summary("place")
	}
	definitions := len(m.hits)
	if len(m.groups) > 0 {
		definitions = m.groups[0]
	}
	var parts []string
	add := func(n, most int, text string) {
		if n >= most && m.mode == Code {
			parts = append(parts, "the first "+text)
		} else if n > 0 {
			parts = append(parts, text)
		}
	}
	add(definitions, maxDefinitions, pane.Plural(definitions, "definition"))
	add(len(m.hits)-definitions, maxLines, m.summary("line"))
	return strings.Join(parts, ", ")
}

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	width := m.listWidth()
	var rows []string
	for i, field := range m.fields[:m.rowsOfFields()] {
		right := ""
		if i == queryField {
			right = m.toggles()
		}
		row, _ := field.View(t, m.Width-t.Width(right))
		rows = append(rows, t.Fit(row+right, m.Width))
	}
	if len(m.hits) == 0 {
		return append(append(rows, pane.Rule(t, "", m.Width)), m.emptyState(m.Height-m.top())...)[:m.Height]
	}
	rows = append(rows, pane.Rule(t, t.Muted.Render(m.count()), m.Width))
	list := m.draw(t, width, t.Selected, m.mode)
	if rest := m.Width - width - 1; rest > 0 {
		rows = append(rows, pane.Split(t, list, append([]string{t.Fit(" "+m.preview.Heading(rest), rest)}, m.preview.View()...))...)
	} else {
		rows = slices.Concat(rows, list, []string{pane.Rule(t, m.preview.Heading(width-2), width)}, m.preview.View())
	}
	return rows[:m.Height]
}

func (m *Model) emptyState(height int) []string {
	switch {
	case m.err != nil:
		return m.Theme.Block(pane.WrapWithSign(m.Theme, m.Theme.Error, "✗", m.err.Error(), m.Width), m.Width, height)
	case m.mode == Code && m.fields[queryField].Value() == "":
		return m.EmptyState(m.Width, height, "Search the codebase", "Definitions come first, then text. Server.Serve narrows by type.")
	case m.stale:
		return m.EmptyState(m.Width, height, "", "Searching…")
	}
	return m.EmptyState(m.Width, height, "Nothing found")
}
