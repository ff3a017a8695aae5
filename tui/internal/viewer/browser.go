package viewer

import (
	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Browser is the body of an overlay that lists entries, such as commits, beside the changes of the selected one.
type Browser struct {
	pane.Base
	Review *Model
	List   theme.List
	// Count is the number of entries, Entry draws one, and Selected is told when another is selected.
	Count    int
	Entry    func(i, width int) string
	Selected func()

	outline theme.List
}

// PreferredSize implements pane.Overlay.
func (b *Browser) PreferredSize(width, height int) (int, int) { return width, height }

func (b *Browser) sideWidth() int  { return min(b.Width*2/5, 54) }
func (b *Browser) listHeight() int { return b.Height * 3 / 5 }

// SetSize implements pane.Pane.
func (b *Browser) SetSize(width, height int) {
	b.Base.SetSize(width, height)
	b.List.Resize(b.Count, b.listHeight())
	b.outline.Resize(len(b.Review.Rows), b.Height-b.listHeight()-1)
	if b.outline.Index() != b.Review.Index() {
		b.outline.Select(b.Review.Index())
	}
	b.Review.Preview.SetSize(b.Width-b.sideWidth()-1, b.Height-1)
}

// Do performs an action of the List, Hunks or Diff scope.
func (b *Browser) Do(action keymap.Action) {
	was := b.List.Index()
	if !pane.Navigate(&b.List, action) {
		b.Review.Do(action)
	} else if b.List.Index() != was {
		b.Selected()
	}
}

// Update takes the mouse.
func (b *Browser) Update(msg tea.Msg) {
	mouse, ok := msg.(tea.MouseMsg)
	switch {
	case !ok:
	case mouse.Mouse().X > b.sideWidth():
		b.Cmd(b.Review.Preview.Diff.Update(msg))
	case mouse.Mouse().Y < b.listHeight():
		if i, clicked := pane.HandleListMouse(&b.List, msg, 0); clicked {
			b.List.Select(i)
			b.Selected()
		}
	default:
		if i, clicked := pane.HandleListMouse(&b.outline, msg, b.listHeight()+1); clicked {
			b.Review.Select(i)
		}
	}
}

// View implements pane.Pane.
func (b *Browser) View() []string {
	t := b.Theme
	width := b.sideWidth()
	preview := b.Review.Preview
	if b.Width < 8 || b.Height < 3 {
		return t.Block(nil, b.Width, b.Height)
	}
	side := pane.Rows(t, &b.List, width, b.listHeight(), t.Selected, func(i int) string { return b.Entry(i, width) })
	side = append(side, pane.Rule(t, t.Muted.Render(pane.Plural(len(b.Review.Files), "file")), width))
	side = append(side, pane.Rows(t, &b.outline, width, b.Height-len(side), t.SelectedBlurred, func(i int) string { return b.Review.Draw(i, "", width) })...)
	rest := b.Width - width - 1
	return pane.Split(t, side, append([]string{t.Fit(" "+preview.Heading(rest), rest)}, preview.View()...))
}
