package viewer

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Browser is the body of an overlay that lists entries, such as commits, beside the changes of the selected one.
type Browser struct {
	pane.Base
	Viewer *Model
	List   theme.List
	// Count is the number of entries, Entry draws the EntryHeight rows of one, and Selected is told when another is selected.
	Count, EntryHeight int
	Entry              func(i, width int) []string
	Selected           func()
	// LongEntries gives the list half of a wide screen, and on a narrow one puts it above the viewer.
	LongEntries bool

	outline theme.List
}

// PreferredSize implements pane.Overlay.
func (b *Browser) PreferredSize(width, height int) (int, int) { return width, height }

// besideFromWidth is the width from which a list of long entries has room beside the viewer.
const besideFromWidth = 130

// stacked reports whether the list is above the viewer, and not beside it.
func (b *Browser) stacked() bool { return b.LongEntries && b.Width < besideFromWidth }

func (b *Browser) listWidth() int {
	switch {
	case b.stacked():
		return b.Width
	case b.LongEntries:
		return min(b.Width/2, 100)
	}
	return min(b.Width*2/5, 54)
}

func (b *Browser) listHeight() int {
	rows := b.Height * 3 / 5
	if b.stacked() {
		rows = b.Height * 2 / 5
	} else if b.LongEntries {
		rows = b.Height * 3 / 4
	}
	return rows / b.EntryHeight * b.EntryHeight
}

// viewerOrigin returns the cell at which the viewer starts. Its title takes the row above it.
func (b *Browser) viewerOrigin() (x, y int) {
	switch {
	case b.Viewer.HasWholeScreen:
		return 0, 1
	case b.stacked():
		return 0, b.listHeight() + 1
	}
	return b.listWidth() + 1, 1
}

// SelectedPath implements pane.PathOwner.
func (b *Browser) SelectedPath() string { return b.Viewer.SelectedPath() }

// SetSize implements pane.Pane.
func (b *Browser) SetSize(width, height int) {
	b.Base.SetSize(width, height)
	b.List.Resize(b.Count, b.listHeight()/b.EntryHeight)
	b.outline.Resize(len(b.Viewer.Rows), b.Height-b.listHeight()-1)
	if b.outline.Index() != b.Viewer.Index() {
		b.outline.Select(b.Viewer.Index())
	}
	b.Viewer.HasWholeScreen = b.Viewer.WantsWholeScreen(false)
	x, y := b.viewerOrigin()
	b.Viewer.SetSize(b.Width-x, b.Height-y)
}

// ScopesWith returns the scopes that apply now, given the overlay's own.
func (b *Browser) ScopesWith(own ...keymap.Scope) []keymap.Scope {
	if b.Viewer.Typing() {
		own = nil
	}
	return append(own, b.Viewer.Scopes()...)
}

// HintsWith returns the keys for the status line, given the overlay's own scopes.
func (b *Browser) HintsWith(own ...keymap.Scope) []keymap.Hint {
	if b.Viewer.Typing() {
		return b.Viewer.Hints()
	}
	hints := slices.Concat(b.Keys.Hints(own...), b.Keys.HintsFor(keymap.NextHunk, keymap.DiffDown), b.Viewer.Hints())
	if b.Viewer.HasWholeScreen {
		return hints
	}
	return slices.Insert(hints, min(len(hints), 3), b.Keys.HintsFor(keymap.WholeScreen)...)
}

// Cursor implements pane.CursorOwner.
func (b *Browser) Cursor() (x, y int, ok bool) {
	x, y, ok = b.Viewer.Cursor()
	left, top := b.viewerOrigin()
	return left + x, top + y, ok
}

// Handle performs an action of the viewer or the list, and reports whether it was one.
func (b *Browser) Handle(action keymap.Action) bool {
	if b.Viewer.Handle(action) {
		return true
	}
	was := b.List.Index()
	moved := pane.Navigate(&b.List, action)
	if b.List.Index() != was {
		b.Selected()
	}
	return moved
}

// Update takes the mouse, and what is typed in the viewer.
func (b *Browser) Update(msg tea.Msg) {
	mouse, ok := msg.(tea.MouseMsg)
	left, top := b.viewerOrigin()
	switch {
	case !ok:
		b.Viewer.Update(msg)
	case mouse.Mouse().X >= left && mouse.Mouse().Y >= top-1:
		b.Viewer.Update(pane.Shift(mouse, left, top))
	case mouse.Mouse().Y < b.listHeight():
		y := mouse.Mouse().Y
		if i, clicked := pane.HandleListMouse(&b.List, msg, y-y/b.EntryHeight); clicked {
			b.List.Select(i)
			b.Selected()
		}
	default:
		if i, clicked := pane.HandleListMouse(&b.outline, msg, b.listHeight()+1); clicked {
			b.Viewer.Select(i)
		}
	}
}

// View implements pane.Pane.
func (b *Browser) View() []string {
	t := b.Theme
	if b.Width < 8 || b.Height < 3 {
		return t.Block(nil, b.Width, b.Height)
	}
	changes := append([]string{t.Fit(" "+b.Viewer.Title(), b.Viewer.Width)}, b.Viewer.View()...)
	if b.Viewer.HasWholeScreen {
		return changes
	}
	width := b.listWidth()
	var side []string
	first, end := b.List.Visible()
	for i := first; i < end; i++ {
		for _, row := range t.Block(b.Entry(i, width), width, b.EntryHeight) {
			if i == b.List.Index() {
				row = theme.Fill(row, t.Selected)
			}
			side = append(side, row)
		}
	}
	side = t.Block(side, width, b.listHeight())
	if b.stacked() {
		return slices.Concat(side, []string{pane.Rule(t, b.Viewer.titleWithin(width-4), width)}, changes[1:])
	}
	side = append(side, pane.Rule(t, t.Muted.Render(pane.Plural(len(b.Viewer.Files), "file")), width))
	side = append(side, pane.Rows(t, &b.outline, width, b.Height-len(side), t.SelectedBlurred, func(i int) string { return b.Viewer.Draw(i, "", width) })...)
	return pane.Split(t, side, changes)
}
