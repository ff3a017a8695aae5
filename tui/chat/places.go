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
		list := &pane.PlaceList{Items: m.placesIn(ctx, strings.Join(answers, "\n"))}
		if list.Empty() {
			return nil
		}
		return func() {
			m.places = list
			m.Places = list
		}
	})
}

// placesIn returns the places of the workspace that a text names, each once. It runs in the background.
func (m *Model) placesIn(ctx context.Context, text string) (places []pane.Place) {
	var resolver *place.Resolver
	listed := map[pane.Location]bool{}
	for line := range strings.Lines(text) {
		for _, p := range place.InLine(line) {
			if resolver == nil {
				resolver, _ = m.Workspace.Search.Resolver(ctx) // after an error it knows no file
			}
			at := pane.Location{Path: resolver.Resolve(p.Path), Line: p.Line, Column: p.Column}
			if at.Path != "" && !listed[at] {
				listed[at] = true
				places = append(places, pane.Place{Location: at, Label: line})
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
		resolver, _ := m.Workspace.Search.Resolver(ctx) // after an error it knows no file
		path := resolver.Resolve(p.Path)
		return func() {
			if path == "" {
				m.Notify("%s is not one file of the workspace", p.Path)
			} else {
				m.Open(pane.Location{Path: path, Line: p.Line, Column: p.Column})
			}
		}
	})
	return true
}
