package language

import (
	"context"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// Servers offers to turn each language server on or off for this workspace.
func (m *Model) Servers() {
	m.Await(func(ctx context.Context) func() {
		servers, err := m.Workspace.Language.Servers(ctx)
		return func() {
			if err != nil {
				m.ShowError("%v", err)
				return
			}
			items := make([]pane.Item, len(servers))
			for i, s := range servers {
				items[i] = pane.Item{Label: s.Name, Detail: "on", Do: func() { m.enable(s.Name, false) }}
				if !s.Enabled {
					items[i].Detail = "off"
					items[i].Do = func() { m.confirmServer(s.Name) }
				}
			}
			m.Pick("Language servers", "Enter turns one on or off", items, nil)
		}
	})
}

func (m *Model) confirmServer(name string) {
	m.Ask("Turn on "+visible.Line(name)+"?", "A language server runs with your rights, and can run this workspace's code.",
		pane.Choice{Key: "y", Label: "Turn it on here", Do: func() { m.enable(name, true) }})
}

// offerServer says, once in a workspace, that a server for a file is installed. It asks no question,
// because the user may be typing already.
func (m *Model) offerServer(path string) {
	m.Go(func(ctx context.Context) func() {
		server, err := m.Workspace.Language.Offer(ctx, path)
		if err != nil || server == "" {
			return nil // a store that fails is reported by whatever the user does next
		}
		return func() {
			m.Notify("%s is installed. %s turns it on, for type errors and fixes", server, m.Keys.Key(keymap.CodeActions))
		}
	})
}

func (m *Model) enable(name string, on bool) {
	m.Try(func(ctx context.Context) error { return m.Workspace.Language.EnableServer(ctx, name, on) }, func() {
		m.Notify("%s is %s in this workspace", name, map[bool]string{true: "on", false: "off"}[on])
		for _, path := range m.editor.Paths() {
			m.check(path)
		}
	})
}
