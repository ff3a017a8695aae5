// Package viewer is the one place in which changes are read, commented on and taken back. The approvals,
// the git pane, the log and the history each show one beside their list, and a Review is one on its own.
package viewer

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Model is a viewer. Its owner reads changes with a Reader, shows them, and passes on the actions that are not its own.
type Model struct {
	pane.Base
	Changes
	Preview *pane.Preview

	// Reload is set by the owner. It reads the changes again, shows them with Refresh, and then calls done.
	Reload func(done func())
	// Choose, if set, stores a choice with the pending card that is shown.
	Choose func(choice ide.Choice)
	// Bar, if set, returns styled lines that stay in view below the diff.
	Bar func(width int) []string
	// HasWholeScreen is set by whoever lays the viewer out.
	HasWholeScreen bool
	// Undos holds the user's actions in this viewer.
	Undos pane.UndoStack

	diff  *diffview.Model
	at    int // the current row of the outline
	files theme.List
	// comments holds the review's comments by path.
	comments map[string][]ide.Comment
	// read holds the files that the user has scrolled to the end of, by path, in the versions that were shown then.
	read map[string]File
	// showWhole shows all of a file's change even if only a part is new since it was seen.
	showWhole bool
	// sinceRejected is the card to compare with the rejected one that it follows, or 0.
	sinceRejected ide.ID
	// enlarged is whether the user wants the whole screen, if sizeChosen is set.
	enlarged, sizeChosen bool
	// changedAt is when the file under the cursor last changed while it was shown.
	changedAt time.Time

	search *theme.Prompt // nil unless it is open
	found  bool          // the text in the search prompt has a match
	writer *writer       // nil unless a comment is being written
}

// New returns a viewer of nothing.
func New(e *pane.Env) *Model {
	m := &Model{Base: pane.Base{Env: e}, Preview: pane.NewPreview(e), read: map[string]File{}}
	m.diff = m.Preview.Diff
	m.Preview.Bar = m.bar
	return m
}

// Show replaces the changes, and goes to the first row that the user has not seen.
func (m *Model) Show(c Changes) {
	m.keepDraft()
	m.search = nil
	if c.content == nil {
		c = c.prepare(Changes{})
	}
	m.Changes = c
	m.read = map[string]File{}
	m.diff.Show(c.content)
	m.annotate()
	if row := slices.IndexFunc(m.Rows, func(r Row) bool { return r.File < 0 || !m.Files[r.File].Seen }); row >= 0 {
		m.Select(row)
	}
	m.followCursor()
}

// Refresh replaces the changes by a newer version, and keeps the cursor on its line. While
// a comment is being written it waits, so that the lines under that comment do not move.
func (m *Model) Refresh(c Changes) {
	if m.writer != nil {
		m.writer.refreshed = &c
		return
	}
	was, earlier := m.cursorFile(), m.content
	m.Changes = c
	if c.content != earlier {
		m.diff.Refresh(c.content)
	}
	m.annotate()
	m.followCursor()
	if now := m.cursorFile(); was != nil && (now == nil || !looksTheSame(*was, *now)) {
		m.changedAt = m.Now
		m.After(pane.MinViewTime, func() {}) // redraws, in case the bar tells of the change
	}
}

// SetCard shows the choices that a pending card now has. Its files and their edits must be those that are shown.
func (m *Model) SetCard(card ide.Detail) {
	m.Review.Card = &card
	for i := range m.Files {
		m.Files[i].Diff = card.Diffs[i]
	}
	m.annotate()
}

// WantsWholeScreen returns the user's choice of whether the viewer has the whole screen, or else the default.
func (m *Model) WantsWholeScreen(byDefault bool) bool {
	if m.sizeChosen {
		return m.enlarged
	}
	return byDefault
}

// Enlarge gives the viewer the whole screen for a card. If the target says so, it shows how that differs from the rejected card before it.
func (m *Model) Enlarge(target ide.Target) {
	m.enlarged = true
	m.sizeChosen = true
	if target.SinceRejected {
		m.sinceRejected = target.Card
	}
}

// JustChanged reports whether the file under the cursor changed too recently for the user to have seen that.
func (m *Model) JustChanged() bool { return m.Now.Sub(m.changedAt) < pane.MinViewTime }

// FollowPage goes to the end of the page, and stays there while the page grows.
func (m *Model) FollowPage() {
	m.diff.FollowPage()
	m.followCursor()
}

// cursorFile returns the file under the cursor, or nil on the page.
func (m *Model) cursorFile() *File {
	if at := m.diff.Cursor().File; at >= 0 {
		return &m.Files[at]
	}
	return nil
}

// SelectedPath implements pane.PathOwner. On the page, it returns the only file if there is just one.
func (m *Model) SelectedPath() string {
	if file := m.cursorFile(); file != nil {
		return file.Path
	}
	if len(m.Files) == 1 {
		return m.Files[0].Path
	}
	return ""
}

// GoToLine puts the cursor on a line of a file's new version, if that is shown.
func (m *Model) GoToLine(path string, line int) {
	if file := m.indexOf(path); file >= 0 {
		m.diff.GoToFile(file)
		m.diff.GoToLine(file, difflayout.New, line)
		m.followCursor()
	}
}

// reload has the owner read the changes again, and holds input until they are shown.
func (m *Model) reload(then func()) {
	release := m.Hold()
	m.Reload(func() {
		release()
		if then != nil {
			then()
			m.followCursor()
		}
	})
}

// Typing reports whether a comment or a search is being typed. All keys should then go to the viewer.
func (m *Model) Typing() bool { return m.writer != nil || m.search != nil }

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope {
	switch {
	case m.writer != nil:
		return []keymap.Scope{keymap.Commenting}
	case m.search != nil:
		return []keymap.Scope{keymap.Picker}
	}
	return []keymap.Scope{keymap.List, keymap.Hunks, keymap.Diff}
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) { m.Handle(action) }

// Handle performs an action if it is the viewer's, and reports whether it was. That includes
// the key for going back, while there is a selection, a search or an enlarged view to leave.
func (m *Model) Handle(action keymap.Action) bool {
	defer m.followCursor()
	switch {
	case action.Scope() == keymap.Commenting && m.writer != nil:
		m.doInWriter(action)
	case action.Scope() == keymap.Picker && m.search != nil:
		m.doInSearch(action)
	case action == keymap.ListBack:
		return m.back()
	case action.Scope() != keymap.Diff && action.Scope() != keymap.Hunks:
		return false
	case !m.diff.Do(action):
		m.perform(action)
	case action == keymap.HideWhitespace && m.diff.HidesWhitespace():
		m.Notify("Changes of whitespace are hidden, and ~ marks the lines that have one")
	}
	return true
}

func (m *Model) back() bool {
	switch {
	case m.diff.Selecting():
		m.diff.Deselect()
	case m.diff.Query() != "":
		m.diff.SetQuery("")
	case m.sizeChosen && m.enlarged:
		m.sizeChosen = false
	default:
		return false
	}
	return true
}

func (m *Model) perform(action keymap.Action) {
	switch action {
	case keymap.NextHunk:
		m.stepHunk(1)
	case keymap.PreviousHunk:
		m.stepHunk(-1)
	case keymap.NextFile:
		m.stepFile(1)
	case keymap.PreviousFile:
		m.stepFile(-1)
	case keymap.WholeScreen:
		m.enlarged = !m.HasWholeScreen
		m.sizeChosen = true
	case keymap.ListFiles:
		m.pickFile()
	case keymap.DiffHistory:
		m.Perform(keymap.FileHistory)
	case keymap.DiffSearch:
		m.startSearch()
	case keymap.NextMatch:
		m.stepMatch(1)
	case keymap.PreviousMatch:
		m.stepMatch(-1)
	case keymap.FollowMove:
		if !m.diff.GoToOtherEnd() {
			m.Notify("This line has not moved")
		}
	case keymap.TakeBackLines, keymap.TakeBackHunk:
		m.takeBack(action)
	case keymap.MarkSeen:
		m.toggleSeen()
	case keymap.ShowWhole:
		m.toggleWhole()
	case keymap.CommentLines, keymap.CommentFile:
		m.startComment(action == keymap.CommentFile)
	case keymap.RemoveComment:
		m.removeComment()
	case keymap.NextComment:
		m.stepComment(1)
	case keymap.PreviousComment:
		m.stepComment(-1)
	case keymap.SendComments:
		m.askToSend()
	}
}

// Update takes the mouse, counted from the viewer's top left cell. While the user is typing, it takes keys and pastes.
func (m *Model) Update(msg tea.Msg) {
	defer m.followCursor()
	switch mouse, isMouse := msg.(tea.MouseMsg); {
	case isMouse:
		m.point(mouse)
	case m.writer != nil:
		m.typeInWriter(msg)
	case m.search != nil:
		m.typeInSearch(msg)
	}
}

func (m *Model) point(mouse tea.MouseMsg) {
	_, click := mouse.(tea.MouseClickMsg)
	_, drag := mouse.(tea.MouseMotionMsg)
	if click {
		m.search = nil
		m.closeWriter()
	}
	switch {
	case m.writer != nil:
	case drag || mouse.Mouse().X >= m.diffColumn():
		m.diff.Update(pane.Shift(mouse, m.diffColumn(), 0))
	default:
		if row, clicked := pane.HandleListMouse(&m.files, mouse, 0); clicked {
			m.diff.GoToFile(m.list[row].file)
		}
	}
}
