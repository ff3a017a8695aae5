// Package queue is the approvals pane: it lists the cards that wait, shows the
// selected one on the preview, and carries the user's decisions to the service.
package queue

import (
	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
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
	editor    Editor
	runner    pane.SandboxRunner
	sandboxes []ide.SandboxInfo
	cards     []ide.Card // the open cards, followed by the command that finished last
	newest    ide.ID
	loaded    bool
	// watched is a command whose card stays once it has ended, so that its output can be read.
	watched  ide.ID
	selected ide.ID
	detail   *ide.Detail // of the selected card, once it is read
	// unconfined holds the commands whose confinement the user has lifted.
	unconfined  map[ide.ID]bool
	editing     map[string]cardEdit // by scratch tab
	connections connections
	forecaster  *ide.Forecaster
	forecast    *ide.Forecast
	viewer      *viewer.Model
	list        theme.List
	listed      int // the row of the viewer's outline that is selected in the list

	listing, forecasting pane.Reload
	reading              pane.Latest
	forecastRequests     int // counts requests for a forecast, so that only the last is answered
	forecastShown        int
	applying             ide.ID
	// failure is the notice that told of the watched command's failure.
	failure string
	// whenRead waits for the selected card to be read.
	whenRead pane.Callbacks
	storing  bool // a choice is on its way to the store
}

// New returns a pane that fills on the first ide.Event.
func New(e *pane.Env, editor Editor, runner pane.SandboxRunner) *Model {
	m := &Model{Base: pane.Base{Env: e}, editor: editor, runner: runner, unconfined: map[ide.ID]bool{}, editing: map[string]cardEdit{}, viewer: viewer.New(e)}
	m.viewer.Bar = m.bar
	m.viewer.Choose = m.choose
	m.viewer.Reload = func(done func()) {
		m.reload()
		m.read(done)
	}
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

// Viewer returns the viewer of the selected card, or nil if there is none.
func (m *Model) Viewer() *viewer.Model {
	if m.selected == 0 {
		return nil
	}
	return m.viewer
}

// SetFocused implements pane.Pane.
func (m *Model) SetFocused(focused bool) {
	gained := focused && !m.Focused
	m.Focused = focused
	if gained {
		m.loadConnections() // an agent may have been connected in another terminal
	}
	if gained && !m.SelectWaiting() && m.selected != 0 {
		m.read() // for the latest comments, and to hold input if the card is not shown yet
	}
}

// SelectWaiting selects the most urgent waiting card, unless a waiting card is selected. It reports whether the selection changed.
func (m *Model) SelectWaiting() bool {
	if at := m.position(); m.Waiting() == 0 || at >= 0 && m.cards[at].Status == ide.CardPending {
		return false
	}
	m.selectCard(m.mostUrgent())
	m.syncList()
	return true
}

// Update implements pane.Pane. Keys that are not bound, and all pastes, do nothing.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case ide.Event:
		if msg.Cards {
			m.reload()
			m.loadConnections()
		}
		if msg.All || m.touches(msg.Written()) {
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

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	defer m.syncList()
	if m.viewer.Handle(action) {
		return
	}
	switch action {
	case keymap.ListBack:
		m.Focus(keymap.Editor)
	case keymap.ListDown:
		if !m.viewer.Step(1) {
			m.stepCard(1)
		}
	case keymap.ListUp:
		if !m.viewer.Step(-1) {
			m.stepCard(-1)
		}
	case keymap.ListTop:
		m.viewer.Select(0)
	case keymap.ListBottom:
		m.viewer.Select(len(m.viewer.Rows))
	case keymap.NextCard:
		m.cycle(1)
	case keymap.PreviousCard:
		m.cycle(-1)
	case keymap.UndoCard:
		m.undo()
	default:
		switch {
		case m.detail != nil:
			m.act(action)
		case len(m.cards) == 0:
			m.Notify("No card is waiting; %s shows the decided ones", m.Keys.Key(keymap.History))
		}
	}
}
