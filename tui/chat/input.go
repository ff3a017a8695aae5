package chat

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/internal/cells"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// input is the message being written. Bubbles' textarea is not used, since it
// turns the tabs of pasted code into spaces.
type input struct {
	text   string
	cursor int
}

func (in *input) set(text string) {
	in.text = text
	in.cursor = len(text)
}

func (in *input) insert(text string) { in.replace(in.cursor, text) }

// replace puts text in place of what lies between the cursor and another offset.
func (in *input) replace(other int, text string) {
	from, to := min(in.cursor, other), max(in.cursor, other)
	in.text = in.text[:from] + text + in.text[to:]
	in.cursor = from + len(text)
}

func (in *input) lineStart(at int) int { return strings.LastIndexByte(in.text[:at], '\n') + 1 }
func (in *input) lineEnd(at int) int   { return at + strings.IndexByte(in.text[at:]+"\n", '\n') }

func (in *input) left() int {
	at := min(in.lineStart(in.cursor), max(in.cursor-1, 0))
	for at < in.cursor {
		n, _ := visible.Next(in.text[at:])
		if at+n >= in.cursor {
			break
		}
		at += n
	}
	return at
}

func (in *input) right() int {
	if in.cursor == len(in.text) {
		return in.cursor
	}
	n, _ := visible.Next(in.text[in.cursor:])
	return in.cursor + n
}

func inWord(r rune) bool { return !unicode.IsSpace(r) }

func (in *input) wordLeft() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(in.text[:in.cursor], unicode.IsSpace), inWord))
}

func (in *input) wordRight() int {
	return len(in.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(in.text[in.cursor:], unicode.IsSpace), inWord))
}

// press handles a key, given the action that the key has in the editor. It reports whether the key did anything.
func (in *input) press(key tea.KeyPressMsg, action keymap.Action) bool {
	switch action {
	case keymap.CursorLeft:
		in.cursor = in.left()
	case keymap.CursorRight:
		in.cursor = in.right()
	case keymap.CursorWordLeft:
		in.cursor = in.wordLeft()
	case keymap.CursorWordRight:
		in.cursor = in.wordRight()
	case keymap.CursorHome, keymap.SelectAll: // Ctrl+A, as in a shell
		in.cursor = in.lineStart(in.cursor)
	case keymap.CursorEnd:
		in.cursor = in.lineEnd(in.cursor)
	case keymap.CursorTop:
		in.cursor = 0
	case keymap.CursorBottom:
		in.cursor = len(in.text)
	case keymap.DeleteLeft:
		in.replace(in.left(), "")
	case keymap.DeleteRight:
		in.replace(in.right(), "")
	case keymap.DeleteWordLeft, keymap.CloseTab: // Ctrl+W, as in a shell
		in.replace(in.wordLeft(), "")
	case keymap.DeleteWordRight:
		in.replace(in.wordRight(), "")
	default:
		in.insert(key.Text)
		return key.Text != ""
	}
	return true
}

// wrapped is one line of the input, cut into rows.
type wrapped struct {
	*cells.Layout
	start int
	text  cells.String
}

// line lays out the line that holds an offset. The last column is kept for the cursor.
func (in *input) line(t *theme.Theme, width, at int) wrapped {
	start := in.lineStart(at)
	return wrapped{cells.NewLayout(cells.DefaultMetrics(t), max(width-1, 1)), start, cells.String(in.text[start:in.lineEnd(at)])}
}

// vertical moves the cursor up or down a row, and reports whether there was one.
func (in *input) vertical(t *theme.Theme, width, direction int) bool {
	line := in.line(t, width, in.cursor)
	row, col := line.Locate(line.text, in.cursor-line.start)
	row += direction
	switch {
	case row >= 0 && line.HasRow(line.text, row):
	case direction < 0 && line.start > 0:
		line = in.line(t, width, line.start-1)
		row = line.LastRow(line.text)
	case direction > 0 && in.lineEnd(in.cursor) < len(in.text):
		line = in.line(t, width, in.lineEnd(in.cursor)+1)
		row = 0
	default:
		return false
	}
	in.cursor = line.start + line.Offset(line.text, row, col)
	return true
}

// view draws at most height rows around the cursor, and says where among them it is.
func (in *input) view(t *theme.Theme, width, height int) (rows []string, x, y int) {
	painter := cells.Painter{Metrics: cells.DefaultMetrics(t), Mark: t.Mark}
	at := in.lineStart(in.cursor)
	for n := 1; n < height && at > 0; n++ {
		at = in.lineStart(at - 1)
	}
	type place struct {
		line wrapped
		row  int
	}
	var all []place
	for ; at <= len(in.text) && (at <= in.cursor || len(all) < height); at = in.lineEnd(at) + 1 {
		line := in.line(t, width, at)
		if at == in.lineStart(in.cursor) {
			y, x = line.Locate(line.text, in.cursor-at)
			y += len(all)
		}
		for row := 0; line.HasRow(line.text, row); row++ {
			all = append(all, place{line, row})
		}
	}
	first := max(y-height+1, 0)
	for _, p := range all[first:min(first+height, len(all))] {
		rows = append(rows, painter.Paint(p.line.Row(p.line.text, p.row, 0, max(width, 0))))
	}
	return rows, x, y - first
}
