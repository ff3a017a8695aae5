package queue

import (
	"context"
	"path"
	"slices"
	"time"

	"kazma/core/ide"
	corereview "kazma/core/review"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/review"
	"kazma/tui/keymap"
)

// choosing reports whether the selected card has hunks to choose among.
func (m *Model) choosing() bool {
	return m.detail != nil && m.detail.Can(corereview.ChooseHunks)
}

// decision returns the decision that accepts the selected card as it is
// shown. The chosen hunks are already stored with the card.
func (m *Model) decision() ide.Decision {
	return ide.Decision{By: pane.Decider, Revision: m.detail.Revision, Unconfined: m.unconfined[m.selected]}
}

// toggle includes the current hunk, or its whole file. If all of that was already included, it leaves it out.
func (m *Model) toggle(wholeFile bool) {
	file, hunk := m.review.Current()
	if file == nil || !m.choosing() {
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
	shown := *m.detail
	m.storing = true
	m.Await(func(ctx context.Context) func() {
		detail, err := m.Workspace.Cards.Choose(context.WithoutCancel(ctx), shown, choice)
		var changes review.Changes
		if err == nil && choice.Revert != nil {
			changes = review.Card(detail)
		}
		return func() {
			m.storing = false
			defer m.reload()
			switch {
			case err != nil:
				m.review.Preview.MarkUnseen()
				m.ShowError("%v", err)
			case m.selected != shown.ID || !m.choosing():
			case choice.Revert != nil:
				m.reading.Stop()
				m.show(detail, changes)
			default:
				m.reading.Stop()
				m.detail = &detail
				m.forecaster = m.forecaster.For(detail)
				for i := range m.review.Files {
					m.review.Files[i].Diff = detail.Diffs[i]
				}
				m.syncList()
				m.updateForecast()
			}
		}
	})
}

// touches reports whether the selected card changes one of the sorted paths, or something in one.
func (m *Model) touches(paths []string) bool {
	return len(paths) > 0 && slices.ContainsFunc(m.review.Files, func(file review.File) bool {
		for _, name := range []string{file.Path, file.From} {
			for ; name != path.Dir(name); name = path.Dir(name) {
				if _, found := slices.BinarySearch(paths, name); found {
					return true
				}
			}
		}
		return false
	})
}

// updateForecast works out what would happen if the chosen hunks were accepted. The
// earlier forecast stays for a moment, so that a quick update does not flicker.
func (m *Model) updateForecast() {
	if !m.choosing() || m.applying != 0 {
		return
	}
	m.forecastRequests++
	asked := m.forecastRequests
	m.After(150*time.Millisecond, func() {
		if m.forecastShown < asked {
			m.forecast = nil
		}
	})
	m.forecasting.Go(m.Env, func() pane.Work {
		if !m.choosing() {
			return func(context.Context) func() { return nil }
		}
		forecaster := m.forecaster
		decision := m.decision()
		asked := m.forecastRequests
		return func(ctx context.Context) func() {
			forecast, err := forecaster.Forecast(ctx, decision)
			if err != nil {
				forecast.Conflicts = append(forecast.Conflicts, err.Error())
			}
			return func() {
				if asked == m.forecastRequests {
					m.forecast = &forecast
					m.forecastShown = asked
				}
			}
		}
	})
}
