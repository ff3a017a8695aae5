// Package language brings language intelligence to the editor: it keeps the
// open files' problems current, and answers the keys that ask about code. Every
// question runs in the background, so a slow server never holds up typing.
package language

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/lsp"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
)

const checkDelay = 200 * time.Millisecond

// Editor is what this package needs from the editor.
type Editor interface {
	Status() (status pane.TabStatus, open bool)
	Text(path string) (text []byte, open bool)
	Size(path string) int
	Version(path string) *rope.Text
	Paths() []string
	Word() string
	ConflictLines(path string) []int
	SelectionEnds() (from, to pane.Location)
	SaveAll(then func())
	ReplaceText(path string, was, text []byte)
	ShowHover(at pane.Location, text string)
	ShowCompletions(at pane.Location, items []pane.Completion)
	SetDiagnostics(path string, found []pane.Diagnostic)
}

// Finder lets the user choose among the places where a name occurs.
type Finder interface {
	PickUse(title, name string, found []pane.Place)
}

// Model holds the diagnostics of the open files, and the request that is in progress.
type Model struct {
	*pane.Env
	editor  Editor
	finder  Finder
	files   map[string]*file
	request pane.Latest
}

type file struct {
	checking pane.Latest
	found    lsp.Answer[[]lsp.Diagnostic]
}

// New returns a model that knows of no file yet.
func New(e *pane.Env, editor Editor, finder Finder) *Model {
	return &Model{Env: e, editor: editor, finder: finder, files: map[string]*file{}}
}

// Update follows the editor and the workspace.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case pane.TextChangedMsg:
		// Half-typed code is all errors, so the check waits for a pause.
		was := m.editor.Version(msg.Path)
		m.After(checkDelay, func() {
			if m.editor.Version(msg.Path) == was {
				m.check(msg.Path)
			}
		})
	case pane.FileClosedMsg:
		if f := m.files[msg.Path]; f != nil {
			f.checking.Stop()
			delete(m.files, msg.Path)
		}
		m.Go(func(context.Context) func() {
			m.Workspace.Language.Changed(msg.Path)
			return nil
		})
	case pane.CompleteMsg:
		m.complete()
	case ide.Event:
		// With a server, a change to one file can bring problems into another.
		if open, _ := m.editor.Status(); m.files[open.Path] != nil && m.files[open.Path].found.Served && len(msg.Paths) > 0 {
			m.check(open.Path)
		}
	}
}

// text returns an open file's text, without copying one that is too large to be parsed.
func (m *Model) text(path string) ([]byte, error) {
	settings := m.Workspace.Config()
	if !settings.LSP.Enabled {
		return nil, lsp.ErrOff
	}
	if limit := settings.Limits.ParseBytes; int64(m.editor.Size(path)) > limit {
		return nil, config.TooLarge(path, "parse_bytes", limit)
	}
	text, open := m.editor.Text(path)
	if !open {
		return nil, errors.New("open a file first")
	}
	return text, nil
}

func (m *Model) item(label string, at lsp.Place) pane.Item {
	const room = 32
	place := visible.Line(fmt.Sprintf("%s:%d", at.Path, at.Line))
	if m.Theme.Width(place) > room {
		place = visible.Line(fmt.Sprintf("%s:%d", path.Base(at.Path), at.Line))
	}
	return pane.Item{Label: label, Detail: place, Do: func() { m.Open(pane.Location{Path: at.Path, Line: at.Line, Column: at.Column}) }}
}
