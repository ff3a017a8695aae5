package queue

import (
	"slices"

	"kazma/core/ide"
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
