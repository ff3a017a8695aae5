package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"kazma/core/agent"
	"kazma/core/ide"
)

// pageChat is the conversation that every page on one workspace shows. Its turns belong to the
// server, so they go on when a page is closed or loses its connection.
type pageChat struct {
	server *Server
	ws     *ide.Workspace

	mu sync.Mutex
	// session is nil until the first message of a new conversation.
	session      *agent.Session
	conversation ide.ID
	// transcript names the list of events. It changes when the list is replaced and not just added to.
	transcript string
	events     []agent.Event
	// cancel is set while a turn runs.
	cancel func()
	// waiting holds the messages that the agent has not got yet, oldest first.
	waiting []*chatMessage
	// sending is the message of the running turn.
	sending *chatMessage
}

// chatMessage is a message of the user on its way to the agent.
type chatMessage struct {
	prompt agent.Prompt
	// choice says who answers. If it is nil, the one who answered last does.
	choice *agent.Choice
	// delivered is set for a message of comments, and called once the agent has it.
	delivered func()
	// steered says that the running turn has taken the message, and will pass it on at its next step.
	steered bool
}

var errTurnRunning = errors.New("the agent is in the middle of a turn; wait for it, or stop it")

// pageChat returns the chat of the request's workspace.
func (c *call) pageChat() *pageChat {
	chat, _ := c.chats.LoadOrStore(c.ws, &pageChat{server: c.Server, ws: c.ws, transcript: rand.Text()})
	return chat.(*pageChat)
}

// open shows a stored conversation, or with id 0 a new one.
func (p *pageChat) open(id ide.ID) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.openLocked(id)
}

func (p *pageChat) openLocked(id ide.ID) error {
	if p.cancel != nil {
		return errTurnRunning
	}
	session, err := p.server.openSession(p.ws, id)
	if err != nil {
		return err
	}
	p.closeSession()
	p.session = session
	p.conversation = id
	p.events = session.History()
	p.transcript = rand.Text()
	p.server.chatChanged.notify()
	return nil
}

func (p *pageChat) closeSession() {
	if p.session != nil {
		_ = p.session.Close() // its conversation is stored
	}
}

// followRewind goes on with the conversation that a rewind, or its undo, has put in this one's place.
func (p *pageChat) followRewind(ctx context.Context) error {
	if p.session == nil || p.cancel != nil {
		return nil
	}
	if next := p.session.Successor(ctx); next != 0 {
		return p.openLocked(next)
	}
	return nil
}

// send starts a turn. During a turn, the message steers it, or else waits for its end.
func (p *pageChat) send(ctx context.Context, message *chatMessage) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	hasComments := func(m *chatMessage) bool { return m != nil && m.delivered != nil }
	if hasComments(message) && (hasComments(p.sending) || slices.ContainsFunc(p.waiting, hasComments)) {
		return errors.New("your comments are still on their way to the agent; wait until it has read them")
	}
	defer p.server.chatChanged.notify()
	if p.cancel != nil {
		inOrder := !slices.ContainsFunc(p.waiting, func(m *chatMessage) bool { return !m.steered })
		message.steered = inOrder && p.session.Steer(message.prompt)
		p.waiting = append(p.waiting, message)
		return nil
	}
	if p.session == nil {
		if err := p.openLocked(0); err != nil {
			return err
		}
	}
	if err := p.followRewind(ctx); err != nil {
		return err
	}
	return p.start(message)
}

func (p *pageChat) start(message *chatMessage) error {
	if message.choice != nil {
		if err := p.session.Use(*message.choice); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithCancel(p.server.lifetime)
	p.cancel = cancel
	p.sending = message
	session := p.session
	p.server.commands.Go(func() {
		defer cancel()
		session.Prompt(ctx, message.prompt, p.record)
	})
	return nil
}

// record adds an event of the running turn.
func (p *pageChat) record(event agent.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.server.chatChanged.notify()
	p.events = append(p.events, event)
	switch event.Type {
	case agent.Text, agent.Thought, agent.Called:
		p.sending.markDelivered()
	case agent.Steered:
		if len(p.waiting) > 0 {
			p.waiting[0].markDelivered()
			p.waiting = p.waiting[1:]
		}
	case agent.Done:
		p.endTurn(event)
	}
}

func (m *chatMessage) markDelivered() {
	if m.delivered != nil {
		m.delivered()
		m.delivered = nil
	}
}

// endTurn starts the next turn with the oldest message that still waits.
func (p *pageChat) endTurn(done agent.Event) {
	if done.Stop == agent.Finished {
		p.sending.markDelivered()
	}
	p.conversation = cmp.Or(done.Conversation, p.conversation)
	p.cancel = nil
	p.sending = nil
	for _, message := range p.waiting {
		message.steered = false
	}
	for len(p.waiting) > 0 && p.cancel == nil && p.server.lifetime.Err() == nil {
		next := p.waiting[0]
		p.waiting = p.waiting[1:]
		if err := p.start(next); err != nil {
			p.events = append(p.events, agent.Event{Type: agent.Asked, Text: next.prompt.Text}, agent.Event{Type: agent.Done, Stop: agent.Failed, Text: err.Error()})
		}
	}
}

// stop cancels the running turn. It returns the typed messages that the agent has not got, which are not sent.
func (p *pageChat) stop() (unsent []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, message := range p.waiting {
		if message.delivered == nil {
			unsent = append(unsent, message.prompt.Text)
		}
	}
	p.waiting = nil
	if p.cancel != nil {
		p.cancel()
	}
	return unsent
}

// state returns the chat with its events from an index on, or with all of them if transcript is not the current one.
func (p *pageChat) state(ctx context.Context, transcript string, from int) (fields, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.followRewind(ctx); err != nil {
		return nil, err
	}
	if transcript != p.transcript || from < 0 || from > len(p.events) {
		from = 0
	}
	waiting := []string{}
	for _, message := range p.waiting {
		waiting = append(waiting, message.prompt.Text)
	}
	return fields{
		"conversation": p.conversation, "transcript": p.transcript, "from": from, "events": nonNil(p.events[from:]),
		"running": p.cancel != nil, "waiting": waiting,
	}, nil
}
