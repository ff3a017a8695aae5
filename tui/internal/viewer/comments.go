package viewer

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/core/visible"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// CommentCount returns the number of comments on the files that are shown.
func (m *Model) CommentCount() (n int) {
	if !m.compared {
		return len(m.Review.Comments)
	}
	for _, file := range m.Files {
		n += len(m.comments[file.Path])
	}
	return n
}

// The inset of a comment has the comment's ID, and that of a draft has a negative one.
func insetID(draft *pane.CommentDraft) int64 { return -int64(draft.Serial) }

// insets returns a file's comments and drafts. A draft of an edit stands in for its comment.
func (m *Model) insets(file *File) (insets []diffview.Inset) {
	drafts := slices.DeleteFunc(m.CommentDrafts.All(), func(d *pane.CommentDraft) bool { return d.Path != file.Path })
	for _, comment := range m.comments[file.Path] {
		if slices.ContainsFunc(drafts, func(d *pane.CommentDraft) bool { return d.Edits == comment.ID }) {
			continue
		}
		place := m.placeOf(comment, file)
		quoted := comment.Gone || comment.Changed || place != comment.Place
		insets = append(insets, newInset(int64(comment.ID), place, func(width int) []string { return m.drawComment(comment, quoted, width) }))
	}
	for _, draft := range drafts {
		insets = append(insets, newInset(insetID(draft), draft.Place, func(width int) []string { return m.drawDraft(draft, width) }))
	}
	return insets
}

func newInset(id int64, place ide.Place, draw func(width int) []string) diffview.Inset {
	side := difflayout.New
	if place.Old {
		side = difflayout.Old
	}
	return diffview.Inset{ID: id, Side: side, Lines: difflayout.Range{First: place.Line, Last: place.End}, Draw: draw}
}

// placeOf returns where to draw a comment. If its line numbers count in another version than the one shown, that is below the file's heading.
func (m *Model) placeOf(comment ide.Comment, file *File) ide.Place {
	if !file.unchanged() && comment.In == "" && (comment.Gone || comment.Changed || !m.compared && !file.onlyNew) {
		return comment.Place
	}
	data := file.displayed().After
	if comment.Old {
		data = file.Before
	}
	text, _ := patch.Decode(data)
	first, _, _ := strings.Cut(comment.Quote, "\n")
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number == comment.Line && strings.TrimSpace(string(line)) == strings.TrimSpace(first) {
			return comment.Place
		}
	}
	return ide.Place{Path: comment.Path}
}

func describePlace(place ide.Place) string {
	lines := "the file"
	switch {
	case place.End > place.Line:
		lines = fmt.Sprintf("lines %d-%d", place.Line, place.End)
	case place.Line > 0:
		lines = fmt.Sprintf("line %d", place.Line)
	}
	if place.Old {
		return "old " + lines
	}
	return lines
}

// maxQuotedLines is how many of its lines a comment shows when the diff does not.
const maxQuotedLines = 3

func (m *Model) drawComment(comment ide.Comment, quoted bool, width int) []string {
	t := m.Theme
	title := t.Warning.Render("Comment on " + describePlace(comment.Place))
	if comment.Gone {
		title = t.Warning.Render("Comment")
	}
	if remark := comment.Remark(); remark != "" && (!comment.Old || quoted) {
		title += t.Muted.Render(" · " + visible.Line(remark))
	}
	var body []string
	for line := range strings.Lines(comment.Quote) {
		if quoted && len(body) < maxQuotedLines {
			body = append(body, t.Muted.Render("> "+visible.Line(strings.TrimSpace(line))))
		}
	}
	return m.box(title, append(body, t.Wrap(visible.Text(comment.Text), boxWidth(width)-4)...), width, false)
}

func (m *Model) drawDraft(draft *pane.CommentDraft, width int) []string {
	t := m.Theme
	if m.writer == nil || m.writer.draft != draft {
		title := t.Accent.Render("Draft on "+describePlace(draft.Place)) + t.Muted.Render(" · not saved; "+m.Keys.Key(keymap.CommentLines)+" goes on")
		return m.box(title, t.Wrap(visible.Text(draft.Text), boxWidth(width)-4), width, false)
	}
	rows, x, y := m.writer.area.View(t, boxWidth(width)-4, max(m.Height/2-2, 1))
	m.writer.x = x + 2
	m.writer.y = y + 1
	return m.box(t.Title("Comment on "+describePlace(draft.Place), true), rows, width, true)
}

// boxWidth limits the width of a comment, since long lines of prose are hard to read.
func boxWidth(width int) int { return min(width, 100) }

func (m *Model) box(title string, lines []string, width int, focused bool) []string {
	t := m.Theme
	body := make([]string, len(lines))
	for i, line := range lines {
		body[i] = t.Fit(" "+line, boxWidth(width)-2)
	}
	rows := t.Frame(title, body, boxWidth(width), len(body)+2, focused)
	return t.Block(rows, width, len(rows))
}

// underCursor returns the comment or the draft that the cursor is on. Both may be nil.
func (m *Model) underCursor() (*ide.Comment, *pane.CommentDraft) {
	id := m.diff.Cursor().Inset
	if at := slices.IndexFunc(m.Review.Comments, func(c ide.Comment) bool { return int64(c.ID) == id }); at >= 0 {
		return &m.Review.Comments[at], nil
	}
	for _, draft := range m.CommentDrafts.All() {
		if insetID(draft) == id {
			return nil, draft
		}
	}
	return nil, nil
}

func (m *Model) stepComment(by int) {
	if !m.diff.StepInset(by) {
		m.Notify("There are no comments here; %s writes one", m.Keys.Key(keymap.CommentLines))
	}
}

// removeComment removes the comment or the draft under the cursor. Undo brings its text back.
func (m *Model) removeComment() {
	comment, draft := m.underCursor()
	removed := func(what string, undo func()) {
		m.Undos.Push(undo)
		m.Notify("Removed the %s (%s brings it back)", what, m.Keys.Key(keymap.ReviewUndo))
		m.reload(nil)
	}
	restoreDraft := func(text pane.CommentDraft) {
		m.CommentDrafts.Add(text)
		m.reload(nil)
	}
	switch {
	case draft != nil:
		m.CommentDrafts.Remove(draft)
		removed("draft", func() { restoreDraft(*draft) })
	case comment != nil:
		file, shown, id := *m.cursorFile(), m.Review, comment.ID
		text := pane.CommentDraft{Place: m.placeOf(*comment, &file), Text: comment.Text}
		m.Try(func(ctx context.Context) error { return m.Workspace.Comments.Remove(ctx, id) }, func() {
			removed("comment", func() {
				m.Await(func(ctx context.Context) func() {
					if err := m.store(ctx, shown, file, text); err != nil {
						return func() { restoreDraft(text) }
					}
					return func() { m.reload(nil) }
				})
			})
		})
	default:
		m.Notify("Move to a comment first; %s goes to the next one", m.Keys.Key(keymap.NextComment))
	}
}
