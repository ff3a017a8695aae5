package theme

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Spaces returns a blank row.
func Spaces(width int) string { return strings.Repeat(" ", max(width, 0)) }

// Width returns how many cells s takes. Styles take none.
func (t *Theme) Width(s string) int {
	if width, simple := simpleWidth(s); simple {
		return width
	}
	return t.Method.StringWidth(ComposeHangul(s))
}

// simpleWidth measures a text that holds only styles, printable ASCII, box
// drawing and the file tree's arrows, as most do. Each such character takes one cell.
func simpleWidth(s string) (width int, simple bool) {
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case c >= ' ' && c <= '~':
			i++
			width++
		case strings.HasPrefix(s[i:], "\x1b["):
			i += 2
			for i < len(s) && s[i] >= '0' && s[i] <= ';' {
				i++
			}
			if i == len(s) || s[i] != 'm' {
				return 0, false
			}
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if (r < '─' || r > '╿') && r != '▸' && r != '▾' {
				return 0, false
			}
			i += size
			width++
		}
	}
	return width, true
}

// Fit makes a row of s, which may hold styles, padding it or cutting it with an ellipsis.
func (t *Theme) Fit(s string, width int) string {
	if width <= 0 {
		return ""
	}
	if w := t.Width(s); w <= width {
		return s + Spaces(width-w)
	}
	return t.Shorten(s, width)
}

// Shorten cuts s to at most width cells, ending it with an ellipsis if it was longer.
func (t *Theme) Shorten(s string, width int) string {
	switch {
	case t.Width(s) <= width:
		return s
	case width <= 0:
		return ""
	}
	return t.cut(s, 0, width-1) + "…"
}

// cut returns exactly the cells from one column up to another, and keeps all the
// styles of s. Half of a wide character becomes a space. It does not use
// ansi.Truncate, which returns too many cells for emoji sequences under WcWidth.
func (t *Theme) cut(s string, from, to int) string {
	var out strings.Builder
	s = ComposeHangul(s)
	for col := 0; s != ""; {
		var part string
		w := 0
		if s[0] == ansi.ESC {
			part, _, _, _ = ansi.DecodeSequence(s, ansi.NormalState, nil)
		} else {
			part, w = ansi.FirstGraphemeCluster(s, t.Method)
		}
		if s[0] == ansi.ESC || col >= from && col+w <= to {
			out.WriteString(part)
		} else {
			out.WriteString(Spaces(min(col+w, to) - max(col, from)))
		}
		s = s[len(part):]
		col += w
	}
	return out.String()
}

// Tail shortens s from the left to at most width cells, which suits paths.
func (t *Theme) Tail(s string, width int) string {
	w := t.Width(s)
	if w <= width {
		return s
	}
	if width <= 0 {
		return ""
	}
	return "…" + t.cut(s, w-width+1, w)
}

// Spread makes a row with left and right at its two ends. If they do not fit, left is shortened first.
func (t *Theme) Spread(left, right string, width int) string {
	if w := t.Width(right); w < width {
		return t.Fit(left, width-w) + right
	}
	return t.Fit(right, width)
}

// Fill lays a style under a row that already holds styles, as for a list's current row.
func Fill(row string, under Style) string {
	if under == (Style{}) {
		return row
	}
	open := string(under.Append(nil))
	row = strings.ReplaceAll(row, "\x1b[0", strings.TrimSuffix(open, "m"))
	return open + strings.ReplaceAll(row, Reset, open) + Reset
}

// Selection returns the style of a list's current row.
func (t *Theme) Selection(focused bool) Style {
	if focused {
		return t.Selected
	}
	return t.SelectedBlurred
}

// Block makes exactly height rows of lines.
func (t *Theme) Block(lines []string, width, height int) []string {
	rows := make([]string, max(height, 0))
	for i := range rows {
		if i < len(lines) {
			rows[i] = t.Fit(lines[i], width)
		} else {
			rows[i] = Spaces(width)
		}
	}
	return rows
}

// Wrap breaks plain text into lines of at most width cells, between words where it can.
func (t *Theme) Wrap(text string, width int) []string {
	return strings.Split(t.Method.Wrap(strings.ReplaceAll(ComposeHangul(text), "\t", "    "), max(width, 1), ""), "\n")
}

// Center makes height rows with the lines centered in them.
func (t *Theme) Center(lines []string, width, height int) []string {
	out := make([]string, max(height-len(lines), 0)/2, max(height, len(lines)))
	for _, line := range lines {
		out = append(out, Spaces((width-t.Width(line))/2)+line)
	}
	return t.Block(out, width, height)
}

// Title styles the plain name of a pane for Frame.
func (t *Theme) Title(name string, focused bool) string {
	if focused {
		return t.Accent.With(Bold).Render(name)
	}
	return t.Muted.Render(name)
}

// Beside joins blocks of equal height from left to right. Empty blocks are skipped.
func Beside(blocks ...[]string) []string {
	var rows []string
	for _, block := range blocks {
		for i, row := range block {
			if i == len(rows) {
				rows = append(rows, "")
			}
			rows[i] += row
		}
	}
	return rows
}

// Overlay draws the rows of box over rows, in place, with its top left corner
// at x, y. What falls below or to the right is cut off.
func (t *Theme) Overlay(rows, box []string, x, y int) {
	x = max(x, 0)
	for i, part := range box {
		if y+i < 0 || y+i >= len(rows) {
			continue
		}
		row := rows[y+i]
		total := t.Width(row)
		w := min(t.Width(part), total-x)
		if w <= 0 {
			continue
		}
		rows[y+i] = t.cut(row, 0, x) + t.Fit(part, w) + t.cut(row, x+w, total)
	}
}

// Plain joins rows into text without styles or trailing spaces, as golden files hold it.
func Plain(rows []string) string {
	var b strings.Builder
	for _, row := range rows {
		b.WriteString(strings.TrimRight(ansi.Strip(row), " "))
		b.WriteByte('\n')
	}
	return b.String()
}

// Counts styles the size of a change.
func (t *Theme) Counts(added, removed int) string {
	text := ""
	if added > 0 {
		text += t.Success.Render(fmt.Sprintf(" +%d", added))
	}
	if removed > 0 {
		text += t.Error.Render(fmt.Sprintf(" −%d", removed))
	}
	return text
}
