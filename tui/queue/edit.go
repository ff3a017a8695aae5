package queue

import (
	"context"
	"errors"
	"path"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// cardEdit is a proposed file that is open in a scratch tab. Text typed
// there is stored with the card on each autosave.
type cardEdit struct {
	card ide.ID
	text *ide.CardEditor
}

func (m *Model) beingEdited() bool {
	for _, d := range m.editing {
		if d.card == m.selected {
			return true
		}
	}
	return false
}

// edit opens the current file, as accepting would write it, in a scratch tab.
func (m *Model) edit() {
	file, hunk := m.viewer.Current()
	if file == nil || !m.choosing() || !file.Editable {
		m.Notify("There is no proposed text here to edit; reject the card with a note instead")
		return
	}
	scratch := pane.Scratch{
		ID: "card " + m.selected.String() + " " + file.Path, Title: path.Base(file.Path) + " (card " + m.selected.String() + ")",
		Path: file.Path, Purpose: "put this on the card", Data: file.Result(),
	}
	if hunk < len(file.Hunks) {
		_, scratch.Line = file.Hunks[hunk].FirstChange()
	}
	if _, open := m.editing[scratch.ID]; !open {
		m.editing[scratch.ID] = cardEdit{m.selected, m.Workspace.Cards.Edit(*m.detail, file.Diff)}
	}
	scratch.Store = m.editing[scratch.ID].text.Keep
	m.Focus(keymap.Editor)
	m.editor.OpenScratch(scratch)
}

// saveEdit stores a scratch tab's text with its card, and goes back to that card. If replace is
// set, the text overwrites a conflicting edit that was made in another window.
func (m *Model) saveEdit(msg pane.ScratchSavedMsg, replace bool) {
	d, ours := m.editing[msg.ID]
	if !ours {
		return
	}
	reader := m.viewer.Reader()
	m.Await(func(ctx context.Context) func() {
		card, err := d.text.Finish(context.WithoutCancel(ctx), msg.Data, replace)
		switch {
		case errors.Is(err, ide.ErrRevised):
			return func() {
				m.Ask("Card "+d.card.String(), "The same lines were changed on this card in another window.",
					pane.Choice{Key: "k", Label: "keep editing", Do: func() {}},
					pane.Choice{Key: "r", Label: "replace that with your text", Do: func() { m.saveEdit(msg, true) }})
			}
		case err != nil:
			return func() { m.ShowError("Your edit is not on card %s: %v", d.card, err) }
		case card.Status != ide.CardPending:
			return func() {
				m.ShowError("Card %s was decided meanwhile. Your text stays in its tab, and with the card in the history.", d.card)
			}
		}
		changes, err := reader.Review(ctx, ide.Target{Card: d.card})
		return func() {
			m.selectCard(d.card)
			m.Focus(keymap.Approvals)
			m.viewer.Preview.MarkUnseen()
			delete(m.editing, msg.ID)
			m.editor.CloseScratch(msg.ID)
			if err == nil && m.selected == d.card && m.detail != nil { // otherwise it is being read
				m.stopReading()
				m.show(changes)
			}
			m.reload()
		}
	})
}

// discardEdit removes an edit from its card, after the user has closed its tab without saving.
func (m *Model) discardEdit(tab string) {
	d, ours := m.editing[tab]
	if !ours {
		return
	}
	release := m.Hold()
	m.Launch(func(ctx context.Context) ide.Result {
		if err := d.text.Discard(context.WithoutCancel(ctx)); err != nil {
			return ide.Failure(err)
		}
		return ide.Result{Status: ide.OK}
	}, func(result ide.Result) {
		if result.Status == ide.Error {
			m.ShowError("Your text is still on card %s: %s", d.card, result.Error)
		}
		delete(m.editing, tab)
		if m.selected == d.card {
			m.detail = nil // so that read holds input
			m.read()
		}
		release()
	})
}
