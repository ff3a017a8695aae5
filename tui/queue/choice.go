package queue

import (
	"context"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// choosing reports whether the selected card has hunks to choose among.
func (m *Model) choosing() bool {
	return m.detail != nil && m.detail.Can(review.ChooseHunks)
}

// decision returns the decision that accepts the selected card as it is
// shown. The chosen hunks are already stored with the card.
func (m *Model) decision() ide.Decision {
	return ide.Decision{By: pane.Decider, Revision: m.detail.Revision, Unconfined: m.unconfined[m.selected]}
}

// toggle includes the selected lines, the current hunk, or its whole file. If all of that was already included, it leaves it out.
func (m *Model) toggle(wholeFile bool) {
	file, hunk := m.viewer.Current()
	if file == nil || !m.viewer.Review.CanLeaveOut {
		return
	}
	if m.viewer.Selecting() && !wholeFile {
		if file, part := m.viewer.Chosen(keymap.ToggleHunk, false); file != nil {
			m.viewer.ToggleLines(*file, part)
		}
		return
	}
	if file.Edit != nil {
		m.Notify("You edited %s, so it goes in as a whole; %s drops your edit", file.Path, m.Keys.Key(keymap.DropEdit))
		return
	}
	toggled := []ide.HunkRef{file.Ref(hunk + 1)}
	dropped := file.IsDropped(file.First + hunk)
	if wholeFile {
		toggled[0] = file.Ref(0)
		dropped = len(file.Dropped) > 0
	}
	if dropped {
		m.choose(ide.Choice{Take: toggled})
	} else {
		m.choose(ide.Choice{Drop: toggled})
	}
}

// choose stores a choice with the selected card. Input is held, so that the next key acts on the new revision.
func (m *Model) choose(choice ide.Choice) {
	if !m.choosing() {
		return
	}
	shown, reader := *m.detail, m.viewer.Reader()
	m.storing = true
	m.Await(func(ctx context.Context) func() {
		detail, err := m.Workspace.Cards.Choose(context.WithoutCancel(ctx), shown, choice)
		var changes viewer.Changes
		if err == nil && choice.Revert != nil {
			changes, err = reader.Review(ctx, ide.Target{Card: shown.ID})
		}
		return func() {
			m.storing = false
			defer m.reload()
			switch {
			case err != nil:
				m.viewer.Preview.MarkUnseen()
				m.ShowError("%v", err)
			case m.selected != shown.ID || !m.choosing():
			case m.viewer.Review.Target.SinceRejected:
				m.detail = &detail
				m.forecaster = m.forecaster.For(detail)
				m.updateForecast()
				m.read(m.Hold())
			case choice.Revert != nil:
				m.stopReading()
				m.show(changes)
			default:
				m.stopReading()
				m.detail = &detail
				m.forecaster = m.forecaster.For(detail)
				m.viewer.SetCard(detail)
				m.syncList()
				m.updateForecast()
			}
		}
	})
}
