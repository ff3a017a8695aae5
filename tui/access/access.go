// Package access is the overlay that shows what agents may reach outside the
// workspace and run without asking, and lets the user add to it and revoke it.
package access

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Model is the overlay's state. It lists the grants, then the rules.
type Model struct {
	pane.Base
	grants  []ide.Grant
	rules   []ide.Rule
	list    theme.List
	listing pane.Reload
}

// New returns the overlay.
func New(e *pane.Env) *Model {
	m := &Model{Base: pane.Base{Env: e}}
	m.reload(e.Hold())
	return m
}

// Title implements pane.Pane.
func (m *Model) Title() string { return m.Heading("Access", "extra roots, grants and rules") }

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Grants, keymap.List} }

func (m *Model) count() int { return len(m.grants) + len(m.rules) }

// PreferredSize implements pane.Overlay.
func (m *Model) PreferredSize(width, height int) (int, int) {
	return min(width, 100), min(height, max(m.count(), 8))
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	m.list.Resize(m.count(), height)
}

func (m *Model) reload(after ...func()) {
	m.listing.Go(m.Env, func() pane.Work {
		return func(ctx context.Context) func() {
			grants, err := m.Workspace.Access.Grants(ctx)
			rules, rulesErr := m.Workspace.Access.Rules(ctx)
			return func() {
				err = errors.Join(err, rulesErr)
				if err != nil {
					m.ShowError("%v", err)
				}
				m.grants = grants
				m.rules = rules
				m.SetSize(m.Width, m.Height)
			}
		}
	}, after...)
}

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	if event, ok := msg.(ide.Event); ok && event.Cards {
		m.reload()
	} else if i, clicked := pane.HandleListMouse(&m.list, msg, 0); clicked {
		m.list.Select(i)
	}
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	switch i := m.list.Index(); {
	case pane.Navigate(&m.list, action):
	case action == keymap.ListBack:
		m.Close(m)
	case action == keymap.AddReadRoot:
		m.add("read")
	case action == keymap.AddWriteRoot:
		m.add("write")
	case i < len(m.grants):
		grant := m.grants[i]
		m.change("Revoked access to "+grant.Path, func(ctx context.Context) error { return m.Workspace.Access.Revoke(ctx, grant.ID.String()) })
	case i < m.count():
		rule := m.rules[i-len(m.grants)]
		m.change(strings.Join(rule.Words, " ")+" will ask again", func(ctx context.Context) error { return m.Workspace.Access.RemoveRule(ctx, rule.ID) })
	}
}

func (m *Model) add(mode string) {
	m.Prompt("Add an extra root", "Give the absolute path of a folder that agents may "+mode+" until you revoke it.", "", func(dir string) {
		m.change("Agents may now "+mode+" "+dir, func(ctx context.Context) error {
			_, err := m.Workspace.Access.AddRoot(ctx, ide.Grant{Path: dir, Mode: mode})
			return err
		})
	})
}

// change makes a change, and if it succeeds shows the notice and reads the list again.
func (m *Model) change(notice string, call func(context.Context) error) {
	m.Try(call, func() {
		m.Notify("%s", notice)
		m.reload(m.Hold())
	})
}

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	if m.count() == 0 {
		return m.EmptyState(m.Width, m.Height, "Agents reach only this workspace, and every command asks", "",
			fmt.Sprintf("%s adds a folder to read, and %s one to write.", m.Keys.Key(keymap.AddReadRoot), m.Keys.Key(keymap.AddWriteRoot)),
			m.Keys.Key(keymap.AlwaysAllow)+" on a command's card adds a rule.")
	}
	return pane.Rows(t, &m.list, m.Width, m.Height, t.Selected, func(i int) string {
		kind, what, until := "run", "", "always allowed"
		if i < len(m.grants) {
			g := m.grants[i]
			kind = g.Mode
			what = g.Path
			until = strings.TrimSpace(fmt.Sprintf("extra root %.20s", g.Label))
			if !g.Expires.IsZero() {
				until = "until " + g.Expires.Local().Format(time.Kitchen)
			}
		} else {
			what = strings.Join(m.rules[i-len(m.grants)].Words, " ") + " …"
		}
		until = " " + t.Muted.Render(visible.Line(until)) + " "
		return t.Spread(" "+t.Fit(t.Accent.Render(kind), 6)+t.Tail(visible.Line(what), m.Width-7-t.Width(until)), until, m.Width)
	})
}
