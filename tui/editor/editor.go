// Package editor is the pane that edits files, in tabs.
//
// The root model calls Open for a file named on the command line, then Init.
// It sends Update key presses and pastes while the pane has the focus, mouse
// events over it, and every message that is not input. It draws View inside a
// frame titled with Title. Once the program has ended, it calls Close.
//
// Paths are relative to the workspace's root and slash-separated. Lines and
// columns count from 1, and columns count code points.
package editor

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/highlight"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Service does the editor's file, git and database work. It is called in the
// background, and must not change the bytes it is given or has returned.
type Service struct {
	Files  Files
	Drafts Drafts
	Git    Git
}

// Files reads and saves the workspace's files.
type Files interface {
	// Read returns a file's bytes, or an error wrapping fs.ErrNotExist.
	Read(ctx context.Context, path string) ([]byte, error)
	// Save writes data over base, which is nil for a new file. If the disk has
	// moved on it merges, or fails with a *patch.ConflictError. It returns what is on disk,
	// and any warning for the user.
	Save(ctx context.Context, path string, base, data []byte) (saved []byte, warning string, err error)
	// MovedTo returns where a card has moved a file since a time, or "".
	MovedTo(ctx context.Context, path string, since time.Time) (string, error)
	// EditorConfig returns a file's .editorconfig properties, in lower case.
	EditorConfig(ctx context.Context, path string) (map[string]string, error)
}

// Git reads the repository.
type Git interface {
	// StagedContent returns the staged version of a file.
	StagedContent(ctx context.Context, path string) ([]byte, error)
}

// Drafts keeps unsaved work and the list of open files.
type Drafts interface {
	// Save keeps unsaved work where a crash cannot lose it, until Drop.
	Save(ctx context.Context, path string, base, data []byte) error
	Drop(ctx context.Context, path string) error
	// Adopt lists the paths with drafts left by screens that are no longer running.
	Adopt(ctx context.Context) ([]string, error)
	Load(ctx context.Context, path string) (base, data []byte, err error)
	// State returns what SetState stored for this workspace, or nil.
	State(ctx context.Context, key string) ([]byte, error)
	SetState(ctx context.Context, key string, value []byte) error
}

// Location is a place in a file.
type Location struct {
	Path         string
	Line, Column int
}

// NoticeMsg is a line for the status bar, already safe to draw.
type NoticeMsg struct {
	Text  string
	Error bool
}

// SavedMsg says that a file was written.
type SavedMsg struct{ Path string }

// ChangedMsg says that a file was opened, or that its text changed. It comes
// about twice a second at most.
type ChangedMsg struct{ Path string }

// ClosedMsg says that a file's tab was closed.
type ClosedMsg struct{ Path string }

// Model is the pane's state.
type Model struct {
	ctx     context.Context
	service Service
	theme   *theme.Theme
	keys    *keymap.Map

	width, height int
	focused       bool
	docs          []*document
	doc           *document // the one on show, or nil

	jobs      jobQueue
	cmds      []tea.Cmd // to return from the call under way
	waits     int       // things that input must wait for
	held      []tea.Msg // the input that is waiting
	upkeepDue bool

	session       session
	back, forward []Location
	clipboard     clipboard
	pointer       pointer
	find          finder
	goTo          *theme.Prompt
	menu          *menu
	hover         string
	painter       cells.Painter
}

// New returns a pane with no tabs.
func New(ctx context.Context, service Service, t *theme.Theme, keys *keymap.Map) *Model {
	return &Model{ctx: ctx, service: service, theme: t, keys: keys}
}

// SetSize sets the size of the pane's inside.
func (m *Model) SetSize(width, height int) tea.Cmd {
	width = max(width, 0)
	height = max(height, 0)
	if width != m.width || height != m.height {
		m.width, m.height = width, height
		m.reveal(false)
	}
	return m.flush()
}

// SetFocused says whether the pane has the focus.
func (m *Model) SetFocused(focused bool) {
	m.focused = focused
	if !focused {
		m.closePopups()
	}
}

// Scope returns the scope whose keys apply now, for the status line.
func (m *Model) Scope() keymap.Scope {
	if m.find.open {
		return keymap.Find
	}
	return keymap.Editor
}

// Update handles a message. Mouse positions count from the top left cell
// inside the frame, so the tabs are on row -1; a drag that began in the pane
// should be sent wherever it goes.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		m.input(msg)
	case tea.ClipboardMsg:
		m.clipboardAnswered(msg.Content)
	case highlight.Result:
		msg.Apply()
	case finished:
		if msg.model == m {
			msg.then()
		}
	}
	return m.flush()
}

// Do performs an action of the Editor or Find scope, as its key would.
func (m *Model) Do(action keymap.Action) tea.Cmd {
	m.input(action)
	return m.flush()
}

func (m *Model) send(msg tea.Msg) { m.cmds = append(m.cmds, func() tea.Msg { return msg }) }

func (m *Model) notify(format string, args ...any) {
	m.send(NoticeMsg{Text: visible.Line(fmt.Sprintf(format, args...))})
}

func (m *Model) complain(format string, args ...any) {
	m.send(NoticeMsg{Text: visible.Line(fmt.Sprintf(format, args...)), Error: true})
}

// flush ends every exported call that may have left work to do.
func (m *Model) flush() tea.Cmd {
	for m.waits == 0 && len(m.held) > 0 {
		msg := m.held[0]
		m.held = m.held[1:]
		m.input(msg)
	}
	m.scheduleUpkeep()
	m.startJob()
	if d := m.doc; d != nil && m.height > 0 {
		m.cmds = append(m.cmds, d.colours.Want(d.Text(), d.top.line, d.top.line+m.height))
	}
	cmds := m.cmds
	m.cmds = nil
	return tea.Batch(cmds...)
}
