package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Item is one row of a picker. Its Detail is safe to draw.
type Item struct {
	Label, Detail string
	// Keywords are further words, not shown, by which it can be found.
	Keywords string
	Do       func()

	matched []int
}

// picker narrows a list as the user types.
type picker struct {
	Base
	title        string
	prompt       *theme.Prompt
	items, shown []Item
	other        func(text string) Item
	list         theme.List
	// command, if set, gets a first key or paste that starts with a slash.
	command func(tea.Msg)
}

// Pick lets the user choose among items. If other is not nil, it makes an extra, last item from the typed text.
func (e *Env) Pick(title, placeholder string, items []Item, other func(text string) Item) {
	e.Push(&picker{Base: Base{Env: e}, title: title, prompt: theme.NewPrompt(" ›", placeholder), items: items, shown: items, other: other})
}

// PickOrType is Pick over a pane that takes slash commands. If what the user types starts with a
// slash, the picker closes and passes that key or paste to command.
func (e *Env) PickOrType(title, placeholder string, items []Item, command func(tea.Msg)) {
	e.Push(&picker{Base: Base{Env: e}, title: title, prompt: theme.NewPrompt(" ›", placeholder), items: items, shown: items, command: command})
}

func (p *picker) Title() string          { return p.Heading(p.title, "") }
func (p *picker) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Picker} }

func (p *picker) PreferredSize(width, height int) (int, int) {
	return min(width, 76), min(height, max(len(p.items)+3, 6), 20)
}

func (p *picker) SetSize(width, height int) {
	p.Base.SetSize(width, height)
	p.list.Resize(len(p.shown), height-2)
}

func (p *picker) filter() {
	text := strings.TrimSpace(p.prompt.Value())
	p.shown = p.items
	if text != "" {
		p.shown = filterItems(p.items, text)
		if p.other != nil && !slices.ContainsFunc(p.items, func(item Item) bool { return item.Label == text }) {
			p.shown = append(p.shown, p.other(text))
		}
	}
	p.SetSize(p.Width, p.Height)
	p.list.Select(0)
}

func (p *picker) Do(action keymap.Action) {
	switch {
	case Navigate(&p.list, action):
	case action == keymap.PickerClose:
		p.Close(p)
	case action == keymap.PickerConfirm && len(p.shown) > 0:
		p.Close(p)
		p.shown[p.list.Index()].Do()
	}
}

func (p *picker) Update(msg tea.Msg) {
	typed := p.prompt.Update(msg)
	if typed && p.command != nil && strings.HasPrefix(p.prompt.Value(), "/") {
		p.Close(p)
		p.command(msg)
	} else if typed {
		p.filter()
	} else if item, clicked := HandleListMouse(&p.list, msg, 2); clicked {
		p.list.Select(item)
		p.Do(keymap.PickerConfirm)
	}
}

func (p *picker) Cursor() (x, y int, ok bool) {
	_, x = p.prompt.View(p.Theme, p.Width)
	return x, 0, true
}

func (p *picker) View() []string {
	t := p.Theme
	row, _ := p.prompt.View(t, p.Width)
	rows := Rows(t, &p.list, p.Width, p.Height-2, t.Selected, func(i int) string {
		item := p.shown[i]
		label := Highlighted(t, item.Label, theme.Style{}, func(at int) bool { return slices.Contains(item.matched, at) })
		room := max(p.Width/2, p.Width-t.Width(label)-4)
		return t.Spread(" "+label, " "+t.Muted.Render(t.Tail(item.Detail, room))+" ", p.Width)
	})
	if len(p.shown) == 0 {
		rows = p.EmptyState(p.Width, p.Height-2, "Nothing matches")
	}
	return append([]string{row, Rule(t, "", p.Width)}, rows...)[:p.Height]
}
