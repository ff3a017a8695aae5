package tui

import (
	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// editorPane fits the editor to pane.Pane.
type editorPane struct{ env *pane.Env }

func (p editorPane) Title() string               { return p.env.Editor.Title() }
func (p editorPane) View() []string              { return p.env.Editor.View() }
func (p editorPane) Cursor() (x, y int, ok bool) { return p.env.Editor.Cursor() }
func (p editorPane) SetSize(width, height int)   { p.env.Cmd(p.env.Editor.SetSize(width, height)) }
func (p editorPane) SetFocused(focused bool)     { p.env.Editor.SetFocused(focused) }
func (p editorPane) Do(action keymap.Action)     { p.env.Cmd(p.env.Editor.Do(action)) }

func (p editorPane) Asking() bool { return p.env.Editor.Asking() }

func (p editorPane) Answer(key tea.KeyPressMsg) (string, bool) { return p.env.Editor.Answer(key) }

// Scopes is empty, since the editor looks its keys up itself: its menus and questions come first.
func (p editorPane) Scopes() []keymap.Scope { return nil }

func (p editorPane) Hints() []keymap.Hint {
	if _, open := p.env.Editor.Status(); !open {
		return nil
	}
	return p.env.Keys.Hints(p.env.Editor.Scope())
}

func (p editorPane) Update(msg tea.Msg) {
	e := p.env
	event, ok := msg.(ide.Event)
	switch {
	case !ok:
		e.Cmd(e.Editor.Update(msg))
	case event.All:
		e.Cmd(e.Editor.DiskChanged())
	case len(event.Paths) > 0:
		e.Cmd(e.Editor.DiskChanged(event.Paths...))
	}
	if event.Cards {
		e.Cmd(e.Editor.CardsChanged())
	}
	if event.Git {
		e.Cmd(e.Editor.GitChanged())
	}
}
