// Package textarea is a field of several lines, for a chat message or a comment.
package textarea

import (
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/internal/cells"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Area is text being written. Bubbles' textarea is not used, since it
// turns the tabs of pasted code into spaces.
type Area struct {
	Text string
	// Cursor is an offset into Text.
	Cursor int
}

// Set replaces the text, and puts the cursor at its end.
func (a *Area) Set(text string) {
	a.Text = text
	a.Cursor = len(text)
}

// Insert adds text at the cursor.
func (a *Area) Insert(text string) { a.Replace(a.Cursor, text) }

// Replace puts text in place of what lies between the cursor and another offset.
func (a *Area) Replace(other int, text string) {
	from, to := min(a.Cursor, other), max(a.Cursor, other)
	a.Text = a.Text[:from] + text + a.Text[to:]
	a.Cursor = from + len(text)
}

func (a *Area) lineStart(at int) int { return strings.LastIndexByte(a.Text[:at], '\n') + 1 }
func (a *Area) lineEnd(at int) int   { return at + strings.IndexByte(a.Text[at:]+"\n", '\n') }

func (a *Area) left() int {
	at := min(a.lineStart(a.Cursor), max(a.Cursor-1, 0))
	for at < a.Cursor {
		n, _ := visible.Next(a.Text[at:])
		if at+n >= a.Cursor {
			break
		}
		at += n
	}
	return at
}

func (a *Area) right() int {
	if a.Cursor == len(a.Text) {
		return a.Cursor
	}
	n, _ := visible.Next(a.Text[a.Cursor:])
	return a.Cursor + n
}

func inWord(r rune) bool { return !unicode.IsSpace(r) }

func (a *Area) wordLeft() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(a.Text[:a.Cursor], unicode.IsSpace), inWord))
}

func (a *Area) wordRight() int {
	return len(a.Text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(a.Text[a.Cursor:], unicode.IsSpace), inWord))
}

// Press handles a key, given the action that the key has in the editor. It reports whether the key did anything.
func (a *Area) Press(key tea.KeyPressMsg, action keymap.Action) bool {
	switch action {
	case keymap.CursorLeft:
		a.Cursor = a.left()
	case keymap.CursorRight:
		a.Cursor = a.right()
	case keymap.CursorWordLeft:
		a.Cursor = a.wordLeft()
	case keymap.CursorWordRight:
		a.Cursor = a.wordRight()
	case keymap.CursorHome, keymap.SelectAll: // Ctrl+A, as in a shell
		a.Cursor = a.lineStart(a.Cursor)
	case keymap.CursorEnd:
		a.Cursor = a.lineEnd(a.Cursor)
	case keymap.CursorTop:
		a.Cursor = 0
	case keymap.CursorBottom:
		a.Cursor = len(a.Text)
	case keymap.DeleteLeft:
		a.Replace(a.left(), "")
	case keymap.DeleteRight:
		a.Replace(a.right(), "")
	case keymap.DeleteWordLeft, keymap.CloseTab: // Ctrl+W, as in a shell
		a.Replace(a.wordLeft(), "")
	case keymap.DeleteWordRight:
		a.Replace(a.wordRight(), "")
	default:
		a.Insert(key.Text)
		return key.Text != ""
	}
	return true
}

// wrapped is one line of the text, cut into rows.
type wrapped struct {
	*cells.Layout
	start int
	text  cells.String
}

// line lays out the line that holds an offset. The last column is kept for the cursor.
func (a *Area) line(t *theme.Theme, width, at int) wrapped {
	start := a.lineStart(at)
	return wrapped{cells.NewLayout(cells.DefaultMetrics(t), max(width-1, 1)), start, cells.String(a.Text[start:a.lineEnd(at)])}
}

// Vertical moves the cursor up or down a row, and reports whether there was one.
func (a *Area) Vertical(t *theme.Theme, width, direction int) bool {
	line := a.line(t, width, a.Cursor)
	row, col := line.Locate(line.text, a.Cursor-line.start)
	row += direction
	switch {
	case row >= 0 && line.HasRow(line.text, row):
	case direction < 0 && line.start > 0:
		line = a.line(t, width, line.start-1)
		row = line.LastRow(line.text)
	case direction > 0 && a.lineEnd(a.Cursor) < len(a.Text):
		line = a.line(t, width, a.lineEnd(a.Cursor)+1)
		row = 0
	default:
		return false
	}
	a.Cursor = line.start + line.Offset(line.text, row, col)
	return true
}

// View draws at most height rows around the cursor, and says where among them it is.
func (a *Area) View(t *theme.Theme, width, height int) (rows []string, x, y int) {
	painter := cells.Painter{Metrics: cells.DefaultMetrics(t), Mark: t.Mark}
	at := a.lineStart(a.Cursor)
	for n := 1; n < height && at > 0; n++ {
		at = a.lineStart(at - 1)
	}
	type place struct {
		line wrapped
		row  int
	}
	var all []place
	for ; at <= len(a.Text) && (at <= a.Cursor || len(all) < height); at = a.lineEnd(at) + 1 {
		line := a.line(t, width, at)
		if at == a.lineStart(a.Cursor) {
			y, x = line.Locate(line.text, a.Cursor-at)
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
