package queue

import (
	"context"
	"slices"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

func (m *Model) reload(after ...func()) {
	m.listing.Go(m.Env, func() pane.Work {
		watched := m.watched
		return func(ctx context.Context) func() {
			cards, err := m.Workspace.Cards.Open(ctx)
			if watched != 0 && !slices.ContainsFunc(cards, func(c ide.Card) bool { return c.ID == watched }) {
				if ended, err := m.Workspace.Cards.Show(ctx, watched); err == nil {
					cards = append(cards, ended.Card)
				}
			}
			return func() {
				if err != nil {
					m.ShowError("Cannot read the cards: %v", err)
					return
				}
				m.setCards(cards)
			}
		}
	}, after...)
}

// belongs reports whether a card belongs in the pane. The user's own actions have
// nothing to decide, but a commit or a push may run long, and can be cancelled here.
func (m *Model) belongs(c ide.Card) bool {
	if c.Kind != ide.KindProposal {
		return c.Status == ide.CardRunning && !ide.LookupTool(c.Tool).Quick
	}
	return c.Status.Open() || c.ID == m.watched && c.Status != ide.CardRejected && c.Status != ide.CardWithdrawn
}

func (m *Model) setCards(cards []ide.Card) {
	m.cards = slices.DeleteFunc(cards, func(c ide.Card) bool { return !m.belongs(c) })
	var arrived *ide.Card
	for i, c := range m.cards {
		if c.ID > m.newest && c.Status == ide.CardPending {
			m.newest = c.ID
			arrived = &m.cards[i]
		}
	}
	if arrived != nil && m.loaded {
		m.Send(ArrivedMsg{*arrived})
	}
	m.loaded = true
	for id := range m.unconfined {
		if !slices.ContainsFunc(m.cards, func(c ide.Card) bool { return c.ID == id }) {
			delete(m.unconfined, id)
		}
	}
	switch at := m.position(); {
	case at < 0 || arrived != nil && !m.cards[at].Status.Open():
		m.selectCard(m.oldest())
	case m.choosing() && m.cards[at].Status == ide.CardApplying:
		m.detail.Status = ide.CardApplying // its files are the same, and may be many
	case m.storing: // the cards are listed again once the choice is stored
	case m.detail == nil || m.detail.Revision != m.cards[at].Revision || m.detail.Status != m.cards[at].Status || m.cards[at].Status == ide.CardRunning:
		m.read()
	}
	m.syncList()
}

// read fetches the selected card. If the pane has the focus and the card is not shown yet, input is held.
func (m *Model) read() {
	id, start := m.selected, m.reading.Go
	if m.detail == nil && m.Focused {
		start = m.reading.Await
	}
	start(m.Env, func(ctx context.Context) func() {
		detail, err := m.Workspace.Cards.Show(ctx, id)
		if err != nil {
			return func() { m.review.Show(viewer.ErrorPage("Card "+id.String(), err)) }
		}
		changes := viewer.Card(detail)
		return func() { m.refresh(detail, changes) }
	})
}

// refresh shows a card that was read again. If it was changed elsewhere, it
// must be visible again for a moment before it can be decided.
func (m *Model) refresh(detail ide.Detail, changes viewer.Changes) {
	if m.choosing() && detail.Status == ide.CardPending {
		if m.storing || detail.Revision == m.detail.Revision {
			return
		}
		if !m.beingEdited() { // a card being edited here changes with the typing, and cannot be accepted anyway
			m.review.Preview.MarkUnseen()
			if m.Focused {
				m.Notify("Card %s was changed in another window", detail.ID)
			}
		}
	}
	m.show(detail, changes)
}

func (m *Model) show(detail ide.Detail, changes viewer.Changes) {
	was := m.detail
	m.detail = &detail
	m.forecaster = m.Workspace.Cards.Forecaster(detail)
	if was == nil {
		m.review.Show(changes)
		m.review.Preview.MarkUnseen()
	} else {
		m.review.Refresh(changes)
	}
	if detail.Status == ide.CardRunning && detail.Kind == ide.KindProposal && detail.Plan.Runs() {
		m.watched = detail.ID
	}
	if detail.Plan.Runs() && detail.Status != ide.CardPending && (was == nil || was.Status == ide.CardPending) {
		m.review.Select(0)
		m.review.Do(keymap.DiffBottom)
	}
	m.syncList()
	m.updateForecast()
}
