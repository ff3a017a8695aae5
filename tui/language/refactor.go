package language

import (
	"context"
	"strings"

	"kazma/core/ide"
	"kazma/core/lsp"
	"kazma/tui/internal/pane"
)

// Rename asks for a new name, and proposes the change as a card.
func (m *Model) Rename() {
	old := m.editor.Word()
	if old == "" {
		m.Notify("Put the cursor on the name to change")
		return
	}
	m.PromptSelected("Rename "+old, "Give the new name. Your files are saved first, and the change comes as a card.", old, func(name string) {
		name = strings.TrimSpace(name)
		if name != "" && name != old {
			m.editor.SaveAll(func() { m.rename(name) }) // a rename works on the files on disk
		}
	})
}

func (m *Model) rename(name string) {
	m.propose(func(ctx context.Context, q lsp.Question) ide.Result {
		return m.Workspace.Language.ProposeRename(ctx, q, name)
	})
}

// propose makes a card from the place of the cursor, and shows it unless the user has moved on.
func (m *Model) propose(makeCard func(context.Context, lsp.Question) ide.Result) {
	ask(m, func(ctx context.Context, q lsp.Question) (ide.Result, error) {
		result := makeCard(ctx, q)
		return result, result.Err()
	}, func(q lsp.Question, result ide.Result) {
		if m.cursor() == location(q) {
			m.ShowCard(result.Card)
		}
	})
}

// Actions lists the fixes and refactorings for the cursor or the selection. If the file's server is
// installed but off, it offers to turn that on.
func (m *Model) Actions() {
	from, to := m.editor.SelectionEnds()
	selection := func(q lsp.Question) lsp.Selection {
		q.Line, q.Column = from.Line, from.Column
		return lsp.Selection{Question: q, EndLine: to.Line, EndColumn: to.Column}
	}
	type offer struct {
		server string
		titles []string
	}
	ask(m, func(ctx context.Context, q lsp.Question) (found offer, err error) {
		found.server = m.Workspace.Language.Available(ctx, q.Path)
		if found.server == "" {
			found.titles, err = m.Workspace.Language.Actions(ctx, selection(q))
		}
		return found, err
	}, func(q lsp.Question, found offer) {
		switch {
		case m.cursor() != location(q): // the user has moved on
		case found.server != "":
			m.confirmServer(found.server)
		case len(found.titles) == 0:
			m.Notify("No fixes or refactorings here")
		default:
			m.pickAction(selection(q), found.titles)
		}
	})
}

func (m *Model) pickAction(at lsp.Selection, titles []string) {
	items := make([]pane.Item, len(titles))
	for i, title := range titles {
		makeCard := func(ctx context.Context, _ lsp.Question) ide.Result {
			return m.Workspace.Language.ProposeAction(ctx, at, title)
		}
		items[i] = pane.Item{Label: title, Do: func() { m.editor.SaveAll(func() { m.propose(makeCard) }) }}
	}
	m.Pick("Fix or refactor", "Your files are saved, and the change comes as a card", items, nil)
}
