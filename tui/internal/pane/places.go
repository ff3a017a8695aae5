package pane

import (
	"context"
	"strings"

	"kazma/core/patch"
	"kazma/core/place"
)

// PlaceList is the places in one command's output or one answer, each once.
type PlaceList struct {
	// Subject says where they come from.
	Subject string
	Items   []Place
	// Opened, if set, is told of each item that is opened.
	Opened func(Location)
}

// Empty reports whether there is no list, or no place in it.
func (l *PlaceList) Empty() bool { return l == nil || len(l.Items) == 0 }

// Hits is the one list that the keys for the next and the previous hit go through.
type Hits interface {
	// SetPlaces replaces the hits by the items that a list has now.
	SetPlaces(list *PlaceList)
	// Places returns the list that the hits come from, or nil if they come from a search.
	Places() *PlaceList
	// OpenPlace makes a list's items the hits, and opens the one at a location.
	OpenPlace(list *PlaceList, at Location)
	Step(by int)
}

// PlaceFinder turns what a text names into places of the workspace. Use it only in the background, and for one text.
type PlaceFinder struct {
	env      *Env
	resolver *place.Resolver
	files    map[string][]string
}

// NewPlaceFinder returns a finder that has read nothing yet.
func (e *Env) NewPlaceFinder() *PlaceFinder {
	return &PlaceFinder{env: e, files: map[string][]string{}}
}

// Find returns the place that a line of text names, and reports whether that is in the workspace. Without a
// column, it is at the line's first word. The hints are those of place.Resolver.
func (f *PlaceFinder) Find(ctx context.Context, named place.Place, line string, hints ...string) (found Place, ok bool) {
	if f.resolver == nil {
		f.resolver, _ = f.env.Workspace.Search.Resolver(ctx) // after an error it knows no file
	}
	found = Place{Location: Location{Path: f.resolver.Resolve(named.Path, hints...), Line: named.Line, Column: named.Column}, Text: line}
	if found.Path == "" {
		return found, false
	}
	if lines := f.linesOf(ctx, found.Path); found.Line <= len(lines) {
		found.Source = strings.Clone(strings.TrimSuffix(lines[found.Line-1], "\r"))
	}
	if found.Column == 0 {
		found.Column = 1 + len(found.Source) - len(strings.TrimLeft(found.Source, " \t"))
	}
	return found, true
}

// linesOf returns nothing for a large file, or once many files have been read.
func (f *PlaceFinder) linesOf(ctx context.Context, path string) []string {
	const mostFiles, mostBytes = 200, 512 << 10
	if _, read := f.files[path]; read || len(f.files) >= mostFiles {
		return f.files[path]
	}
	f.files[path] = nil
	data, err := f.env.Workspace.Files.Read(ctx, path)
	if err == nil && len(data) <= mostBytes {
		text, _ := patch.Decode(data)
		f.files[path] = strings.Split(string(text), "\n")
	}
	return f.files[path]
}
