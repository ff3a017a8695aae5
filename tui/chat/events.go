package chat

import (
	"cmp"
	"context"
	"sync"
	"time"

	"kazma/core/agent"
	"kazma/tui/internal/pane"
)

// batchInterval is the least time between two batches of events, so that a fast
// model cannot crowd out the keyboard.
const batchInterval = 20 * time.Millisecond

// inbox carries events from the agent's goroutines to Update, and never makes them wait.
type inbox struct {
	signal chan struct{}

	mu     sync.Mutex
	events []agent.Event
}

func (b *inbox) put(event agent.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, event)
	select {
	case b.signal <- struct{}{}:
	default:
	}
}

func (b *inbox) take() (events []agent.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events = b.events
	b.events = nil
	return events
}

// listen follows the inbox from now on.
func (m *Model) listen() {
	if m.listening {
		return
	}
	m.listening = true
	m.Go(func(ctx context.Context) func() {
		select {
		case <-ctx.Done():
			return nil
		case <-m.inbox.signal:
		}
		return func() {
			for _, event := range m.inbox.take() {
				m.receive(event)
			}
			m.After(batchInterval, func() {
				m.listening = false
				m.listen()
			})
		}
	})
}

// receive takes in an event as it happens.
func (m *Model) receive(event agent.Event) {
	if event.Worker != "" {
		m.receiveFromWorker(event)
		return
	}
	m.record(event)
	m.turn.retry = agent.Event{}
	switch event.Type {
	case agent.Retrying:
		m.turn.retry = event
		m.turn.retryAt = m.Now.Add(time.Duration(event.Retry.Seconds * float64(time.Second)))
	case agent.Carded:
		m.turn.card = event.Card
	case agent.Returned:
		m.turn.card = 0
	case agent.Opened:
		m.openFile(event.Call)
	case agent.Done:
		// What was sent after the user cancelled is meant to follow that.
		if event.Stop != agent.Finished && !m.turn.cancelling {
			m.unqueue()
		}
		m.turn = nil
		m.readWorkers()
		if event.Text != "" && !m.Focused {
			m.Complain("The agent stopped: %s", event.Text)
		}
		m.sendNextQueued()
	}
}

// record takes in an event, new or stored.
func (m *Model) record(event agent.Event) {
	m.usage = cmp.Or(event.Usage, m.usage)
	m.transcript.add(event)
}

func (m *Model) openFile(call *agent.Call) {
	m.Await(func(ctx context.Context) func() {
		name, err := m.Workspace.Files.Name(ctx, call.Path)
		return func() {
			if err != nil {
				m.Complain("%v", err)
			} else {
				m.Open(pane.Location{Path: name, Line: call.Line})
			}
		}
	})
}
