package editor

import (
	"cmp"
	"strconv"
	"strings"

	"kazma/core/visible"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/rope"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// bracketSight is how far away a matching bracket is still lit.
const bracketSight = 16 << 10

// View returns the rows of the pane's inside.
func (m *Model) View() []string {
	d := m.doc
	if d == nil || m.width == 0 {
		return m.welcome()
	}
	bar := m.bar().rows
	rows := m.textRows(d, m.height-len(bar))
	m.drawPopups(d, rows)
	return append(rows, bar...)
}

// Cursor returns the cell of the pane's inside for the terminal's cursor, if it is to be shown.
func (m *Model) Cursor() (x, y int, ok bool) {
	if m.doc == nil || m.doc.question != nil || m.width == 0 {
		return 0, 0, false
	}
	if bar := m.bar(); bar.typing {
		return bar.x, m.height - len(bar.rows) + bar.y, bar.y >= 0
	}
	return m.screenPos(m.doc, m.doc.cursor())
}

func (m *Model) welcome() []string {
	t := m.theme
	if m.waits > 0 {
		return t.Block(nil, m.width, m.height)
	}
	lines := []string{t.Strong.Render("No file open"), ""}
	for _, tip := range []struct {
		action keymap.Action
		text   string
	}{{keymap.FindFile, "find a file"}, {keymap.Search, "search the code"}, {keymap.Palette, "all commands"}, {keymap.Help, "help"}} {
		if key := m.keys.Key(tip.action); key != "" {
			lines = append(lines, t.Fit(t.Accent.Render(key), 9)+t.Fit(t.Muted.Render(tip.text), 15))
		}
	}
	return t.Center(lines, m.width, m.height)
}

func (m *Model) textRows(d *document, height int) []string {
	t, rows := m.theme, make([]string, 0, m.height)
	m.painter.Metrics = m.metrics(d)
	m.painter.Mark = t.Mark
	overlays := m.overlays(d)
	current := d.Text().LineOf(d.cursor())
	width := m.textWidth(d)
	var spans []cells.Span
	for p, more := m.step(d, d.top, 0); more && len(rows) < height; p, more = m.step(d, p, 1) {
		line, layout := m.layout(d, p.line)
		row := layout.Row(line, p.row, d.left, width)
		row.Offset += line.Start
		spans = d.colours.AppendSpans(spans[:0], &t.Palette, p.line, line.Start)
		row.Spans = append(m.appendMatches(spans, line, row), overlays...)
		spans = row.Spans
		if p.line == current && m.focused && d.Selection().Empty() {
			row.Base = t.CursorLine
		}
		rows = append(rows, m.gutterRow(d, p, line, p.line == current)+m.painter.Paint(row))
	}
	return append(rows, t.Block(nil, m.width, height-len(rows))...)
}

// overlays returns the spans that lie over the colours of every row.
func (m *Model) overlays(d *document) (spans []cells.Span) {
	t := m.theme
	first := d.Text().LineStart(d.top.line)
	end := d.Text().LineStart(d.top.line + m.height)
	for _, diag := range d.diagnostics {
		if diag.to >= first && diag.from <= end {
			style, _ := diag.severity.look(t)
			spans = append(spans, cells.Span{From: diag.from, To: diag.to, Style: style.With(theme.Underline)})
		}
	}
	if from, to := d.Selection().Range(); from < to {
		return append(spans, cells.Span{From: from, To: to, Style: t.Selection(m.focused)})
	}
	if a, b, ok := edit.Partner(d.Text(), d.cursor(), bracketSight, d.quoted); ok && m.focused {
		spans = append(spans, cells.Span{From: a, To: a + 1, Style: t.Bracket}, cells.Span{From: b, To: b + 1, Style: t.Bracket})
	}
	return spans
}

func (m *Model) gutterRow(d *document, p rowPos, line rope.Line, current bool) string {
	t := m.theme
	annotations, digits := m.gutter(d)
	if digits == 0 {
		return ""
	}
	note, sign, number, mark := "", " ", "", " "
	if p.row == 0 {
		number = strconv.Itoa(p.line + 1)
		if diag, ok := d.worstOn(line); ok {
			style, symbol := diag.severity.look(t)
			sign = style.Render(symbol)
		}
		if p.line < len(d.annotations) {
			note = t.Muted.Render(visible.Line(d.annotations[p.line]))
		}
	}
	if i := d.markFrom(p.line); i < len(d.marks) && d.marks[i].first <= p.line {
		mark = [...]string{added: t.Success.Render("▎"), modified: t.Accent.Render("┆"), removed: t.Error.Render("▁")}[d.marks[i].kind]
	}
	style := t.Muted
	if current {
		style = t.Strong
	}
	return t.Fit(note, annotations) + sign + theme.Spaces(digits-len(number)) + style.Render(number) + " " + mark
}

// bar is the rows below the text, and the cursor's place in them if it is typing there.
type bar struct {
	rows   []string
	typing bool
	x, y   int
}

func (m *Model) bar() (b bar) {
	t, d := m.theme, m.doc
	say := func(style theme.Style, text string) {
		for _, line := range t.Wrap(visible.Line(text), m.width-2) {
			b.rows = append(b.rows, " "+style.Render(line))
		}
	}
	switch {
	case d == nil:
	case d.question != nil:
		say(t.Warning, d.question.text)
		hints := make([]keymap.Hint, 0, 4)
		for _, c := range d.question.choices {
			hints = append(hints, keymap.Hint{Key: string(c.key), Text: c.label})
		}
		if d.question.choices[0].key != 'k' {
			hints = append(hints, keymap.Hint{Key: "Esc", Text: "cancel"})
		}
		b.rows = append(b.rows, m.hintRows(hints)...)
	case m.goTo != nil:
		row, x := m.goTo.View(t, m.width)
		b = bar{rows: []string{row}, typing: true, x: x}
	case m.find.open:
		b = m.findBar()
	case d.conflict:
		say(t.Warning, "Changed on disk, on lines that you edited too. "+m.keyOr(keymap.Save, "Save")+" to choose a version.")
	case d.scratch != "":
		b.rows = m.hintRows([]keymap.Hint{
			{Key: m.keyOr(keymap.Save, "Save"), Text: "to " + visible.Line(cmp.Or(d.purpose, "finish"))},
			{Key: m.keyOr(keymap.CloseTab, "Close"), Text: "to cancel"},
		})
	}
	for i, row := range b.rows {
		b.rows[i] = theme.Fill(t.Fit(row, m.width), t.Popup)
	}
	cut := max(len(b.rows)-m.height, 0)
	b.rows, b.y = b.rows[cut:], b.y-cut
	return b
}

// keyOr names an action's key, or the action if it has none.
func (m *Model) keyOr(action keymap.Action, name string) string {
	return cmp.Or(m.keys.Key(action), name)
}

// hintRows lays out keys and what they do on as many rows as they need.
func (m *Model) hintRows(hints []keymap.Hint) []string {
	t, rows := m.theme, []string{""}
	for _, h := range hints {
		entry := " " + t.Accent.With(theme.Bold).Render(h.Key) + " " + h.Text + "  "
		if last := &rows[len(rows)-1]; *last == "" || t.Width(*last+entry) <= m.width {
			*last += entry
		} else {
			rows = append(rows, entry)
		}
	}
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	return rows
}
