package chat

import (
	"context"
	"errors"
	"strings"

	"kazma/core/agent"
)

// delivery is a message from another pane, which wants to know when the agent has it.
type delivery struct {
	text      string
	delivered func()
	// asked is set while the model is being asked with the text.
	asked bool
}

// Deliver implements pane.Chat.
func (m *Model) Deliver(text string, delivered func()) {
	text = strings.TrimSpace(text)
	m.delivery = &delivery{text: text, delivered: delivered}
	m.queued = append(m.queued, agent.Prompt{Text: text})
	m.transcript.scrollToEnd()
	m.steer()
	m.sendNextQueued()
}

// SendOutput implements pane.Chat.
func (m *Model) SendOutput(text, command, output string) {
	m.queued = append(m.queued, agent.Prompt{Text: text, Attachments: []agent.Attachment{{Name: "output of " + command, Text: output}}})
	m.transcript.scrollToEnd()
	m.steer()
	m.sendNextQueued()
}

// Delivering implements pane.Chat.
func (m *Model) Delivering() bool { return m.delivery != nil && (m.turn != nil || len(m.queued) > 0) }

// followDelivery counts a message as delivered once the agent answers after it was asked. A message
// that went back into the input, because the turn before it failed, still counts when it is sent from there.
func (m *Model) followDelivery(event agent.Event) {
	d := m.delivery
	answers := event.Type == agent.Text || event.Type == agent.Thought || event.Type == agent.Called || event.Stop == agent.Finished
	switch {
	case d == nil:
	case (event.Type == agent.Asked || event.Type == agent.Steered) && strings.Contains(event.Text, d.text):
		d.asked = true
	case d.asked && answers:
		m.delivery = nil
		d.delivered()
	case d.asked && event.Type == agent.Done:
		m.delivery = nil
		m.ShowError("The agent did not answer, so your comments are still unsent")
	}
}

// DraftCommitMessage implements pane.Chat.
func (m *Model) DraftCommitMessage(ctx context.Context, then func(text string, err error)) {
	draft := func() {
		session := m.session
		if session == nil {
			then("", errors.New("the conversation cannot be opened"))
			return
		}
		m.Go(func(context.Context) func() {
			text, err := session.DraftCommitMessage(ctx)
			return func() { then(text, err) }
		})
	}
	if m.opening {
		m.waiting = append(m.waiting, draft)
	} else {
		draft()
	}
}
