// Package pane defines what the root model expects of a pane. It also holds the parts
// that panes share: the task runner, lists, dialogs and the preview.
//
// A pane embeds Base. Its methods return no Bubble Tea commands. They add them to the
// Runner, and the root collects them after it has handled the current message.
package pane

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
)

// Pane is a framed part of the screen.
type Pane interface {
	// Title is styled, and View has exactly the size of the frame's inside.
	Title() string
	View() []string
	SetSize(width, height int)
	SetFocused(focused bool)
	// Scopes are those whose keys apply now. A key bound in one arrives as a call of Do.
	Scopes() []keymap.Scope
	Do(action keymap.Action)
	// Update receives unbound keys and pastes while the pane has the focus, mouse
	// events over the pane, and every message that is not input, such as an ide.Event.
	// Mouse positions count from the top left cell inside the frame.
	Update(msg tea.Msg)
}

// Overlay is a pane that floats above the others and takes the keys until it is closed.
type Overlay interface {
	Pane
	// PreferredSize returns the size of its inside, given the most that it can have.
	PreferredSize(width, height int) (int, int)
}

// CursorOwner is a pane that can show the terminal's cursor.
type CursorOwner interface {
	Cursor() (x, y int, ok bool)
}

// Asker is a pane that can ask a question which is answered with a single key.
type Asker interface {
	Asking() bool
	// Answer returns the label of the choice that a key would give, if it gives one.
	Answer(key tea.KeyPressMsg) (label string, ok bool)
}

// Hinter is a pane whose keys in the status line depend on more than its scopes.
type Hinter interface {
	Hints() []keymap.Hint
}

// PathOwner is a pane in which a file or folder can be selected.
type PathOwner interface {
	// SelectedPath returns the path, or "" if none is selected.
	SelectedPath() string
}

// Base is the state that every pane has.
type Base struct {
	*Env
	Width, Height int
	Focused       bool
}

// SetSize implements Pane.
func (b *Base) SetSize(width, height int) {
	b.Width = max(width, 0)
	b.Height = max(height, 0)
}

// SetFocused implements Pane.
func (b *Base) SetFocused(focused bool) { b.Focused = focused }

// Heading styles a pane's name, and a remark after it, as its title.
func (b *Base) Heading(name, remark string) string {
	if remark != "" {
		remark = " " + b.Theme.Muted.Render(remark)
	}
	return b.Theme.Title(name, b.Focused) + remark
}

// PastedText returns a paste's text with LF for each line break. Terminals send a pasted line break as CR.
func PastedText(paste tea.PasteMsg) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content)
}
