package chat

import (
	"context"
	"strings"
	"time"

	"kazma/core/agent"
	"kazma/core/ide"
)

// turn is what the agent is doing now.
type turn struct {
	cancel     context.CancelFunc
	cancelling bool
	started    time.Time
	card       ide.ID
	// steering holds the messages that the turn has taken and the model has yet to get.
	steering []agent.Prompt
	// askedAbout is the card that the user was last offered to withdraw.
	askedAbout ide.ID
	// retry is the event that announced another attempt, which will start at retryAt.
	retry   agent.Event
	retryAt time.Time
}

// prompt returns a prompt with the text, and with the editor's current file, cursor and selection.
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

// takeInput empties the input, adds its text to the history, and returns that text.
func (m *Model) takeInput() string {
	text := strings.TrimRight(m.input.Text, " \t\n")
	m.input.Set("")
	m.closeMenu()
	if text != "" {
		m.history.add(m.Env, text)
	}
	return text
}

func (m *Model) send() {
	switch text := m.takeInput(); strings.TrimSpace(text) {
	case "":
		if m.places.Empty() {
			m.OfferSetup()
		} else {
			m.openNextPlace()
		}
	case "/clear":
		m.switchTo(0)
	case "/model":
		m.pickModel(false)
	default:
		m.enqueue(text)
	}
}

// enqueue sends a message: at once if the agent is free, into its turn if that can be steered, and else after it.
func (m *Model) enqueue(text string) {
	// A change of mode must not wait for the turn that it is meant for.
	if name, found := strings.CutPrefix(text, "/mode "); found && m.turn != nil {
		m.setMode(strings.TrimSpace(name))
		return
	}
	m.queued = append(m.queued, m.prompt(text))
	m.transcript.scrollToEnd()
	m.steer()
	m.sendNextQueued()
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

// unqueue moves the queued messages back into the input. They were
// written to follow a turn that has not finished normally.
func (m *Model) unqueue() {
	if len(m.queued) == 0 {
		return
	}
	texts := textsOf(m.queued)
	m.queued = nil
	m.input.Set(strings.TrimSuffix(strings.Join(append(texts, m.input.Text), "\n"), "\n"))
}

func textsOf(prompts []agent.Prompt) (texts []string) {
	for _, prompt := range prompts {
		texts = append(texts, prompt.Text)
	}
	return texts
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

func (m *Model) cancel() {
	m.transcript.scrollToEnd()
	if m.turn != nil {
		m.turn.cancel()
		m.turn.cancelling = true
		m.requeueSteering()
		m.unqueue()
	}
}
