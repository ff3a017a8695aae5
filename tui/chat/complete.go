package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/agent/slash"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// maxSuggestions is the most files that the menu offers.
const maxSuggestions = 20

// menu lists completions for the text between start and the cursor.
type menu struct {
	items  []suggestion
	start  int
	list   theme.List
	lookup pane.Latest
	// truncated is set when more files match than the menu lists.
	truncated bool
}

type suggestion struct{ text, about string }

func (m *Model) closeMenu() {
	m.menu.items = nil
	m.menu.lookup.Stop()
}

// suggest fills the menu for the word at the cursor. With accept, it takes the best suggestion at once.
func (m *Model) suggest(accept bool) {
	before := m.input.Text[:m.input.Cursor]
	start := strings.LastIndexAny(before, " \t\n(") + 1
	show := func(start int, items []suggestion, truncated bool) {
		m.menu.truncated = truncated
		m.menu.items = items
		m.menu.start = start
		m.menu.list.Resize(len(items), len(items))
		m.menu.list.Select(0)
		if accept && len(items) > 0 {
			m.accept()
		}
	}
	query, isFile := strings.CutPrefix(before[start:], "@")
	if !isFile {
		m.closeMenu()
		var items []suggestion
		offer := func(prefix string, usages []slash.Usage) {
			for _, usage := range usages {
				if text := prefix + usage.Name; before != "" && strings.HasPrefix(text, before) {
					items = append(items, suggestion{text, strings.TrimSpace(usage.Args + "  " + usage.About)})
				}
			}
		}
		offer("/", slash.Habits())
		offer("/ide ", slash.Usages())
		show(0, items, false)
		return
	}
	if m.menu.start != start {
		m.menu.items = nil
	}
	begin := m.menu.lookup.Go
	if accept {
		begin = m.menu.lookup.Await
	}
	begin(m.Env, func(ctx context.Context) func() {
		matches, more, _ := m.Workspace.Search.Files(ctx, query, maxSuggestions) // after an error the user can still type the path
		items := make([]suggestion, len(matches))
		for i, match := range matches {
			items[i].text = "@" + match.Path
			if strings.ContainsAny(match.Path, " \t") {
				items[i].text = `@"` + match.Path + `"`
			}
		}
		return func() { show(start, items, more) }
	})
}

func (m *Model) accept() {
	m.input.Replace(m.menu.start, m.menu.items[m.menu.list.Index()].text+" ")
	m.closeMenu()
}

// inMenu performs the actions that mean something else while the menu is open.
func (m *Model) inMenu(action keymap.Action) bool {
	if len(m.menu.items) == 0 {
		return false
	}
	typed := m.input.Text[m.menu.start:m.input.Cursor]
	whole := typed == "/ide" || slices.ContainsFunc(m.menu.items, func(s suggestion) bool { return s.text == typed })
	switch {
	case action == keymap.ChatUp:
		m.menu.list.Move(-1)
	case action == keymap.ChatDown:
		m.menu.list.Move(1)
	case action == keymap.ChatCancel:
		m.closeMenu()
	case action == keymap.ChatSend && (whole && m.menu.list.Index() == 0 || m.menu.lookup.Busy()):
		return false
	case action == keymap.ChatComplete && m.menu.lookup.Busy(): // the menu still shows suggestions for what was typed earlier
		m.suggest(true)
	case action == keymap.ChatComplete, action == keymap.ChatSend:
		m.accept()
	default:
		m.closeMenu()
		return false
	}
	return true
}

// menuRows draws the menu, which lies over the end of the transcript.
func (m *Model) menuRows(height int) []string {
	if height == 0 || len(m.menu.items) == 0 || !m.Focused {
		return nil
	}
	t := m.Theme
	var footer []string
	if m.menu.truncated && height > 1 {
		note := fmt.Sprintf("   The best %d files; type more to see others", maxSuggestions)
		footer = []string{t.Fit(t.Muted.Render(note), m.Width)}
	}
	height = min(height-len(footer), len(m.menu.items), 10)
	m.menu.list.Resize(len(m.menu.items), height)
	rows := pane.Rows(t, &m.menu.list, m.Width, height, t.Selected, func(i int) string {
		item := m.menu.items[i]
		return "   " + t.Tail(visible.Line(item.text), m.Width-4) + "  " + t.Muted.Render(item.about)
	})
	rows = append(rows, footer...)
	for i := range rows {
		rows[i] = theme.Fill(rows[i], t.Popup)
	}
	return rows
}
