package queue

import (
	"slices"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
)

// Select reads the queue again and selects a card. It calls then with whether the card was found.
func (m *Model) Select(id ide.ID, then func(found bool)) {
	release := m.Hold()
	m.reload(func() {
		defer release()
		found := slices.ContainsFunc(m.cards, func(c ide.Card) bool { return c.ID == id })
		then(found)
		if found {
			m.selectCard(id)
			m.syncList()
		}
	})
}

// mostUrgent returns the oldest waiting card, or else the first card. The cards of sandboxes come last, since no agent waits for those.
func (m *Model) mostUrgent() ide.ID {
	if len(m.cards) == 0 {
		return 0
	}
	at := slices.IndexFunc(m.cards, func(c ide.Card) bool { return c.Status == ide.CardPending && c.Tool != ide.SandboxTool })
	if at < 0 {
		at = slices.IndexFunc(m.cards, func(c ide.Card) bool { return c.Status == ide.CardPending })
	}
	return m.cards[max(at, 0)].ID
}

func (m *Model) position() int {
	return slices.IndexFunc(m.cards, func(c ide.Card) bool { return c.ID == m.selected })
}

func (m *Model) selectCard(id ide.ID) {
	if id == m.selected {
		return
	}
	m.selected = id
	m.detail = nil
	m.forecaster = nil
	m.forecast = nil
	m.viewer.Show(viewer.Changes{})
	m.viewer.Undos = pane.UndoStack{}
	m.forecastRequests++
	m.stopReading()
	if id != 0 {
		m.read()
	}
}

// cycle goes to the next card, or to the previous one if by is -1. It wraps around at the ends.
func (m *Model) cycle(by int) {
	if n := len(m.cards); n > 1 {
		m.selectCard(m.cards[(m.position()+by+n)%n].ID)
	} else {
		m.Notify("There is no other card")
	}
}

func (m *Model) stepCard(by int) {
	if at := m.position() + by; at >= 0 && at < len(m.cards) {
		m.selectCard(m.cards[at].ID)
	}
}

// Enlarge gives the whole screen to the viewer, for a card that is about to be selected.
func (m *Model) Enlarge(target ide.Target) { m.viewer.Enlarge(target) }
