package finder

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/theme"
)

// besideWidth is the width from which the preview stands beside the hits, not below them.
const besideWidth = 170

// Title implements pane.Pane.
func (m *Model) Title() string {
	name := [...]string{Files: "Find a file", Code: "Search", Outline: "Definitions in this file"}[m.mode]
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
	m.list.Resize(len(m.hits), m.listHeight())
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
	return text
}

func (m *Model) count() string {
	if m.mode == Files && len(m.hits) >= maxFiles {
		return fmt.Sprintf("the best %d files", maxFiles)
	} else if m.mode == Files {
		return pane.Plural(len(m.hits), "file")
	}
	definitions := slices.IndexFunc(m.hits, func(h hit) bool { return h.line })
	if definitions < 0 {
		definitions = len(m.hits)
	}
	var parts []string
	add := func(n, most int, noun string) {
		if text := pane.Plural(n, noun); n >= most && m.mode == Code {
			parts = append(parts, "the first "+text)
		} else if n > 0 {
			parts = append(parts, text)
		}
	}
	add(definitions, maxDefinitions, "definition")
	add(len(m.hits)-definitions, maxLines, "line")
	if m.skipsUnsavedEdits() {
		parts = append(parts, "unsaved edits not searched")
	}
	return strings.Join(parts, ", ")
}

// skipsUnsavedEdits reports whether the editor holds text that this search does not read.
func (m *Model) skipsUnsavedEdits() bool { return m.mode == Code && len(m.editor.DirtyPaths()) > 0 }

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	width := m.listWidth()
	height := m.listHeight()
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
	list := pane.Rows(t, &m.list, width, height, t.Selected, func(i int) string { return m.draw(m.hits[i], width) })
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
	case m.skipsUnsavedEdits():
		return m.EmptyState(m.Width, height, "Nothing found", "Unsaved edits are not searched.")
	}
	return m.EmptyState(m.Width, height, "Nothing found")
}

func (m *Model) draw(h hit, width int) string {
	t, text, skipped := m.Theme, h.text, 0
	if h.line { // start near the match, and read no more of a long line than can show
		skipped = len(text) - len(strings.TrimLeft(text, " \t"))
		if len(h.ranges) > 0 && h.ranges[0][0]-skipped > width/4 {
			skipped = h.ranges[0][0] - width/8
			for skipped > 0 && !utf8.RuneStart(text[skipped]) {
				skipped--
			}
		}
		text = strings.ReplaceAll(text[skipped:min(len(text), skipped+4*width)], "\t", " ")
	}
	text = pane.Highlighted(t, text, theme.Style{}, func(at int) bool {
		return slices.ContainsFunc(h.ranges, func(r [2]int) bool { return r[0] <= at+skipped && at+skipped < r[1] })
	})
	if m.mode == Files {
		return " " + t.Tail(text, width-2)
	}
	place := fmt.Sprintf("%s:%d", visible.Line(h.Path), h.Line)
	if m.mode == Outline {
		place = fmt.Sprint(h.Line)
	}
	if !h.line {
		text = t.Fit(t.Keyword.Render(h.kind), 10) + text
	}
	return t.Spread(" "+text, " "+t.Muted.Render(t.Tail(place, width*2/5))+" ", width)
}
