package chat

import (
	"context"
	"fmt"
	"slices"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
)

// steer hands the queued messages to the running turn, in order, as far as it takes them.
func (m *Model) steer() {
	for m.isOpen() && m.turn != nil && !m.turn.cancelling && len(m.queued) > 0 && m.session.Steer(m.queued[0]) {
		m.turn.steering = append(m.turn.steering, m.queued[0])
		m.queued = m.queued[1:]
		m.offerToWithdraw()
	}
}

// requeueSteering puts the messages that the turn has not delivered back at the front of the queue.
func (m *Model) requeueSteering() {
	m.queued = append(m.turn.steering, m.queued...)
	m.turn.steering = nil
}

// offerToWithdraw asks what to do with a card that holds up a message. It asks once for each card.
func (m *Model) offerToWithdraw() {
	turn, id := m.turn, m.turn.card
	if id == 0 || id == turn.askedAbout || len(turn.steering) == 0 {
		return
	}
	turn.askedAbout = id
	m.Await(func(ctx context.Context) func() {
		open, _ := m.Workspace.Cards.Open(ctx) // after a failure the card simply goes on waiting
		at := slices.IndexFunc(open, func(card ide.Card) bool { return card.ID == id && card.Status == ide.CardPending })
		if at < 0 {
			return nil
		}
		return func() {
			text := fmt.Sprintf("The agent proposed card %s before your message, and reads that only once the card is settled.\n\n%s", id, open[at].Summary)
			m.Ask("A card is waiting", text,
				pane.Choice{Key: "w", Label: "withdraw the card", Do: func() { m.withdraw(id) }},
				pane.Choice{Key: "k", Label: "keep it, to decide it myself", Do: func() {}})
		}
	})
}

func (m *Model) withdraw(id ide.ID) {
	m.Act(func(ctx context.Context) ide.Result { return m.Workspace.Cards.Overtake(ctx, id, pane.Decider) }, func(ide.Result) { m.Notify("Withdrew card %s", id) })
}
