// Package chat is the pane in which the user talks to an agent, and follows the
// workers of a swarm. It draws the events of core/agent and knows no model.
package chat

import (
	"strings"
	"sync"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/tui/chat/internal/markdown"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/textarea"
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
	waiting pane.Callbacks // called when the conversation has been opened, or has failed to open
	choice  agent.Choice
	// modelErr says why no model or agent is available, or is nil.
	modelErr error
	usage    agent.Usage

	transcript transcript
	input      textarea.Area
	history    history
	menu       menu

	// turn is nil while the agent is idle. Queued holds the messages that wait for the current turn to end.
	turn   *turn
	queued []agent.Prompt
	// lastTurn is the Done event of the conversation's last turn.
	lastTurn agent.Event
	// setup is the step of setting up a model that waits for a server.
	setup pane.Latest
	// rewinds looks for a rewind of the conversation by any process.
	rewinds pane.Latest
	swarm   *agent.Swarm
	workers []agent.Worker // those that have not ended

	// places are those that the last answer names, or nil.
	places *pane.PlaceList

	delivery *delivery // nil unless another pane waits for one

	inbox              inbox
	listening, ticking bool
	running            sync.WaitGroup
}

// New returns a pane that opens its conversation on the first ide.Event.
func New(e *pane.Env, editor Editor, options Options) *Model {
	m := &Model{Base: pane.Base{Env: e}, editor: editor, options: options, renderer: markdown.New(e.Theme), inbox: inbox{signal: make(chan struct{}, 1)}}
	m.options.Agent.Mode = agent.NewModeSetting(e.Workspace.Config().Agent.Mode)
	m.swarm = agent.NewSwarm(options.Service, m.options.Agent, m.inbox.put)
	m.options.Agent.Swarm = m.swarm
	m.transcript = newTranscript()
	settings, err := e.Workspace.Config().ChooseModel("")
	m.choice.Label = settings.Name
	m.modelErr = err
	if name := e.Workspace.Config().DefaultAgent(); name != "" {
		m.choice = agent.Choice{Agent: name, Label: name}
		m.modelErr = nil
	}
	e.KeepUnsent(unsentName, m.unsent)
	e.RecoverUnsent(unsentName, func(text string) {
		m.input.Set(strings.TrimSuffix(text+"\n"+m.input.Text, "\n"))
	})
	return m
}

// unsentName is what the store and the user call a message that is not sent yet.
const unsentName = "chat message"

// unsent returns all that the user has written and the agent has yet to get.
func (m *Model) unsent() string {
	var texts []string
	if m.turn != nil {
		texts = textsOf(m.turn.steering)
	}
	texts = append(texts, textsOf(m.queued)...)
	if m.history.back > 0 && m.history.draft != "" {
		texts = append(texts, m.history.draft)
	}
	if m.input.Text != "" {
		texts = append(texts, m.input.Text)
	}
	return strings.Join(texts, "\n")
}

// HasModel reports whether a model is configured. Without one, the pane starts hidden.
func (m *Model) HasModel() bool { return m.choice.Label != "" }

// Busy reports whether the agent or a worker is at work.
func (m *Model) Busy() bool { return m.turn != nil || len(m.workers) > 0 }

// Close waits until the agent and the workers have withdrawn their cards. It blocks, so call
// it after the program has ended and the Env's context has been cancelled.
func (m *Model) Close() {
	m.running.Wait()
	m.swarm.Close()
	if m.session != nil {
		_ = m.session.Close() // the screen has ended, so an error cannot be shown
	}
}
