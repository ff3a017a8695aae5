package queue

import (
	"context"
	"path"
	"slices"
	"time"

	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
)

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

// touches reports whether the selected card changes one of the sorted paths, or something in one.
func (m *Model) touches(paths []string) bool {
	return len(paths) > 0 && slices.ContainsFunc(m.viewer.Files, func(file viewer.File) bool {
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
