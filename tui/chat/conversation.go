package chat

import (
	"context"

	"github.com/dustin/go-humanize"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/core/workspace"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

func (m *Model) scope(ctx context.Context) context.Context {
	return workspace.WithScope(ctx, m.Workspace.Root(), "the screen's")
}

// open starts a conversation, or with an id resumes one. Messages sent meanwhile wait for it.
func (m *Model) open(id ide.ID) {
	before := m.session
	choice := m.choice
	first := m.session == nil
	m.opening = true
	m.Go(func(ctx context.Context) func() {
		session, err := agent.Open(m.scope(ctx), m.options.Service, id, m.options.Agent)
		if err != nil {
			return func() {
				m.opening = false
				m.unqueue()
				m.ShowError("%v", err)
				m.waiting.Run()
			}
		}
		var sent []string
		if first {
			sent = loadHistory(ctx, m.Workspace)
		} else {
			_ = before.Close() // the conversation is already stored, so an error loses nothing
		}
		return func() {
			m.session = session
			m.opening = false
			m.usage = agent.Usage{}
			m.transcript = newTranscript()
			m.lastTurn = agent.Event{}
			m.places = nil
			m.history.prepend(sent)
			for _, event := range session.History() {
				m.record(event)
			}
			m.use(choice)
			m.waiting.Run()
			m.sendNextQueued()
		}
	})
}

// isOpen reports whether a conversation is open and is not being replaced by another.
func (m *Model) isOpen() bool { return m.session != nil && !m.opening }

// deferUntilOpen runs an action once a conversation is open, and holds input
// until then. It starts a new conversation if none is being opened.
func (m *Model) deferUntilOpen(action func()) {
	if !m.opening {
		m.open(0)
	}
	m.waiting = append(m.waiting, m.Hold(), func() {
		if m.session != nil {
			action()
		}
	})
}

func (m *Model) use(choice agent.Choice) {
	m.modelErr = m.session.Use(choice)
	if m.modelErr == nil {
		m.choice, m.modelErr = m.session.Using()
	}
}

// switchTo resumes a conversation, or starts a new one if id is 0.
func (m *Model) switchTo(id ide.ID) {
	switch {
	case m.turn != nil:
		m.Notify("The agent is still working; %s cancels the turn", m.Keys.Key(keymap.ChatCancel))
	case m.isOpen():
		m.open(id)
	default:
		m.deferUntilOpen(func() { m.switchTo(id) })
	}
}

func (m *Model) pickConversation() {
	m.Await(func(ctx context.Context) func() {
		all, err := m.Workspace.Conversations.List(ctx)
		return func() {
			var items []pane.Item
			for _, c := range all {
				items = append(items, pane.Item{Label: c.Title, Detail: c.Worker + " " + humanize.Time(c.Updated), Do: func() { m.switchTo(c.ID) }})
			}
			switch {
			case err != nil:
				m.ShowError("%v", err)
			case len(items) == 0:
				m.Notify("This workspace has no conversations yet")
			default:
				m.Pick("Conversations", "Which one?", items, nil)
			}
		}
	})
}

// pickModel lists the models and agents in the config. If ask is set, it also asks the server for its models.
func (m *Model) pickModel(ask bool) {
	if m.needsSetup() && len(m.Workspace.Config().Models) == 0 {
		m.setUp()
		return
	}
	if !m.isOpen() {
		m.deferUntilOpen(func() { m.pickModel(ask) })
		return
	}
	session := m.session
	m.Await(func(ctx context.Context) func() {
		choices, err := session.Choices(ctx, ask)
		return func() {
			if err != nil {
				m.ShowError("%v", err)
				return
			}
			choose := func(choice agent.Choice) func() {
				return func() {
					m.use(choice)
					if m.modelErr != nil {
						m.ShowError("%v", m.modelErr)
					} else {
						m.Notify("%s answers from the next message on", m.choice.Label)
					}
				}
			}
			var items []pane.Item
			for _, choice := range choices {
				items = append(items, pane.Item{Label: choice.Label, Detail: visible.Line(choice.About), Do: choose(choice)})
			}
			items = append(items, pane.Item{Label: "Set up the default model or agent…", Do: m.setUp})
			if !ask {
				items = append(items, pane.Item{Label: "List the server's models…", Do: func() { m.pickModel(true) }})
			}
			m.Pick("Model", "A name from the list, or any that the server knows", items, func(name string) pane.Item {
				return pane.Item{Label: "Use " + name, Do: choose(agent.Choice{Model: name})}
			})
		}
	})
}
