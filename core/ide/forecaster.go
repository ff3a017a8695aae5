package ide

import (
	"bytes"
	"context"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
)

// Forecaster gives one forecast after another for a card under review. It
// works on the bytes that the Detail holds, and parses a file again only when
// its result has changed. It is not safe for concurrent use.
type Forecaster struct {
	cards   Cards
	card    Detail
	checked map[string]diagnosis
}

type diagnosis struct {
	before, after []byte
	problems      []string
}

// Forecaster starts on a card that Show returned.
func (c Cards) Forecaster(card Detail) *Forecaster {
	return &Forecaster{c, card, map[string]diagnosis{}}
}

// For returns a forecaster for a later revision of the card. The two share what they have parsed, so use one at a time.
func (f *Forecaster) For(card Detail) *Forecaster { return &Forecaster{f.cards, card, f.checked} }

// Forecast says what a decision on the card would meet, and changes nothing.
func (f *Forecaster) Forecast(ctx context.Context, decision Decision) (Forecast, error) {
	fitted, err := f.cards.queue.Forecast(ctx, f.card.Detail, decision)
	forecast := mergeForecast(fitted)
	for _, c := range fitted.Changes {
		if ctx.Err() != nil {
			return Forecast{}, ctx.Err()
		}
		before := c.Before.Content()
		after := c.After.Content()
		known, ok := f.checked[c.Path]
		if !ok || !bytes.Equal(known.before, before) || !bytes.Equal(known.after, after) {
			known = diagnosis{before, after, f.cards.tree.Diagnose(changeset.Set{c})}
			f.checked[c.Path] = known
		}
		forecast.Problems = append(forecast.Problems, known.problems...)
	}
	return forecast, err
}

// mergeForecast is a forecast without its problems.
func mergeForecast(fitted checkpoint.Rebased) Forecast {
	forecast := Forecast{Merged: fitted.Merged}
	for i := range fitted.Conflicts {
		forecast.Conflicts = append(forecast.Conflicts, fitted.Conflicts[i:i+1].Error())
	}
	return forecast
}
