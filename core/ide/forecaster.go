package ide

import (
	"bytes"
	"context"

	"kazma/core/checkpoint"
	"kazma/core/store"
)

// Forecaster gives one forecast after another for a card under review. It
// works on the bytes that the Detail holds, and parses a file again only when
// its outcome is another. It is not safe for concurrent use.
type Forecaster struct {
	workspace *Workspace
	card      Detail
	checked   map[string]diagnosis
}

type diagnosis struct {
	before, after []byte
	problems      []string
}

// Forecaster starts on a card that Card returned.
func (w *Workspace) Forecaster(card Detail) *Forecaster {
	return &Forecaster{w, card, map[string]diagnosis{}}
}

// For returns a forecaster for a later revision of the card. The two share what they have parsed, so use one at a time.
func (f *Forecaster) For(card Detail) *Forecaster { return &Forecaster{f.workspace, card, f.checked} }

// Forecast is Workspace.Forecast for the card.
func (f *Forecaster) Forecast(ctx context.Context, decision Decision) (Forecast, error) {
	fitted, err := f.workspace.queue.ForecastShown(ctx, f.card, decision)
	forecast := outlook(fitted)
	for _, c := range fitted.Changes {
		if ctx.Err() != nil {
			return Forecast{}, ctx.Err()
		}
		before := checkpoint.Content(c.Before)
		after := checkpoint.Content(c.After)
		known, ok := f.checked[c.Path]
		if !ok || !bytes.Equal(known.before, before) || !bytes.Equal(known.after, after) {
			known = diagnosis{before, after, f.workspace.bench.Diagnose([]store.Change{c})}
			f.checked[c.Path] = known
		}
		forecast.Problems = append(forecast.Problems, known.problems...)
	}
	return forecast, err
}

// outlook is a forecast without its problems.
func outlook(fitted checkpoint.Rebased) Forecast {
	forecast := Forecast{Merged: fitted.Merged}
	for i := range fitted.Conflicts {
		forecast.Conflicts = append(forecast.Conflicts, fitted.Conflicts[i:i+1].Error())
	}
	return forecast
}
