// Package history is the overlay that lists decided cards and checkpoints.
// From it the user undoes any card, or reviews what differs from a checkpoint
// now and restores a hunk, a file or all of it.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// page is how many more cards are read at a time.
const page = 200

// Model is the overlay's state.
type Model struct {
	viewer.Browser
	cards  []ide.Card
	limit  int
	loaded bool
	// comparing is set while the preview shows the difference from the
	// checkpoint to the current files, and not the card.
	comparing bool
	shown     view
	listing   pane.Reload
	reading   pane.Latest
	// whenRead waits for the selected card to be read.
	whenRead pane.Callbacks
}

type view struct {
	id        ide.ID
	comparing bool
}

// New returns the history. If start is not 0, it opens comparing that card's checkpoint with the current files.
func New(e *pane.Env, start ide.ID) *Model {
	m := &Model{limit: page, comparing: start != 0, shown: view{id: start}}
	m.Browser = viewer.Browser{Base: pane.Base{Env: e}, Viewer: viewer.New(e), EntryHeight: 2, Entry: m.entry, Selected: m.selected}
	m.Viewer.Bar = m.bar
	m.Viewer.Reload = func(done func()) { m.read(done) }
	m.reload(e.Hold())
	return m
}

// Title implements pane.Pane.
func (m *Model) Title() string { return m.Heading("History", "cards and checkpoints") }

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope { return m.ScopesWith(keymap.HistoryList) }

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint { return m.HintsWith(keymap.HistoryList) }

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	if event, ok := msg.(ide.Event); ok && event.Cards {
		m.reload()
	} else if ok && m.comparing && (event.All || len(event.Written()) > 0) {
		m.read()
	}
	m.Browser.Update(msg)
}

func (m *Model) reload(after ...func()) {
	m.listing.Go(m.Env, func() pane.Work {
		limit := m.limit
		return func(ctx context.Context) func() {
			cards, err := m.Workspace.Cards.History(ctx, limit)
			return func() {
				if err != nil {
					m.ShowError("Cannot read the history: %v", err)
				}
				was := m.shown.id
				if m.Count > 0 {
					was = m.cards[m.List.Index()].ID
				}
				m.cards = cards
				m.Count = len(cards)
				m.loaded = true
				m.SetSize(m.Width, m.Height)
				m.List.Select(slices.IndexFunc(cards, func(c ide.Card) bool { return c.ID == was }))
				m.read()
			}
		}
	}, after...)
}

func (m *Model) selected() {
	m.read()
	if m.Count == m.limit && m.List.Index() > m.Count-page/4 {
		m.limit += page
		m.reload()
	}
}

// read shows the selected card or its comparison, and then calls the functions.
func (m *Model) read(after ...func()) {
	m.whenRead = append(m.whenRead, after...)
	if m.Count == 0 {
		m.whenRead.Run()
		return
	}
	want, reader := view{m.cards[m.List.Index()].ID, m.comparing}, m.Viewer.Reader()
	m.reading.Await(m.Env, func(ctx context.Context) func() {
		changes := m.fetch(ctx, reader, want)
		return func() {
			if want == m.shown && len(m.Viewer.Rows) > 0 {
				m.Viewer.Refresh(changes)
			} else {
				m.Viewer.Undos = pane.UndoStack{}
				m.Viewer.Show(changes)
				if changes.Page.Name != "" && changes.Page.Name != "Command" {
					m.Viewer.Step(1)
				}
			}
			m.shown = want
			m.whenRead.Run()
		}
	})
}

func (m *Model) fetch(ctx context.Context, reader viewer.Reader, v view) viewer.Changes {
	if !v.comparing {
		changes, _ := reader.Review(ctx, ide.Target{Card: v.id}) // after an error, the changes are a page that shows it
		return changes
	}
	diffs, err := m.Workspace.Checkpoints.Review(ctx, v.id)
	if err == nil && len(diffs) == 0 {
		err = errors.New("nothing differs from this checkpoint, so there is nothing to restore")
	}
	if err != nil {
		return viewer.ErrorPage("Nothing to show", err)
	}
	changes := reader.Comparison(ctx, "From checkpoint "+v.id.String()+" to the files now", diffs)
	changes.Review.CanTakeBack = true
	return changes
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	id := m.shown.id
	switch {
	case m.Handle(action):
	case action == keymap.ListBack:
		m.Close(m)
	case m.Count == 0 || action.Scope() != keymap.HistoryList:
	case action == keymap.HistoryUndo && !m.Viewer.Undos.Empty():
		m.Viewer.Undos.Undo(m.Env)
	case action == keymap.HistoryUndo:
		m.ConfirmUndo(id, func(id ide.ID) {
			m.change(func(ctx context.Context) ide.Result { return m.Workspace.Checkpoints.Undo(ctx, id) })
		})
	case action == keymap.ProposeAgain:
		m.proposeAgain(id)
	case action == keymap.HistoryCompare || !m.shown.comparing:
		m.comparing = !m.comparing
		if action != keymap.HistoryCompare {
			m.Notify("This is what differs from the checkpoint now: press %s again to restore", m.Keys.Key(action))
		}
		m.read()
	default:
		m.restore(id, action)
	}
}

// proposeAgain makes a new card of what was not taken of a card, and goes to it.
func (m *Model) proposeAgain(id ide.ID) {
	m.Act(func(ctx context.Context) ide.Result { return m.Workspace.Cards.ProposeAgain(ctx, id) }, func(result ide.Result) {
		m.Notify("Card %s proposes what was not taken of card %s", result.Card, id)
		m.ShowCard(result.Card)
	})
}

func (m *Model) restore(id ide.ID, action keymap.Action) {
	file, hunk := m.Viewer.Current()
	if file == nil {
		m.Notify("There is nothing to restore from this checkpoint")
		return
	}
	if m.Viewer.JustChanged() {
		m.Notify("The files have only just changed: look at them, then press %s again", m.Keys.Key(action))
		return
	}
	ref := file.Ref(hunk + 1)
	switch action {
	case keymap.RestoreFile:
		ref = file.Ref(0)
	case keymap.RestoreAll:
		ref = ide.HunkRef{Revision: file.Revision}
	}
	m.change(func(ctx context.Context) ide.Result { return m.Workspace.Checkpoints.Restore(ctx, id, ref) })
}

func (m *Model) change(call func(context.Context) ide.Result) {
	m.Act(call, func(result ide.Result) {
		m.ShowResult(result)
		m.reload(m.Hold())
	})
}

func (m *Model) entry(i, width int) []string {
	t, c := m.Theme, m.cards[i]
	sign := t.Success.Render("✓")
	switch {
	case c.UndoneBy != 0:
		sign = t.Warning.Render("↶")
	case c.Status != ide.CardApplied:
		sign = t.Error.Render("✗")
	}
	right := t.Muted.Render(pane.Age(m.Now, c.Decided))
	if c.Taken > 0 && c.Taken < c.Hunks {
		right = t.Warning.Render(fmt.Sprintf("%d of %d ", c.Taken, c.Hunks)) + right
	}
	return []string{
		t.Spread(" "+sign+" "+t.Muted.Render(c.ID.String())+" "+visible.Line(c.Summary), " "+right+" ", width),
		"   " + cmp.Or(pane.Intent(t, c), t.Muted.Render(review.Label(c)+" from "+visible.Line(c.Source))),
	}
}

func (m *Model) bar(width int) []string {
	if m.Count == 0 {
		return nil
	}
	t := m.Theme
	c := m.cards[m.List.Index()]
	about := fmt.Sprintf("Card %s: %s from %s, %s", c.ID, review.Label(c), c.Source, review.State(c))
	if c.UndoneBy != 0 {
		about += " by card " + c.UndoneBy.String()
	} else if c.DecidedBy != "" {
		about += " by " + c.DecidedBy
	}
	showing := "The card as it was proposed"
	switch {
	case m.shown.comparing && m.Viewer.JustChanged():
		showing = "The files have just changed"
	case m.shown.comparing:
		showing = "From its checkpoint (−) to the files now (+)"
	case c.Taken > 0 && c.Taken < c.Hunks:
		showing = fmt.Sprintf("What the card changed: %d of %d hunks", c.Taken, c.Hunks)
	case c.Changed > 0:
		showing = "What the card changed"
	}
	lines := pane.WrapWithSign(t, t.Accent, "•", showing, width)
	if c.Plan.HasHunks() && c.Kind == ide.KindProposal && c.Taken < c.Hunks && !m.shown.comparing {
		lines = append(lines, pane.WrapWithSign(t, t.Muted, " ", m.Keys.Key(keymap.ProposeAgain)+" proposes again what was not taken", width)...)
	}
	return append(lines, pane.WrapWithSign(t, t.Muted, " ", about, width)...)
}

// View implements pane.Pane.
func (m *Model) View() []string {
	if m.loaded && m.Count == 0 {
		return m.EmptyState(m.Width, m.Height, "No history yet", "Decided cards and your own saves are listed here, each with a checkpoint to go back to.")
	}
	return m.Browser.View()
}
