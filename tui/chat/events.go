package chat

import (
	"cmp"
	"context"
	"sync"
	"time"

	"kazma/core/agent"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// batchInterval is the minimum time between two batches of events, so that a fast model cannot delay keystrokes.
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

// listen starts passing the inbox's events to receive, unless that is already running.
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

// receive handles a live event from the agent or a worker.
func (m *Model) receive(event agent.Event) {
	if event.Worker != "" {
		m.receiveFromWorker(event)
		return
	}
	m.followDelivery(event)
	m.record(event)
	m.turn.retry = agent.Event{}
	switch event.Type {
	case agent.Retrying:
		m.turn.retry = event
		m.turn.retryAt = m.Now.Add(time.Duration(event.Retry.Seconds * float64(time.Second)))
	case agent.ApprovalRequested:
		m.turn.card = event.Card
		m.offerToWithdraw()
	case agent.Returned:
		m.turn.card = 0
	case agent.Asked:
		m.steer()
	case agent.Steered:
		m.turn.steering = m.turn.steering[min(len(m.turn.steering), 1):]
	case agent.Opened:
		m.openFile(event.Call)
	case agent.Done:
		m.requeueSteering()
		if m.isOpen() {
			m.choice, m.modelErr = m.session.Using() // /model may have changed it
		}
		// Messages sent after the user cancelled are meant to run next, so they stay in the queue.
		if event.Stop != agent.Finished && !m.turn.cancelling {
			m.unqueue()
		}
		m.turn = nil
		m.readWorkers()
		m.listPlaces()
		if event.Text != "" && !m.Focused {
			m.ShowError("The agent stopped: %s", event.Text)
		} else if event.Change.Files > 0 && !m.Focused {
			m.Notify("%s; %s reviews it", describeChange(event), m.Keys.Key(keymap.Review))
		}
		m.sendNextQueued()
	}
}

// record adds a live or stored event to the transcript, and updates the token usage.
func (m *Model) record(event agent.Event) {
	m.usage = cmp.Or(event.Usage, m.usage)
	m.transcript.add(event)
	if event.Type == agent.Done && event.Turn != 0 {
		m.lastTurn = event
	}
	if event.Change.Files > 0 {
		m.transcript.push(turnEnded, describeChange(event))
	}
}

func (m *Model) openFile(call *agent.Call) {
	m.Await(func(ctx context.Context) func() {
		name, err := m.Workspace.Files.Name(ctx, call.Path)
		return func() {
			if err != nil {
				m.ShowError("%v", err)
			} else {
				m.Open(pane.Location{Path: name, Line: call.Line})
			}
		}
	})
}
