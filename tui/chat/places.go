package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kazma/core/agent"
	"kazma/core/place"
	"kazma/tui/internal/cells"
	"kazma/tui/internal/pane"
)

// listPlaces makes the places that the last turn's answers name the list to go through, if there are any.
func (m *Model) listPlaces() {
	var answers []string
	for _, e := range slices.Backward(m.transcript.entries) {
		if e.kind == agent.Asked {
			break
		}
		if e.kind == agent.Text {
			answers = slices.Insert(answers, 0, e.text.String())
		}
	}
	m.places = nil
	m.Go(func(ctx context.Context) func() {
		list := &pane.PlaceList{Subject: "the last answer", Items: m.placesIn(ctx, strings.Join(answers, "\n"))}
		if list.Empty() {
			return nil
		}
		return func() {
			m.places = list
			m.Hits.SetPlaces(list)
		}
	})
}

// openNextPlace opens the next of the last answer's places.
func (m *Model) openNextPlace() {
	if m.Hits.Places() != m.places {
		m.Hits.SetPlaces(m.places)
	}
	m.Hits.Step(1)
}

// placesIn returns the places of the workspace that a text names, each once. It runs in the background.
func (m *Model) placesIn(ctx context.Context, text string) (places []pane.Place) {
	finder := m.NewPlaceFinder()
	listed := map[pane.Location]bool{}
	for line := range strings.Lines(text) {
		for _, p := range place.InLine(line) {
			if at, ok := finder.Find(ctx, p, strings.TrimSpace(line)); ok && !listed[at.Location] {
				listed[at.Location] = true
				places = append(places, at)
			}
		}
	}
	return places
}

// openPlaceAt opens the place at a column of a drawn row, and reports whether the row names one there.
func (m *Model) openPlaceAt(row string, x int) bool {
	text := ansi.Strip(row)
	offset := cells.DefaultMetrics(m.Theme).OffsetAt(text, 0, x)
	named := place.InLine(text)
	at := slices.IndexFunc(named, func(p place.Place) bool { return p.Start <= offset && offset < p.End })
	if at < 0 {
		return false
	}
	p := named[at]
	m.Await(func(ctx context.Context) func() {
		found, ok := m.NewPlaceFinder().Find(ctx, p, text)
		return func() {
			if ok {
				m.Open(found.Location)
			} else {
				m.Notify("%s is not one file of the workspace", p.Path)
			}
		}
	})
	return true
}
