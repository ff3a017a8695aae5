package viewer

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/textarea"
	"kazma/tui/keymap"
)

// writer is the comment that is being written. Its text is always in its draft too, which outlives the screen.
type writer struct {
	draft *pane.CommentDraft
	area  textarea.Area
	// original is the text of the comment that is being edited.
	original string
	// from is where the cursor was when the comment was begun.
	from diffview.Cursor
	// x and y are where the cursor was last drawn, counted from the comment's top left cell.
	x, y int
	// refreshed holds newer changes, which are shown once the comment is done.
	refreshed *Changes
}

// startComment edits the comment or the draft under the cursor, or starts one on the chosen lines or their file.
func (m *Model) startComment(wholeFile bool) {
	file := m.cursorFile()
	if file == nil {
		m.Notify("Move to a file or a line first")
		return
	}
	w := &writer{from: m.diff.Cursor()}
	switch comment, draft := m.underCursor(); {
	case draft != nil && !wholeFile:
		w.draft = draft
	case comment != nil && !wholeFile:
		w.original = comment.Text
		w.draft = m.CommentDrafts.Add(pane.CommentDraft{Edits: comment.ID, Place: m.placeOf(*comment, file), Text: comment.Text})
	default:
		place := ide.Place{Path: file.Path}
		if !wholeFile {
			side, lines := m.diff.SelectedLines()
			place = ide.Place{Path: file.Path, Line: lines.First, End: lines.Last, Old: side == difflayout.Old && lines.First > 0}
		}
		w.draft = m.CommentDrafts.At(place)
	}
	w.area.Set(w.draft.Text)
	m.writer = w
	m.annotate()
	m.diff.GoToInset(w.from.File, insetID(w.draft))
}

func (m *Model) doInWriter(action keymap.Action) {
	switch action {
	case keymap.CommentNewLine:
		m.writer.area.Insert("\n")
		m.textChanged()
	case keymap.CommentClose:
		m.closeWriter()
	case keymap.CommentSave:
		m.saveComment()
	}
}

func (m *Model) typeInWriter(msg tea.Msg) {
	area := &m.writer.area
	switch msg := msg.(type) {
	case tea.PasteMsg:
		area.Insert(pane.PastedText(msg))
	case tea.KeyPressMsg:
		switch action := m.Keys.Lookup(keymap.Editor, msg); action {
		case keymap.CursorUp:
			area.Vertical(m.Theme, m.writerWidth(), -1)
		case keymap.CursorDown:
			area.Vertical(m.Theme, m.writerWidth(), 1)
		default:
			area.Press(msg, action)
		}
	default:
		return
	}
	m.textChanged()
}

func (m *Model) writerWidth() int {
	x, _, _ := m.diff.InsetOrigin()
	return boxWidth(m.Width-m.diffColumn()-x) - 4
}

func (m *Model) textChanged() {
	m.writer.draft.Text = m.writer.area.Text
	m.diff.Reveal()
}

// keepDraft stops writing. The draft stays, unless it holds nothing new.
func (m *Model) keepDraft() {
	if w := m.writer; w != nil && (strings.TrimSpace(w.draft.Text) == "" || w.draft.Text == w.original) {
		m.CommentDrafts.Remove(w.draft)
	}
	m.writer = nil
}

// closeWriter stops writing, and shows any changes that came meanwhile.
func (m *Model) closeWriter() {
	w := m.writer
	if w == nil {
		return
	}
	m.keepDraft()
	if w.refreshed == nil {
		m.annotate()
		return
	}
	if w.refreshed.content != m.content {
		m.Preview.MarkUnseen()
	}
	m.Refresh(*w.refreshed)
}

// saveComment stores the comment that is being written. If that fails, the writer stays open.
func (m *Model) saveComment() {
	w := m.writer
	if strings.TrimSpace(w.draft.Text) == "" {
		m.closeWriter()
		return
	}
	file, shown, draft := m.Files[w.from.File], m.Review, *w.draft
	m.Try(func(ctx context.Context) error {
		return m.store(context.WithoutCancel(ctx), shown, file, draft)
	}, func() {
		m.CommentDrafts.Remove(w.draft)
		m.writer = nil
		if w.refreshed != nil && w.refreshed.content != m.content {
			m.Preview.MarkUnseen()
		}
		m.reload(func() { m.returnFrom(w) })
	})
}

// returnFrom puts the cursor back on a comment that was edited, or on the line from which a whole file was commented on.
func (m *Model) returnFrom(w *writer) {
	switch file := m.indexOf(w.draft.Path); {
	case file < 0:
	case w.draft.Edits != 0:
		m.diff.GoToInset(file, int64(w.draft.Edits))
	case w.draft.Line == 0 && w.from.On == diffview.OnLine:
		m.diff.GoToLine(file, w.from.Side, w.from.Number[w.from.Side])
	}
}

// store adds or edits a comment on a file as a review showed it. It runs in the background.
func (m *Model) store(ctx context.Context, shown ide.Review, file File, draft pane.CommentDraft) error {
	comments := m.Workspace.Comments
	if draft.Edits != 0 {
		// If the comment was sent or removed meanwhile, the text becomes a new one.
		if err := comments.Edit(ctx, draft.Edits, draft.Text); !errors.Is(err, ide.ErrNotFound) {
			return err
		}
	}
	var err error
	if file.unchanged() {
		_, err = comments.Add(ctx, draft.Place, draft.Text)
	} else {
		_, err = comments.AddIn(ctx, shown, file.ReviewFile, draft.Place, draft.Text)
	}
	return err
}
