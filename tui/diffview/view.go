package diffview

import (
	"fmt"
	"strconv"
	"strings"

	"kazma/core/patch"
	"kazma/tui/internal/cells"
	"kazma/tui/theme"
)

// digits returns the width of line numbers, or 0 if there are none.
func (m *Model) digits() int {
	if c := m.content; c.numbered && m.width >= 20 {
		return max(len(strconv.Itoa(max(c.old.text.Lines(), c.new.text.Lines()))), 3)
	}
	return 0
}

// textWidth returns the width left for an entry's text after the hunk marker, the line number and the sign.
func (m *Model) textWidth(e entry) int {
	switch {
	case e.header || !m.content.numbered:
		return m.width - 1
	case m.paired:
		return (m.width-2)/2 - m.digits() - 3
	}
	return m.width - 1 - m.digits() - 3
}

// View returns the rows of the view.
func (m *Model) View() []string {
	t := m.theme
	rows := make([]string, 0, m.height)
	m.painter.Metrics = cells.DefaultMetrics(t)
	m.painter.Mark = t.Mark
	for n := m.top.line; n < m.lines && len(rows) < m.height && m.width > 4; n++ {
		firstRow := 0
		if n == m.top.line {
			firstRow = m.top.row
		}
		e := m.entry(n)
		edge := " "
		if e.hunk >= 0 && e.hunk == m.current {
			edge = t.Accent.Render("▌")
		}
		last := m.lastRowOf(n, firstRow+m.height)
		for row := firstRow; row <= last && len(rows) < m.height; row++ {
			switch {
			case e.heading:
				rows = append(rows, edge+m.heading(e.hunk))
			case m.paired && !e.header:
				rows = append(rows, edge+m.half(n, e, 0, row)+t.Border.Render("│")+m.half(n, e, 1, row)+theme.Spaces(m.width%2))
			case e.halves[0].kind == patch.Removed:
				rows = append(rows, edge+m.half(n, e, 0, row))
			default:
				rows = append(rows, edge+m.half(n, e, 1, row))
			}
		}
	}
	return append(rows, t.Block(nil, m.width, m.height-len(rows))...)
}

func (m *Model) dropped(hunk int) bool { return hunk >= 0 && hunk < len(m.chosen) && !m.chosen[hunk] }

func (m *Model) heading(hunk int) string {
	t, label, style := m.theme, "hunk", m.theme.Muted
	if first := m.content.firstHunk; first > 0 {
		label += " " + strconv.Itoa(first+hunk)
	}
	if m.dropped(hunk) {
		label = "[ ] " + label + ", left out"
	} else if hunk < len(m.chosen) {
		label = "[x] " + label
	}
	if hunk == m.current {
		style = t.Accent.With(theme.Bold)
	}
	added, removed := m.content.hunks[hunk].Counts()
	row := t.Border.Render("── ") + style.Render(label) + t.Success.Render(fmt.Sprintf("  +%d", added)) + t.Error.Render(fmt.Sprintf(" −%d ", removed))
	return t.Fit(row+t.Border.Render(strings.Repeat("─", max(m.width-1-t.Width(row), 0))), m.width-1)
}

// half draws one row of one side of an entry, with its gutter.
func (m *Model) half(n int, e entry, s, rowNumber int) string {
	t := m.theme
	c := m.content
	h := e.halves[s]
	width := m.textWidth(e)
	src, layout := m.layout(n, e, s)
	if !e.header && (!h.present || !layout.HasRow(src, rowNumber)) {
		return theme.Spaces(m.digits() + 3 + width)
	}
	row := layout.Row(src, rowNumber, 0, width)
	if e.header {
		row.Base = t.Warning
	}
	if e.header || !c.numbered {
		return m.painter.Paint(row)
	}
	version := c.new
	line := e.halves[1].line
	sign := t.Success
	word := t.AddedWord
	switch h.kind {
	case patch.Added:
		row.Base = t.Added
	case patch.Removed:
		version = c.old
		line = h.line
		row.Base = t.Removed
		sign = t.Error
		word = t.RemovedWord
	}
	if h.kind != patch.Context && m.dropped(e.hunk) {
		row.Base = t.Muted
		sign = t.Muted
		word = theme.Style{Attr: theme.Underline}
	}
	if row.Base.Fg == 0 { // if the base style has a text colour, that colour marks the change and must stay visible
		row.Spans = version.colours.AppendSpans(nil, &t.Palette, line, 0)
	}
	if h.kind != patch.Context {
		markChanges(&row, h, len(src), word)
	}
	for _, mark := range c.marks {
		if mark.Line == h.line+1 {
			row.Base = t.CursorLine
			row.Spans = append(row.Spans, cells.Span{From: mark.From, To: mark.To, Style: t.Match})
		}
	}
	number := ""
	if rowNumber == 0 && m.digits() > 0 {
		number = strconv.Itoa(h.line + 1)
	}
	background := theme.Style{Bg: row.Base.Bg}
	return t.Muted.Over(background).Render(theme.Spaces(m.digits()-len(number))+number+" ") +
		sign.Over(background).Render(string(rune(h.kind))+" ") + m.painter.Paint(row)
}

// markChanges marks the words that differ. It also makes trailing blanks
// visible, and any blanks that are the only difference.
func markChanges(row *cells.Row, h half, shown int, word theme.Style) {
	content, _ := splitEnding(h.text)
	other, _ := splitEnding(h.counterpart)
	row.Spans = append(row.Spans, cells.Span{From: len(content), To: shown, Style: word})
	row.Blanks = []cells.Span{{From: len(strings.TrimRight(content, " \t")), To: len(content)}}
	if h.counterpart == "" {
		return
	}
	for _, span := range changedWords(content, other) {
		span.Style = word
		row.Spans = append(row.Spans, span)
		if strings.Trim(content[span.From:span.To], " \t") == "" {
			row.Blanks = append(row.Blanks, span)
		}
	}
}
