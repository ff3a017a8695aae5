package viewer

import (
	"fmt"
	"strconv"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// SetSize implements pane.Pane. Call it after every message.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	m.Preview.SetSize(m.Width-m.diffColumn(), m.Height)
	for file := range m.diff.FilesEndingInView {
		m.read[m.Files[file].Path] = m.Files[file]
	}
	if m.listWidth() > 0 {
		m.syncList()
	}
}

// diffColumn returns the column at which the diff starts.
func (m *Model) diffColumn() int {
	if width := m.listWidth(); width > 0 {
		return width + 1
	}
	return 0
}

// Title implements pane.Pane. It says what is compared with what, and sums up the files.
func (m *Model) Title() string { return m.titleWithin(m.Width - 2) }

func (m *Model) titleWithin(width int) string {
	t := m.Theme
	var files, added, removed, seen int
	for i := range m.Files {
		f := &m.Files[i]
		if f.Edit != nil {
			f = &File{ReviewFile: ide.ReviewFile{Diff: *f.Edit, Seen: f.Seen}}
		}
		added += f.Added
		removed += f.Removed
		if f.Count > 0 {
			files++
		}
		if f.Seen {
			seen++
		}
	}
	var summary string
	switch {
	case m.partial:
		summary = t.Muted.Render(" · reading the rest…")
	case m.Width < 60: // the title needs the room
	case seen > 0:
		summary = t.Muted.Render(fmt.Sprintf(" · %d of %d seen", seen, files))
	case files > 1:
		summary = t.Muted.Render(" · "+pane.Plural(files, "file")) + t.Counts(added, removed)
	}
	if n := m.CommentCount(); n > 0 {
		summary += t.Muted.Render(" · ") + t.Warning.Render(pane.Plural(n, "comment"))
	}
	if m.diff.HidesWhitespace() {
		summary += t.Muted.Render(" · ") + t.Warning.Render("no whitespace")
	}
	style := t.Strong
	if m.HasWholeScreen {
		style = t.Accent.With(theme.Bold)
	}
	return style.Render(t.Shorten(visible.Line(m.Review.Title), max(width-t.Width(summary), m.Width/2))) + summary
}

// View implements pane.Pane.
func (m *Model) View() []string {
	if m.listWidth() == 0 {
		return m.Preview.View()
	}
	return pane.Split(m.Theme, m.drawList(), m.Preview.View())
}

func (m *Model) bar(width int) []string {
	switch {
	case m.search != nil:
		row, _ := m.drawSearch(width)
		return []string{row}
	case m.Bar != nil:
		return m.Bar(width)
	}
	return nil
}

// Cursor implements pane.CursorOwner.
func (m *Model) Cursor() (x, y int, ok bool) {
	switch {
	case m.search != nil:
		_, x = m.drawSearch(m.Width - m.diffColumn())
		return m.diffColumn() + x, m.Height - 1, true
	case m.writer != nil:
		x, y, ok = m.diff.InsetOrigin()
		return m.diffColumn() + x + m.writer.x, y + m.writer.y, ok
	}
	return 0, 0, false
}

// Hints implements pane.Hinter. They depend on what the cursor is on.
func (m *Model) Hints() []keymap.Hint {
	if m.Typing() {
		return m.Keys.Hints(m.Scopes()...)
	}
	var actions []keymap.Action
	add := func(offered bool, more ...keymap.Action) {
		if offered {
			actions = append(actions, more...)
		}
	}
	cursor := m.diff.Cursor()
	add(m.diff.Query() != "", keymap.NextMatch)
	add(cursor.File >= 0, keymap.CommentLines)
	add(cursor.On == diffview.OnInset, keymap.RemoveComment)
	add(m.CommentCount() > 0 || len(m.Review.Requests) > 0, keymap.SendComments)
	add(cursor.On == diffview.OnFold || cursor.File >= 0 && m.diff.Collapsed(cursor.File), keymap.Unfold)
	add(cursor.File >= 0 && (m.Review.CanTakeBack || m.Review.CanLeaveOut || m.TakeBack != nil), keymap.TakeBackLines)
	add(cursor.File >= 0, keymap.SelectLines)
	add(cursor.File >= 0 && !m.compared && !m.diff.Selecting(), keymap.MarkSeen)
	add(m.Review.Follows != 0 || cursor.File >= 0 && m.Files[cursor.File].onlyNew, keymap.ShowWhole)
	add(len(m.Files) > 1, keymap.ListFiles)
	add(len(m.Files) > 0, keymap.DiffSearch)
	hints := m.Keys.HintsFor(actions...)
	for i, hint := range hints {
		switch {
		case hint.Key == m.Keys.Key(keymap.TakeBackLines) && m.Review.CanLeaveOut:
			hints[i].Text = "leave out"
		case hint.Key == m.Keys.Key(keymap.CommentLines) && cursor.On == diffview.OnInset:
			hints[i].Text = "edit"
		case hint.Key == m.Keys.Key(keymap.ShowWhole) && m.Review.Follows != 0 && !m.Review.Target.SinceRejected:
			hints[i].Text = "since rejected"
		}
	}
	return hints
}

// annotate gives the diff each file's seen mark, comments, and lines that are left out or taken back.
func (m *Model) annotate() {
	m.comments = map[string][]ide.Comment{}
	for _, comment := range m.Review.Comments {
		m.comments[comment.Path] = append(m.comments[comment.Path], comment)
	}
	m.diff.Annotate(func(i int) diffview.Annotations {
		file := &m.Files[i]
		a := diffview.Annotations{Status: func() string { return m.status(i, false) }, Collapsed: file.Seen, Insets: m.insets(file), Cancelled: file.TakenBack}
		if m.Review.CanLeaveOut && file.Edit == nil {
			a.Cancelled = ide.Selection{}
			for hunk := range file.Count {
				a.Chosen = append(a.Chosen, !file.IsDropped(file.First+hunk))
			}
			for number, lines := range file.DroppedLines {
				a.Cancelled[number-file.First+1] = lines
			}
		}
		return a
	})
}

// status returns a file's seen mark and its number of comments, styled. In a list, it should be short.
func (m *Model) status(i int, short bool) (text string) {
	t, file := m.Theme, &m.Files[i]
	say := func(style theme.Style, sign, words string) {
		if short {
			words = sign
		}
		text += " " + style.Render(words)
	}
	if n := len(m.comments[file.Path]); n > 0 {
		say(t.Warning, "●"+strconv.Itoa(n), pane.Plural(n, "comment"))
	}
	switch {
	case file.Seen:
		say(t.Success, "✓", "✓ seen")
	case file.onlyNew:
		say(t.Accent, "new", "new since seen")
	case file.SinceSeen != nil:
		say(t.Accent, "new", "changed since seen")
	}
	return text
}
