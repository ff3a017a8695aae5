// Package queue is the approvals pane: it lists the cards that wait, shows the
// selected one on the preview, and carries the user's decisions to the service.
package queue

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/review"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// ArrivedMsg says that a card has come in since the screen opened.
type ArrivedMsg struct{ Card ide.Card }

// ReviewMsg asks for a card's checkpoint to be shown in the history.
type ReviewMsg struct{ ID ide.ID }

// Editor is what the approvals pane needs from the editor.
type Editor interface {
	Renamed(from, to string)
	DirtyPaths() []string
	OpenScratch(s pane.Scratch)
	CloseScratch(id string)
}

// Model is the pane's state.
type Model struct {
	pane.Base
	editor Editor
	cards  []ide.Card // the open cards, followed by the command that finished last
	newest ide.ID
	loaded bool
	// watched is a command whose card stays once it has ended, so that its output can be read.
	watched  ide.ID
	selected ide.ID
	detail   *ide.Detail // of the selected card, once it is read
	// unconfined holds the commands whose confinement the user has lifted.
	unconfined map[ide.ID]bool
	editing    map[string]cardEdit // by scratch tab
	forecaster *ide.Forecaster
	forecast   *ide.Forecast
	review     *review.Model
	list       theme.List

	listing, forecasting pane.Reload
	reading              pane.Latest
	forecastRequests     int // counts requests for a forecast, so that only the last is answered
	forecastShown        int
	applying             ide.ID
	storing              bool // a choice is on its way to the store
}

// New returns a pane that fills on the first ide.Event.
func New(e *pane.Env, editor Editor) *Model {
	m := &Model{Base: pane.Base{Env: e}, editor: editor, unconfined: map[ide.ID]bool{}, editing: map[string]cardEdit{}, review: review.New(e)}
	m.review.Preview.Bar = m.bar
	return m
}

// Waiting returns how many cards wait for a decision.
func (m *Model) Waiting() (n int) {
	for _, c := range m.cards {
		if c.Status == ide.CardPending {
			n++
		}
	}
	return n
}

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Approvals, keymap.List, keymap.Hunks, keymap.Diff}
}

// Preview implements pane.Stager.
func (m *Model) Preview() *pane.Preview {
	if m.selected == 0 {
		return nil
	}
	return m.review.Preview
}

// SetFocused implements pane.Pane. On gaining the focus, the pane keeps its selection if
// that is a waiting card, and otherwise selects the oldest waiting card.
func (m *Model) SetFocused(focused bool) {
	gained := focused && !m.Focused
	at := m.position()
	m.Focused = focused
	if gained && m.Waiting() > 0 && (at < 0 || m.cards[at].Status != ide.CardPending) {
		m.selectCard(m.oldest())
		m.syncList()
	} else if gained && at >= 0 && m.detail == nil {
		m.read() // read it again, this time holding input
	}
}

func (m *Model) oldest() ide.ID {
	if len(m.cards) == 0 {
		return 0
	}
	return m.cards[max(slices.IndexFunc(m.cards, func(c ide.Card) bool { return c.Status == ide.CardPending }), 0)].ID
}

func (m *Model) position() int {
	return slices.IndexFunc(m.cards, func(c ide.Card) bool { return c.ID == m.selected })
}

// Update implements pane.Pane. Keys that are not bound, and all pastes, do nothing.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case ide.Event:
		if msg.Cards {
			m.reload()
		}
		if msg.All || m.touches(msg.Paths) {
			m.updateForecast()
		}
	case pane.ScratchSavedMsg:
		m.saveEdit(msg, false)
	case pane.ScratchClosedMsg:
		m.discardEdit(msg.ID)
	case tea.MouseMsg:
		if row, clicked := pane.HandleListMouse(&m.list, msg, 0); clicked {
			m.click(row, msg.Mouse().X)
		}
	}
}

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

func (m *Model) selectCard(id ide.ID) {
	if id == m.selected {
		return
	}
	m.selected = id
	m.detail = nil
	m.forecaster = nil
	m.forecast = nil
	m.review.Show(review.Changes{})
	m.forecastRequests++
	m.reading.Stop()
	if id != 0 {
		m.read()
	}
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
			return func() { m.review.Show(review.ErrorPage("Card "+id.String(), err)) }
		}
		changes := review.Card(detail)
		return func() { m.refresh(detail, changes) }
	})
}

// refresh shows a card that was read again. If it was changed elsewhere, it
// must be visible again for a moment before it can be decided.
func (m *Model) refresh(detail ide.Detail, changes review.Changes) {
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

func (m *Model) show(detail ide.Detail, changes review.Changes) {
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

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	defer m.syncList()
	switch action {
	case keymap.ListBack:
		m.Focus(keymap.Editor)
	case keymap.ListDown:
		if !m.review.Step(1) {
			m.stepCard(1)
		}
	case keymap.ListUp:
		if !m.review.Step(-1) {
			m.stepCard(-1)
		}
	case keymap.ListTop:
		m.review.Select(0)
	case keymap.ListBottom:
		m.review.Select(len(m.review.Rows))
	case keymap.NextCard:
		m.cycle(1)
	case keymap.PreviousCard:
		m.cycle(-1)
	case keymap.UndoCard:
		m.undo()
	default:
		switch {
		case m.review.Do(action):
		case m.detail != nil:
			m.act(action)
		case len(m.cards) == 0:
			m.Notify("No card is waiting; %s shows the decided ones", m.Keys.Key(keymap.History))
		}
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
