package queue

import (
	"context"
	"slices"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
)

func (m *Model) reload(after ...func()) {
	m.listing.Go(m.Env, func() pane.Work {
		watched := m.watched
		return func(ctx context.Context) func() {
			cards, err := m.Workspace.Cards.Open(ctx)
			sandboxes, _ := m.Workspace.Sandboxes.List(ctx) // the cards can be decided without them
			ended, found := m.lastEnded(ctx, watched, cards)
			if found {
				cards = append(cards, ended)
			}
			return func() {
				if err != nil {
					m.ShowError("Cannot read the cards: %v", err)
					return
				}
				if found && m.watched == watched && ended.ID != watched {
					m.watched = ended.ID
					m.ClearNotice(m.failure)
				}
				m.sandboxes = sandboxes
				m.setCards(cards)
			}
		}
	}, after...)
}

// lastEnded returns the watched command if that has ended. If another command has ended since, as when a
// rule allowed it, it returns that one, so that the pane does not go on showing an outdated result.
func (m *Model) lastEnded(ctx context.Context, watched ide.ID, open []ide.Card) (ide.Card, bool) {
	const recent = 50
	if watched == 0 || slices.ContainsFunc(open, func(c ide.Card) bool { return c.ID == watched }) {
		return ide.Card{}, false
	}
	finished, _ := m.Workspace.Cards.History(ctx, recent) // without them, the watched command stays
	for _, c := range finished {
		ran := c.Kind == ide.KindProposal && c.Plan.Runs() && c.Status != ide.CardRejected && c.Status != ide.CardWithdrawn
		if ran && !slices.ContainsFunc(open, func(o ide.Card) bool { return o.ID == c.ID }) {
			return c, true
		}
	}
	detail, err := m.Workspace.Cards.Show(ctx, watched)
	return detail.Card, err == nil
}

// belongs reports whether a card belongs in the pane. The user's own actions have nothing to decide, and the
// run pane shows the jobs of this process. An agent's job in another process can be cancelled here.
func (m *Model) belongs(c ide.Card) bool {
	if c.Kind != ide.KindProposal {
		own := c.Source == ide.User().Source || slices.ContainsFunc(m.Workspace.Jobs.List(), func(job *ide.Job) bool { return job.ID == c.ID })
		return c.Status == ide.CardRunning && !own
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
		m.selectCard(m.mostUrgent())
	case arrived != nil && !m.Focused && m.cards[at].Tool == ide.SandboxTool: // it may wait for long, and must not hide a newer card
		m.selectCard(arrived.ID)
	case m.choosing() && m.cards[at].Status == ide.CardApplying:
		m.detail.Status = ide.CardApplying // its files are the same, and may be many
	case m.storing: // the cards are listed again once the choice is stored
	case m.Focused && !m.reading.Busy(): // its comments and seen marks may have changed
		m.read()
	case m.sandboxStateChanged():
		m.read()
	case m.detail == nil || m.detail.Revision != m.cards[at].Revision || m.detail.Status != m.cards[at].Status || m.cards[at].Status == ide.CardRunning:
		m.read()
	}
	m.syncList()
}

// read fetches the selected card, and then calls the functions. If the pane has the focus and the card is not shown yet, input is held.
func (m *Model) read(after ...func()) {
	m.whenRead = append(m.whenRead, after...)
	if m.selected == 0 {
		m.whenRead.Run()
		return
	}
	reader, target, start := m.viewer.Reader(), ide.Target{Card: m.selected}, m.reading.Go
	if m.detail == nil && m.Focused {
		start = m.reading.Await
	}
	start(m.Env, func(ctx context.Context) func() {
		changes, err := reader.Review(ctx, target)
		return func() {
			defer m.whenRead.Run()
			if err != nil {
				m.detail = nil
				m.viewer.Show(viewer.ErrorPage("Card "+target.Card.String(), err))
			} else {
				m.refresh(changes)
			}
		}
	})
}

// stopReading drops the answer to a read that is under way.
func (m *Model) stopReading() {
	m.reading.Stop()
	m.whenRead.Run()
}

// refresh shows a card that was read again. If it was changed elsewhere, it
// must be visible again for a moment before it can be decided.
func (m *Model) refresh(changes viewer.Changes) {
	detail := changes.Review.Card
	if m.choosing() && detail.Status == ide.CardPending {
		if m.storing {
			return
		}
		if detail.Revision != m.detail.Revision && !m.beingEdited() { // a card being edited here changes with the typing, and cannot be accepted anyway
			m.viewer.Preview.MarkUnseen()
			if m.Focused && detail.Sandbox != nil && detail.Sandbox.Version != m.detail.Sandbox.Version {
				m.Notify("Card %s has followed a change in the sandbox", detail.ID)
			} else if m.Focused {
				m.Notify("Card %s was changed in another window", detail.ID)
			}
		}
	}
	m.show(changes)
}

func (m *Model) show(changes viewer.Changes) {
	was, detail := m.detail, changes.Review.Card
	m.detail = detail
	revised := was == nil || was.Revision != detail.Revision || was.Status != detail.Status
	if revised {
		m.forecaster = m.Workspace.Cards.Forecaster(*detail)
	}
	if was == nil {
		m.viewer.Show(changes)
		m.viewer.Preview.MarkUnseen()
	} else {
		m.viewer.Refresh(changes)
	}
	if detail.Status == ide.CardRunning && detail.Kind == ide.KindProposal && detail.Plan.Runs() {
		m.watched = detail.ID
	}
	if detail.Plan.Runs() && detail.Status != ide.CardPending && (was == nil || was.Status == ide.CardPending) {
		m.viewer.FollowPage()
	}
	m.syncList()
	if revised {
		m.updateForecast()
	}
}
