package pane

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"kazma/core/visible"
	"kazma/tui/keymap"
)

// Place is a location that some output mentions.
type Place struct {
	Location
	// Label is the line that mentions it.
	Label string
}

// PlaceList is the places in one command's output or one answer, each once.
type PlaceList struct {
	Items []Place
	// Visited, if set, is told of each item that is opened.
	Visited func(item int)

	// current is the item that was opened last, counted from 1, or 0.
	current int
	// originals holds the lines of each file as it was when the list first led to it.
	originals map[string][][]byte
}

// Empty reports whether there is no list, or no place in it.
func (l *PlaceList) Empty() bool { return l == nil || len(l.Items) == 0 }

// StepPlace opens the next place of a list, or with -1 the previous one.
func (e *Env) StepPlace(list *PlaceList, by int) {
	count := len(list.Items)
	if list.current == 0 && by < 0 {
		by = 0
	}
	e.OpenPlace(list, (list.current-1+by+count)%count)
}

// OpenPlace opens an item of a list, and makes that list the one to go through.
// If the user has edited the file since the list first led to it, the place moves with its line.
func (e *Env) OpenPlace(list *PlaceList, item int) {
	at, label := list.Items[item].Location, list.Items[item].Label
	list.current = item + 1
	e.Places = list
	if list.Visited != nil {
		list.Visited(item)
	}
	open := func() {
		e.Open(at)
		e.Notify("%d of %d: %s", item+1, len(list.Items), e.Theme.Shorten(strings.Join(strings.Fields(label), " "), 70))
	}
	if original, known := list.originals[at.Path]; known {
		text, _ := e.Editor.Text(at.Path)
		at.Line = followLine(original, at.Line, splitLines(text))
		open()
		return
	}
	e.Await(func(ctx context.Context) func() {
		data, _ := e.Workspace.Files.Read(ctx, at.Path) // the editor reports a file that cannot be read
		lines := splitLines(data)
		return func() {
			if list.originals == nil {
				list.originals = map[string][][]byte{}
			}
			list.originals[at.Path] = lines
			open()
		}
	})
}

// PlaceItems returns the current list's places for a picker.
func (e *Env) PlaceItems() (items []Item) {
	list := e.Places
	for i := 0; !list.Empty() && i < len(list.Items); i++ {
		p := list.Items[i]
		items = append(items, Item{
			Label: strings.Join(strings.Fields(p.Label), " "), Detail: visible.Line(fmt.Sprintf("%s:%d", p.Path, p.Line)),
			Do: func() { e.OpenPlace(list, i) },
		})
	}
	return items
}

// DescribePlaces says how many places a list has and which key opens them, after a semicolon. It returns "" for an empty list.
func (e *Env) DescribePlaces(list *PlaceList) string {
	if list.Empty() {
		return ""
	}
	return fmt.Sprintf("; %s opens its %s", e.Keys.Key(keymap.NextHit), Plural(len(list.Items), "place"))
}

// splitLines returns no lines for a text that is too large to compare at each key.
func splitLines(text []byte) [][]byte {
	const most = 2 << 20
	if len(text) > most {
		return nil
	}
	return bytes.Split(text, []byte("\n"))
}

// followLine returns the number of the nearest line of now that equals a line of before. It returns the same number if there is none.
func followLine(before [][]byte, line int, now [][]byte) int {
	if line > len(before) {
		return line
	}
	want := bytes.TrimSpace(before[line-1])
	for distance := range max(len(now), line) {
		for _, n := range []int{line + distance, line - distance} {
			if n >= 1 && n <= len(now) && bytes.Equal(bytes.TrimSpace(now[n-1]), want) {
				return n
			}
		}
	}
	return line
}
