package diffview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kazma/core/difflayout"
	"kazma/tui/internal/cells"
	"kazma/tui/theme"
)

// line is one side of an item that is a line of text.
type line struct {
	// text has no line ending. Remark is drawn after it, and is not part of the file.
	text, remark string
	// counterpart is the line that this one replaces, is replaced by, or was moved from or to. It is "" if there is none.
	counterpart string
	ending      string // the part of remark that tells of a changed line ending
	number      int    // 0 for text that has no line numbers
	changed     bool
	// moved is set if the line only moved, and editedOnTheWay if it changed as well.
	moved, editedOnTheWay bool
}

func splitEnding(text string) (content, ending string) {
	content, ended := strings.CutSuffix(text, "\n")
	if ended {
		content = strings.TrimSuffix(content, "\r")
	}
	return content, text[len(content):]
}

// lineOf returns one side of an item, if that side has a line of text.
func (m *Model) lineOf(s *section, it item, side difflayout.Side) (l line, present bool) {
	switch {
	case it.kind == headerLine && side == difflayout.New:
		return line{text: s.header[it.index]}, true
	case it.kind == pageLine && side == difflayout.New:
		l.text, _ = splitEnding(s.versions[side].line(int(it.index) + 1))
		if s.Path != "" {
			l.number = int(it.index) + 1
		}
		return l, true
	case it.kind != diffRow:
		return l, false
	}
	row := s.rows[it.index]
	if !row.Has[side] || side != mainSide(row) && !m.sideBySide(s) {
		return l, false
	}
	var ending, otherEnding string
	l = line{number: row.Number[side], changed: row.Kind == difflayout.Changed}
	l.text, ending = splitEnding(s.text(row, side))
	if !l.changed {
		return l, true
	}
	other := s.text(row, 1-side)
	if moved, found := m.content.moves.At(s.file, side, l.number); found {
		other = moved.Other
		l.moved = !moved.Edited
		l.editedOnTheWay = moved.Edited
		if moved.Line[side] == l.number {
			l.remark = m.describeMove(moved.Move, side)
		}
	}
	l.counterpart, otherEnding = splitEnding(other)
	if m.hideWhitespace && l.counterpart != "" {
		l.counterpart = strings.TrimSuffix(l.text, strings.TrimLeft(l.text, " \t")) + strings.TrimLeft(l.counterpart, " \t")
	}
	l.ending = describeEnding(ending, otherEnding)
	l.remark = l.ending + l.remark
	return l, true
}

// describeEnding returns the remark for a changed line whose line ending changed or is missing.
func describeEnding(ending, other string) string {
	switch {
	case ending == "":
		return " [no newline at end]"
	case ending == "\r\n" && other == "\n":
		return " [CRLF]"
	case ending == "\n" && other == "\r\n":
		return " [LF]"
	}
	return ""
}

// describeMove returns the remark for the first line of a moved block.
func (m *Model) describeMove(move *difflayout.Move, side difflayout.Side) string {
	where := "line "
	if move.File[difflayout.Old] != move.File[difflayout.New] {
		where = m.content.sections[move.File[1-side]+1].Path + ":"
	}
	text := [2]string{"  » moved to ", "  « moved from "}[side] + where + strconv.Itoa(move.Line[1-side])
	if move.Edited > 0 {
		text += ", " + english.Plural(move.Edited, "line", "") + " changed"
	}
	return text
}

type layoutKey struct {
	position
	side difflayout.Side
}

// layout returns the text of a line with its remark, and how that wraps.
func (m *Model) layout(p position, side difflayout.Side, l line) (cells.String, *cells.Layout) {
	metrics := cells.DefaultMetrics(m.theme)
	width := max(m.textWidth(m.content.sections[p.section], l), 1)
	key := layoutKey{p.start(), side}
	layout := m.layouts[key]
	if layout == nil || !layout.Matches(metrics, width) {
		if len(m.layouts) > 8*m.height {
			clear(m.layouts)
		}
		layout = cells.NewLayout(metrics, width)
		m.layouts[key] = layout
	}
	return cells.String(l.text + l.remark), layout
}

// lastRowOf returns the number of an item's last row, or limit if that comes first.
func (m *Model) lastRowOf(p position, limit int) (last int) {
	if limit == 0 || m.width == 0 {
		return 0
	}
	s, it := m.itemAt(p)
	if it.kind == inset {
		rows, _ := m.drawInset(s, it)
		return min(len(rows)-1, limit)
	}
	for _, side := range []difflayout.Side{difflayout.Old, difflayout.New} {
		l, present := m.lineOf(s, it, side)
		if !present {
			continue
		}
		src, layout := m.layout(p, side, l)
		if layout.HasRow(src, limit) {
			return limit
		}
		last = max(last, layout.LastRow(src))
	}
	return last
}

// digits returns the width of line numbers, or 0 if there is no room for them.
func (m *Model) digits() int {
	if m.width < 20 {
		return 0
	}
	return m.content.digits
}

// gutterWidth is the width of a line's number and sign.
func (m *Model) gutterWidth() int { return m.digits() + 3 }

// insetIndent returns the column at which an inset starts. Side by side, it is below the half that it is about.
func (m *Model) insetIndent(s *section, in Inset) int {
	if m.sideBySide(s) && in.Side == difflayout.New && in.Lines.Last > 0 {
		return m.width/2 + m.digits() + 2
	}
	return m.digits() + 2
}

// drawInset returns the rows of an inset, and the column at which they start.
func (m *Model) drawInset(s *section, it item) (rows []string, indent int) {
	in := s.Insets[it.index]
	indent = m.insetIndent(s, in)
	return in.Draw(m.width - indent), indent
}

// textWidth returns the width that is left for a line's text.
func (m *Model) textWidth(s *section, l line) int {
	switch {
	case l.number == 0:
		return m.width - 1
	case m.sideBySide(s):
		return (m.width-2)/2 - m.gutterWidth()
	}
	return m.width - 1 - m.gutterWidth()
}

// drawLine draws one row of one side of an item, with its gutter.
func (m *Model) drawLine(p position, side difflayout.Side, l line) string {
	t := m.theme
	s, it := m.itemAt(p)
	src, layout := m.layout(p, side, l)
	width := m.textWidth(s, l)
	if !layout.HasRow(src, p.row) {
		return theme.Spaces(m.gutterWidth() + width)
	}
	row := layout.Row(src, p.row, 0, width)
	if l.number == 0 {
		switch it.kind {
		case headerLine:
			row.Base = t.Warning
		case pageLine:
			start := s.versions[side].text.LineStart(int(it.index))
			row.Spans = cells.ProgramSpans(t, m.content.pageColours, start, start+len(l.text))
		}
		m.markMatches(&row, l.text)
		return m.painter.Paint(row)
	}
	diffRow, _ := m.rowAt(p)
	look := m.lookOf(s, diffRow, side, l)
	row.Base = look.base
	colourSide, colourLine := side, l.number
	if diffRow.Kind == difflayout.Unchanged && it.kind != pageLine {
		colourSide, colourLine = difflayout.New, diffRow.Number[difflayout.New]
	}
	// If the base style has a text colour, or dims the text, that marks the change and must stay visible.
	if colours := s.versions[colourSide].colours; colours != nil && row.Base.Fg == 0 && !l.moved {
		row.Spans = colours.AppendSpans(nil, &t.Palette, colourLine-1, 0)
	}
	if l.changed {
		markChanges(&row, l, look.word, t.Accent.With(theme.Italic))
	}
	for _, mark := range m.content.marks {
		if mark.Line == l.number {
			row.Base = t.CursorLine
			row.Spans = append(row.Spans, cells.Span{From: mark.From, To: mark.To, Style: t.Match})
		}
	}
	m.markMatches(&row, l.text)
	return m.drawGutter(p, side, l, look, theme.Style{Bg: row.Base.Bg}) + m.painter.Paint(row)
}

// look is the styles of a line: its text, its sign, and the words that changed in it.
type look struct {
	base, signStyle, word theme.Style
	sign                  string
}

func (m *Model) lookOf(s *section, row difflayout.Row, side difflayout.Side, l line) look {
	t := m.theme
	var k look
	switch {
	case row.Kind == difflayout.Respaced:
		return look{signStyle: t.Muted, sign: "~"}
	case !l.changed:
		return look{sign: " "}
	case side == difflayout.Old:
		k = look{t.Removed, t.Error, t.RemovedWord, "-"}
	default:
		k = look{t.Added, t.Success, t.AddedWord, "+"}
	}
	switch _, cancelled := slices.BinarySearch(s.Cancelled[row.Hunk+1], row.Index[side]); {
	case cancelled:
		return look{t.Muted, t.Warning, theme.Style{Attr: theme.Underline}, "×"}
	case s.dropped(row.Hunk):
		return look{t.Muted, t.Muted, theme.Style{Attr: theme.Underline}, k.sign}
	case l.moved:
		k.base = t.Muted
	case l.editedOnTheWay:
		k.word = k.word.With(theme.Bold | theme.Underline)
	}
	return k
}

func (s *section) dropped(hunk int) bool { return hunk >= 0 && hunk < len(s.Chosen) && !s.Chosen[hunk] }

func (m *Model) drawGutter(p position, side difflayout.Side, l line, k look, background theme.Style) string {
	t := m.theme
	s := m.content.sections[p.section]
	number := ""
	if p.row == 0 && m.digits() > 0 {
		number = strconv.Itoa(l.number)
	}
	numberStyle := t.Muted.Over(background)
	row, _ := m.rowAt(p)
	if (m.isSelected(p) || m.isCursor(p)) && (m.anchor != nil || m.sideOf(row) == side) {
		numberStyle = t.Selected.With(theme.Bold)
	}
	bar := numberStyle.Render(" ")
	for _, in := range s.Insets {
		at := row.Number[in.Side]
		if row.Has[in.Side] && at >= in.Lines.First && at <= in.Lines.Last && (in.Side == side || !m.sideBySide(s)) {
			bar = t.Warning.Over(background).Render("┃")
		}
	}
	return numberStyle.Render(theme.Spaces(m.digits()-len(number))+number) + bar + k.signStyle.Over(background).Render(k.sign+" ")
}

// markChanges marks the words that differ. It also makes trailing blanks
// visible, and any blanks that are the only difference.
func markChanges(row *cells.Row, l line, word, remark theme.Style) {
	endingEnd := len(l.text) + len(l.ending)
	row.Spans = append(row.Spans,
		cells.Span{From: len(l.text), To: endingEnd, Style: word},
		cells.Span{From: endingEnd, To: len(l.text) + len(l.remark), Style: remark})
	row.Blanks = []cells.Span{{From: len(strings.TrimRight(l.text, " \t")), To: len(l.text)}}
	if l.counterpart == "" || l.counterpart == l.text {
		return
	}
	for _, changed := range difflayout.ChangedWords(l.text, l.counterpart) {
		span := cells.Span{From: changed.From, To: changed.To, Style: word}
		row.Spans = append(row.Spans, span)
		if strings.Trim(l.text[span.From:span.To], " \t") == "" {
			row.Blanks = append(row.Blanks, span)
		}
	}
}
