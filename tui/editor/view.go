package editor

import (
	"slices"
	"unicode/utf8"

	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
)

// View shows a Document in one tab. It has its own cursor, selection and scroll
// position, which move with the text when another view edits the document.
type View struct {
	// Cursor is the selection, with the commands that edit the document there.
	*edit.Cursor
	viewport
	doc *Document
	// question is what the tab is asking the user, or nil.
	question *question
	columns  columnCache
	// matchedWord is the primary selection, if that was made by selecting the word at the cursor or a
	// match of it. The next match must then be a whole word too.
	matchedWord edit.Selection
}

// noGoal is the value of viewport.goal when the last move was not vertical.
const noGoal = -1

// viewport is the part of a document that a view shows, and how its lines are laid out.
type viewport struct {
	top  rowPos
	left int
	wrap bool
	// goal is the column that consecutive vertical moves try to keep.
	goal int
	// goals has that column for each of several cursors, in the order of the text.
	goals []int
	folds folds
	// centerNext is set when a jump has to be centered, but the pane has no size yet.
	centerNext bool
	// layouts caches the layouts of long lines, by the offset of their start.
	layouts map[int]*cells.Layout
}

// newView returns a view with its cursor at the start of the document.
func (d *Document) newView() *View {
	v := &View{Cursor: d.NewCursor(), doc: d, viewport: viewport{goal: noGoal, layouts: map[int]*cells.Layout{}}}
	v.wrap = highlight.Detect(d.path).Name == "Markdown"
	d.views = append(d.views, v)
	return v
}

// close removes the view from its document.
func (v *View) close() {
	v.Detach()
	v.doc.views = slices.DeleteFunc(v.doc.views, func(other *View) bool { return other == v })
}

func (v *View) cursor() int { return v.Selection().Head }

func (v *View) moveTo(offset int) { v.Select(offset, offset) }

// moveToLocation moves the cursor to a line and column, or to the nearest place that exists.
func (v *View) moveToLocation(at pane.Location) {
	v.moveTo(edit.Offset(v.Text(), at.Line-1, at.Column-1))
}

// location returns where the cursor is.
func (v *View) location() pane.Location { return v.locationOf(v.cursor()) }

func (v *View) locationOf(offset int) pane.Location {
	at := placeOf(v.Text(), offset)
	column := v.columns.count(v.Text(), offset-at.Col, offset)
	return pane.Location{Path: v.doc.path, Line: at.Line + 1, Column: column + 1}
}

// track keeps the same text at the top of the view after a change, and drops the cached values that the change affects.
func (v *View) track(c edit.Change, shift lineShift) {
	v.top.line = shift.apply(v.top.line)
	for offset, layout := range v.layouts {
		if offset > c.From {
			delete(v.layouts, offset)
		} else {
			layout.Invalidate(c.From - offset)
		}
	}
	if c.From < v.columns.end {
		v.columns = columnCache{}
	}
}

// columnCache remembers how many code points lie between the start of a line
// and an offset a little before the cursor. The status line asks for the column
// after every keystroke, and counting a line of megabytes each time would be slow.
type columnCache struct{ lineStart, end, runes int }

// count returns the number of code points from lineStart up to offset.
func (c *columnCache) count(t *rope.Text, lineStart, offset int) int {
	const chunk = 8 << 10
	if c.lineStart != lineStart || c.end > offset {
		*c = columnCache{lineStart: lineStart, end: lineStart}
	}
	for offset-c.end > 2*chunk {
		s := t.Slice(c.end, c.end+chunk+utf8.UTFMax)
		n := chunk
		for n < len(s)-1 && !utf8.RuneStart(s[n]) {
			n++
		}
		c.end += n
		c.runes += utf8.RuneCountInString(s[:n])
	}
	return c.runes + utf8.RuneCountInString(t.Slice(c.end, offset))
}
