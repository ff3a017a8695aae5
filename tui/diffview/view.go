package diffview

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/difflayout"
	"kazma/core/visible"
	"kazma/tui/internal/cells"
	"kazma/tui/theme"
)

// View returns the rows of the view.
func (m *Model) View() []string {
	t := m.theme
	m.painter.Metrics = cells.DefaultMetrics(t)
	m.painter.Mark = t.Mark
	cursor := m.Cursor()
	rows := make([]string, 0, m.height)
	for y, p := range m.rowsInView() {
		if y == 0 && m.pinsHeading() {
			p = position{section: p.section}
		}
		rows = append(rows, m.drawEdge(p, cursor)+m.drawRow(p, cursor))
	}
	return append(rows, t.Block(nil, m.width, m.height-len(rows))...)
}

// pinsHeading reports whether the first row shows the heading of a file whose start has scrolled out of view.
func (m *Model) pinsHeading() bool {
	return m.top.section > 0 && m.top.item > 0 && m.margin() > 0
}

func (m *Model) isCursor(p position) bool {
	return m.content.hasChanges() && p.start() == m.cursor.start()
}

// drawEdge draws the first column, which marks the cursor, the selection and the cursor's hunk.
func (m *Model) drawEdge(p position, cursor Cursor) string {
	t := m.theme
	row, _ := m.rowAt(p)
	switch {
	case m.content.hasChanges() && p == m.cursor:
		return t.Accent.With(theme.Bold).Render("▸")
	case m.isSelected(p):
		return t.Accent.Render("█")
	case p.section == m.cursor.section && cursor.InHunk && row.Hunk == cursor.Hunk:
		return t.Accent.Render("▏")
	}
	return " "
}

// drawRow draws all of a row but its first column.
func (m *Model) drawRow(p position, cursor Cursor) string {
	t := m.theme
	s, it := m.itemAt(p)
	row, _ := m.rowAt(p)
	switch {
	case it.kind == fileHeading:
		return m.drawFileHeading(s, m.isCursor(p))
	case it.kind == inset:
		rows, indent := m.drawInset(s, it)
		return theme.Spaces(indent-1) + rows[p.row]
	case row.Kind == difflayout.Heading || row.Kind == difflayout.Fold:
		return m.drawRule(s, row, s.file == cursor.File && row.Hunk == cursor.Hunk)
	case it.kind == diffRow && m.sideBySide(s):
		return m.drawHalf(p, difflayout.Old) + t.Border.Render("│") + m.drawHalf(p, difflayout.New) + theme.Spaces(m.width%2)
	}
	l, _ := m.lineOf(s, it, mainSide(row))
	return m.drawLine(p, mainSide(row), l)
}

func (m *Model) drawHalf(p position, side difflayout.Side) string {
	s, it := m.itemAt(p)
	if l, present := m.lineOf(s, it, side); present {
		return m.drawLine(p, side, l)
	}
	return theme.Spaces((m.width - 2) / 2)
}

func (m *Model) drawFileHeading(s *section, current bool) string {
	t, width := m.theme, m.width-1
	arrow := "▼ "
	if s.collapsed() {
		arrow = "▶ "
	}
	right := m.headingFigures(s)
	if s.Status != nil {
		right = s.Status() + right
	}
	labels := ""
	if len(s.Labels) > 0 {
		labels = visible.Line(" · " + strings.Join(s.Labels, " · "))
	}
	room := width - t.Width(right) - 3
	name := t.Tail(visible.Line(s.Path), max(room-t.Width(labels), room/2))
	left := t.Muted.Render(arrow) + t.Strong.Render(name) + t.Warning.Render(labels) + " "
	background := t.Popup
	if background.Bg == 0 { // there is no colour to set the heading off
		left += strings.Repeat("━", max(width-t.Width(left)-t.Width(right), 0))
	} else if current {
		background = t.Selected
	}
	return theme.Fill(t.Spread(left, right, width), background)
}

// headingFigures returns the size of a file's change, and the file's place among the others.
func (m *Model) headingFigures(s *section) string {
	figures := m.theme.Counts(s.added, s.removed) + " "
	if files := len(m.content.sections) - 1; files > 1 {
		figures += m.theme.Muted.Render(fmt.Sprintf(" %d/%d ", s.file+1, files))
	}
	return figures
}

// drawRule draws a hunk's heading or a fold.
func (m *Model) drawRule(s *section, row difflayout.Row, current bool) string {
	t := m.theme
	var parts []string
	if row.Kind == difflayout.Heading {
		parts = append(parts, m.hunkLabel(s, row.Hunk, current))
	}
	if row.Folded > 0 {
		parts = append(parts, t.Muted.Render("⋯ "+english.Plural(row.Folded, "line", "")))
	}
	if row.Kind == difflayout.Heading && row.Folded > 0 {
		if definition := s.enclosingDefinition(row.Hunk); definition != "" {
			parts = append(parts, t.Muted.With(theme.Italic).Render(visible.Line(definition)))
		}
	}
	text := t.Border.Render("── ") + strings.Join(parts, t.Border.Render(" ── ")) + " "
	return t.Fit(text+t.Border.Render(strings.Repeat("─", max(m.width-1-t.Width(text), 0))), m.width-1)
}

func (m *Model) hunkLabel(s *section, hunk int, current bool) string {
	t := m.theme
	label, style := "hunk", t.Muted
	if s.FirstHunk > 0 {
		label += " " + strconv.Itoa(s.FirstHunk+hunk)
	}
	if s.dropped(hunk) {
		label = "[ ] " + label + ", left out"
	} else if hunk < len(s.Chosen) {
		label = "[x] " + label
	}
	if current {
		style = t.Accent.With(theme.Bold)
	}
	added, removed := s.Hunks[hunk].Counts()
	return style.Render(label) + t.Counts(added, removed)
}

func (s *section) enclosingDefinition(hunk int) string {
	definition, known := s.enclosing[hunk]
	if !known {
		old := s.versions[difflayout.Old]
		definition = difflayout.Enclosing(old.data[:old.text.LineStart(s.Hunks[hunk].OldStart-1)], s.Hunks[hunk])
		if s.enclosing == nil {
			s.enclosing = map[int]string{}
		}
		s.enclosing[hunk] = definition
	}
	return definition
}
