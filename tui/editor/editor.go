// Package editor is the pane that edits files, in tabs.
//
// A Document is an open file, and a View is a tab that shows one. The package
// edit holds the text and the commands that change it. Files and drafts are read
// and written through the runner's queue, one job at a time.
//
// Only the root model imports this package. Other panes reach the editor through
// interfaces of their own, using the types in package pane.
package editor

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Model is the pane's state.
type Model struct {
	pane.Base
	service Service

	tabs []*View
	// view is the current tab, or nil if there are no tabs.
	view  *View
	split split
	// opening counts the files that the user asked for and that are still being read.
	opening int

	readingStaged pane.Reload
	// repository is git's latest status, which says what is in conflict and why.
	repository gitread.Status

	autosavePending bool
	session         session
	back, forward   []pane.Location
	clipboard       clipboard
	pointer         pointer
	find            findState
	goTo            *theme.Prompt
	menu            *menu
	hover           string
	painter         cells.Painter
}

// New returns a pane with no tabs. Call Restore to reopen the last session's
// tabs, and Shutdown after the program has ended.
func New(e *pane.Env, service Service) *Model {
	m := &Model{Base: pane.Base{Env: e}, service: service}
	e.BeforeFlush(m.scheduleAutosave)
	e.BeforeFlush(m.requestColours)
	return m
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	if s := &m.split; max(width, 0) != s.width || max(height, 0) != s.height {
		s.width = max(width, 0)
		s.height = max(height, 0)
		m.resizeSides()
	}
}

// SetFocused implements pane.Pane.
func (m *Model) SetFocused(focused bool) {
	m.Focused = focused
	if !focused {
		m.closePopups()
	}
}

// Scopes implements pane.Pane. It is empty so that every key arrives in Update,
// where a question or the completion menu can take it before the key table does.
func (m *Model) Scopes() []keymap.Scope { return nil }

// Scope returns the scope whose keys apply now.
func (m *Model) Scope() keymap.Scope {
	if m.find.open {
		return keymap.Find
	}
	return keymap.Editor
}

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint {
	if m.view == nil {
		return nil
	}
	var hints []keymap.Hint
	add := func(action keymap.Action, text string) {
		if key := m.Keys.Key(action); key != "" && !m.find.open {
			hints = append(hints, keymap.Hint{Key: key, Text: text})
		}
	}
	if extra := len(m.view.Extra()); extra > 0 {
		add(keymap.Deselect, fmt.Sprintf("leave %d cursors", extra+1))
	}
	if len(m.view.doc.conflicts()) > 0 {
		add(keymap.NextConflict, "next conflict")
	}
	if m.view.doc.annotations != nil {
		add(keymap.BlameCommit, "open commit")
		add(keymap.Blame, "hide blame")
	}
	if m.split.other != nil {
		add(keymap.SwitchSide, "other side")
		add(keymap.Split, "unsplit")
	}
	return append(hints, m.Keys.Hints(m.Scope())...)
}

// Update implements pane.Pane. The tabs are in the frame, so a click on them has row -1.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		m.input(msg)
	case tea.ClipboardMsg:
		m.clipboardAnswered(msg.Content)
	case highlight.Result:
		msg.Apply()
	case ide.Event:
		m.workspaceChanged(msg)
	case gitread.Status:
		m.repository = msg
	}
}

// Do implements pane.Pane, for the actions of the Editor and Find scopes.
func (m *Model) Do(action keymap.Action) { m.input(action) }

func (m *Model) workspaceChanged(event ide.Event) {
	for _, d := range m.files() {
		if event.All || d.isUnder(event.Paths...) || d.isUnder(event.Ignored...) {
			m.reload(d, false)
		}
	}
	if event.Git && len(m.tabs) > 0 {
		m.fetchStaged()
	}
	if event.Cards {
		m.findMovedFiles()
	}
}

// requestColours starts the highlighting of the lines in view, if they need it. A document takes
// one such request at a time, so a second view of it waits until the whole file has been highlighted.
func (m *Model) requestColours() {
	for _, v := range []*View{m.view, m.split.other} {
		if v != nil && m.Height > 0 && !m.isSecondView(v) {
			first, end := m.linesInView(v)
			m.Cmd(v.doc.syntax.colours.Request(v.Text(), first, end))
		}
	}
}
