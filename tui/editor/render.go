package editor

import (
	"strconv"

	"kazma/core/visible"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// bracketRange is how many bytes are searched for a matching bracket to highlight.
const bracketRange = 16 << 10

// View returns the rows of the pane's inside.
func (m *Model) View() []string {
	v := m.view
	if v == nil || m.Width == 0 {
		return m.emptyState()
	}
	bar := m.bar().rows
	rows := m.textRows(v, m.Height-len(bar))
	m.drawPopups(v, rows)
	return m.withOtherSide(append(rows, bar...))
}

// Cursor returns the cell of the pane's inside for the terminal's cursor, if it is to be shown.
func (m *Model) Cursor() (x, y int, ok bool) {
	if m.view == nil || m.view.question != nil || m.Width == 0 {
		return 0, 0, false
	}
	left, top := m.origin(m.split.onSecond)
	if bar := m.bar(); bar.typing {
		return left + bar.x, top + m.Height - len(bar.rows) + bar.y, bar.y >= 0
	}
	x, y, ok = m.screenPos(m.view, m.view.cursor())
	return left + x, top + y, ok
}

// hasKeys reports whether typing goes to a view.
func (m *Model) hasKeys(v *View) bool { return m.Focused && v == m.view }

func (m *Model) emptyState() []string {
	t := m.Theme
	if m.opening > 0 {
		return t.Block(nil, m.Width, m.Height)
	}
	lines := []string{t.Strong.Render("No file open"), ""}
	for _, tip := range []struct {
		action keymap.Action
		text   string
	}{{keymap.FindFile, "find a file"}, {keymap.Search, "search the code"}, {keymap.Palette, "all commands"}, {keymap.Help, "help"}} {
		if key := m.Keys.Key(tip.action); key != "" {
			lines = append(lines, t.Fit(t.Accent.Render(key), 9)+t.Fit(t.Muted.Render(tip.text), 15))
		}
	}
	return t.Center(lines, m.Width, m.Height)
}

func (m *Model) textRows(v *View, height int) []string {
	t := m.Theme
	rows := make([]string, 0, m.Height)
	m.painter.Metrics = m.metrics(v)
	m.painter.Mark = t.Mark
	overlays := m.overlays(v)
	current := v.Text().LineOf(v.cursor())
	width := m.textWidth(v)
	var spans []cells.Span
	for p, more := m.step(v, v.top, 0); more && len(rows) < height; p, more = m.step(v, p, 1) {
		line, layout := m.layout(v, p.line)
		row := layout.Row(line, p.row, v.left, width)
		row.Offset += line.Start
		spans = v.doc.syntax.colours.AppendSpans(spans[:0], &t.Palette, p.line, line.Start)
		side, inConflict := m.conflictRowAt(v, p.line)
		if side.isMarker {
			spans = append(spans[:0], cells.Span{From: line.Start, To: line.End, Style: side.colour.With(theme.Bold)})
		}
		row.Spans = append(m.appendMatches(spans, line, row), overlays...)
		spans = row.Spans
		if inConflict {
			row.Base = side.background
		} else if p.line == current && m.hasKeys(v) && v.Selection().Empty() {
			row.Base = t.CursorLine
		}
		drawn := m.gutterRow(v, p, line, p.line == current) + m.painter.Paint(row)
		rows = append(rows, m.withFoldLabel(v, p, m.withConflictLabel(v, p, side, drawn)))
	}
	return append(rows, t.Block(nil, m.Width, height-len(rows))...)
}

// overlays returns the spans that are drawn over the syntax colours:
// diagnostics, and the selection or matching brackets.
func (m *Model) overlays(v *View) (spans []cells.Span) {
	t := m.Theme
	firstLine, endLine := m.linesInView(v)
	first := v.Text().LineStart(firstLine)
	end := v.Text().LineStart(endLine)
	for _, diag := range v.doc.shownDiagnostics() {
		if diag.to >= first && diag.from <= end {
			style, _ := diag.styleAndSign(t)
			spans = append(spans, cells.Span{From: diag.from, To: diag.to, Style: style.With(theme.Underline)})
		}
	}
	spans = m.appendExtraCursors(spans, v, first, end)
	if from, to := v.Selection().Range(); from < to {
		return append(spans, cells.Span{From: from, To: to, Style: t.Selection(m.hasKeys(v))})
	}
	if a, b, ok := edit.MatchingBracket(v.Text(), v.cursor(), bracketRange, v.doc.quoted); ok && m.hasKeys(v) {
		spans = append(spans, cells.Span{From: a, To: a + 1, Style: t.Bracket}, cells.Span{From: b, To: b + 1, Style: t.Bracket})
	}
	return spans
}

func (m *Model) gutterRow(v *View, p rowPos, line rope.Line, current bool) string {
	t := m.Theme
	annotations, digits := m.gutter(v)
	if digits == 0 {
		return ""
	}
	note, sign, number, mark := "", " ", "", " "
	if p.row == 0 {
		number = strconv.Itoa(p.line + 1)
		if i, folded := v.folds.at(p.line); folded {
			sign = t.Accent.Render("▸")
			line.End = v.Text().Line(v.folds[i].Last).End // a problem in the hidden lines shows on the header
		}
		if diag, ok := v.doc.shownDiagnostics().worstOn(line); ok {
			style, symbol := diag.styleAndSign(t)
			sign = style.Render(symbol)
		}
		if annotations > 0 {
			note = t.Muted.Render(t.Shorten(visible.Line(v.annotationBeside(p.line)), annotations))
		}
	}
	if kind, ok := v.doc.git.markAt(p.line); ok {
		mark = [...]string{added: t.Success.Render("▎"), modified: t.Accent.Render("┆"), removed: t.Error.Render("▁")}[kind]
	}
	if side, ok := m.conflictRowAt(v, p.line); ok {
		mark = side.colour.Render("▌")
	}
	style := t.Muted
	if current {
		style = t.Strong
	}
	return t.Fit(note, annotations) + sign + theme.Spaces(digits-len(number)) + style.Render(number) + " " + mark
}
