// Package chat is the pane in which the user talks to an agent, and follows the
// workers of a swarm. It draws the events of core/agent and knows no model.
package chat

import (
	"context"
	"strings"
	"sync"
	"time"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/workspace"
	"kazma/tui/chat/internal/markdown"
	"kazma/tui/internal/pane"
)

// Options connects the pane to the rest of the screen.
type Options struct {
	Service *ide.Service
	Agent   agent.Options
}

// Editor is what the chat needs from the editor.
type Editor interface {
	Status() (status pane.TabStatus, open bool)
	Selection() string
	SelectionLine() int
}

// Model is the pane's state.
type Model struct {
	pane.Base
	editor   Editor
	options  Options
	renderer *markdown.Renderer

	session *agent.Session // nil until it is open
	opening bool
	waiting pane.Callbacks // for the opening to end
	choice  agent.Choice
	// modelErr says why nobody can answer.
	modelErr error
	usage    agent.Usage

	transcript transcript
	input      input
	history    history
	menu       menu

	// turn is nil while the agent is idle. Queued are the messages that wait for it.
	turn    *turn
	queued  []agent.Prompt
	swarm   *agent.Swarm
	workers []agent.Worker // those that have not ended

	inbox              inbox
	listening, ticking bool
	running            sync.WaitGroup
}

// turn is what the agent is doing now.
type turn struct {
	cancel     context.CancelFunc
	cancelling bool
	started    time.Time
	card       ide.ID
	// retry is the wait for another attempt, which ends at retryAt.
	retry   agent.Event
	retryAt time.Time
}

// New returns a pane that opens its conversation on the first ide.Event.
func New(e *pane.Env, editor Editor, options Options) *Model {
	m := &Model{Base: pane.Base{Env: e}, editor: editor, options: options, renderer: markdown.New(e.Theme), inbox: inbox{signal: make(chan struct{}, 1)}}
	m.swarm = agent.NewSwarm(options.Service, options.Agent, m.inbox.put)
	m.options.Agent.Swarm = m.swarm
	m.transcript = newTranscript()
	settings, err := e.Workspace.Config().ChooseModel("")
	m.choice.Label = settings.Name
	m.modelErr = err
	e.KeepUnsent(unsentName, m.unsent)
	e.RecoverUnsent(unsentName, func(text string) {
		m.input.set(strings.TrimSuffix(text+"\n"+m.input.text, "\n"))
	})
	return m
}

// unsentName is what the store and the user call a message that is not sent yet.
const unsentName = "chat message"

// unsent returns all that the user has written and the agent has yet to get.
func (m *Model) unsent() string {
	texts := m.queuedTexts()
	if m.history.back > 0 && m.history.draft != "" {
		texts = append(texts, m.history.draft)
	}
	if m.input.text != "" {
		texts = append(texts, m.input.text)
	}
	return strings.Join(texts, "\n")
}

// HasModel reports whether the user has named a model, and so has a use for the pane.
func (m *Model) HasModel() bool { return m.choice.Label != "" }

// Busy reports whether the agent or a worker is at work.
func (m *Model) Busy() bool { return m.turn != nil || len(m.workers) > 0 }

// Close waits until the agent and the workers have withdrawn their cards. It
// blocks, so call it once the program has ended and the Env's context with it.
func (m *Model) Close() {
	m.running.Wait()
	m.swarm.Close()
	if m.session != nil {
		_ = m.session.Close() // nobody is left to tell
	}
}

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
				m.Complain("%v", err)
				m.waiting.Run()
			}
		}
		var sent []string
		if first {
			sent = loadHistory(ctx, m.Workspace)
		} else {
			_ = before.Close() // its conversation is stored, whatever became of its agent
		}
		return func() {
			m.session = session
			m.opening = false
			m.usage = agent.Usage{}
			m.transcript = newTranscript()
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

// prompt puts a text together with what the user is looking at.
func (m *Model) prompt(text string) agent.Prompt {
	prompt := agent.Prompt{Text: text}
	if open, _ := m.editor.Status(); open.Path != "" {
		prompt.Editor = agent.Editor{
			Path: open.Path, Line: open.Line, Column: open.Column, Unsaved: open.Dirty,
			Selection: m.editor.Selection(), SelectionLine: m.editor.SelectionLine(),
		}
	}
	return prompt
}

// takeInput empties the input, and remembers what it held.
func (m *Model) takeInput() string {
	text := strings.TrimRight(m.input.text, " \t\n")
	m.input.set("")
	m.closeMenu()
	if text != "" {
		m.history.add(m.Env, text)
	}
	return text
}

func (m *Model) send() {
	if text := m.takeInput(); text != "" {
		m.queued = append(m.queued, m.prompt(text))
		m.transcript.scrollToEnd()
		m.sendNextQueued()
	}
}

// sendNextQueued starts the first queued message, if the agent is free.
func (m *Model) sendNextQueued() {
	if m.session == nil && !m.opening {
		m.open(0)
	}
	if m.opening || m.turn != nil || len(m.queued) == 0 {
		return
	}
	prompt, session := m.queued[0], m.session
	ctx, cancel := context.WithCancel(m.Ctx)
	m.queued = m.queued[1:]
	m.turn = &turn{cancel: cancel, started: m.Now}
	m.running.Go(func() {
		defer cancel()
		session.Prompt(ctx, prompt, m.inbox.put)
	})
	m.listen()
	m.tick()
}

// unqueue gives the queued messages back to the input, since they were meant to follow a finished turn.
func (m *Model) unqueue() {
	if len(m.queued) == 0 {
		return
	}
	texts := m.queuedTexts()
	m.queued = nil
	m.input.set(strings.TrimSuffix(strings.Join(append(texts, m.input.text), "\n"), "\n"))
}

// tick keeps the clock and the countdown moving during a turn.
func (m *Model) tick() {
	if m.turn != nil && !m.ticking {
		m.ticking = true
		m.After(time.Second/2, func() {
			m.ticking = false
			m.tick()
		})
	}
}

func (m *Model) queuedTexts() (texts []string) {
	for _, prompt := range m.queued {
		texts = append(texts, prompt.Text)
	}
	return texts
}
