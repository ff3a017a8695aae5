package finder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/patch"
	"kazma/core/visible"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// maxRelocateBytes is the size of the largest file in which a hit's line is looked for again.
const maxRelocateBytes = 4 << 20

// List is the pane that keeps the latest hits: those of a search, the references to a name, or
// any other places. Step goes through them whether or not the pane is shown.
type List struct {
	pane.Base
	hitList
	editor Editor
	// subject says what the hits are for.
	subject string
	// from is the finder whose hits these are, or nil.
	from *Model
	// places is the list whose items these are, or nil.
	places *pane.PlaceList
	// found is when the hits were found.
	found time.Time
	// unopened is set while no hit has been opened, so that the first step goes to the selected one.
	unopened bool
}

// NewList returns an empty list.
func NewList(e *pane.Env, editor Editor) *List {
	return &List{Base: pane.Base{Env: e}, editor: editor}
}

// NewSearch returns a finder of definitions and text whose hits go to the list.
func (l *List) NewSearch() *Model {
	m := New(l.Env, l.editor, Code)
	m.kept = l
	return m
}

// SetPlaces implements pane.Hits.
func (l *List) SetPlaces(list *pane.PlaceList) {
	l.set(nil, list.Subject, placeHits(list.Items, ""))
	l.places = list
	l.selectHit(0)
}

// Places implements pane.Hits.
func (l *List) Places() *pane.PlaceList { return l.places }

// OpenPlace implements pane.Hits.
func (l *List) OpenPlace(list *pane.PlaceList, at pane.Location) {
	l.SetPlaces(list)
	l.selectHit(slices.IndexFunc(l.hits, func(h hit) bool { return h.Location == at }))
	l.Step(0)
}

// PickUse opens a finder on the places where a name occurs, which also become the list's hits.
func (l *List) PickUse(title, name string, found []pane.Place) {
	m := New(l.Env, l.editor, places)
	m.title = title
	m.given = placeHits(sortedByFile(found), name)
	m.kept = l
	m.Show("", false)
}

func (l *List) set(from *Model, subject string, hits []hit) {
	l.from = from
	l.places = nil
	l.subject = subject
	l.found = l.Now
	l.unopened = true
	l.replaceHits(hits)
}

// Title implements pane.Pane.
func (l *List) Title() string {
	if len(l.hits) == 0 {
		return l.Heading("Hits", "")
	}
	return l.Heading("Hits", fmt.Sprintf("%d of %d for %s", l.current+1, len(l.hits), visible.Line(l.subject)))
}

// Scopes implements pane.Pane.
func (l *List) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Hits, keymap.List} }

// Hints implements pane.Hinter.
func (l *List) Hints() []keymap.Hint {
	hints := l.Keys.Hints(keymap.Hits)
	if key := l.Keys.Key(keymap.HidePane); key != "" {
		hints = append(hints, keymap.Hint{Key: key, Text: "hide"})
	}
	return hints
}

// SetSize implements pane.Pane.
func (l *List) SetSize(width, height int) {
	l.Base.SetSize(width, height)
	l.setHeight(l.Height)
}

// View implements pane.Pane.
func (l *List) View() []string {
	if len(l.hits) == 0 {
		return l.EmptyState(l.Width, l.Height, "No hits", l.Keys.Key(keymap.Search)+" searches the codebase.")
	}
	return l.draw(l.Theme, l.Width, l.Theme.Selection(l.Focused), Code)
}

// Update implements pane.Pane.
func (l *List) Update(msg tea.Msg) {
	if i, clicked := l.handleMouse(msg, 0); clicked {
		l.selectHit(i)
		l.open(l.Open)
	}
}

// Do implements pane.Pane.
func (l *List) Do(action keymap.Action) {
	switch {
	case action == keymap.ListBack:
		l.Focus(keymap.Editor)
	case len(l.hits) == 0:
	case action == keymap.HitsOpen:
		l.open(l.Open)
	case action == keymap.HitsShow:
		l.open(l.Editor.OpenFile)
	case action == keymap.HitsRemove:
		if l.from != nil {
			l.from.feedsList = false
		}
		l.replaceHits(slices.Concat(l.hits[:l.current], l.hits[l.current+1:]))
		l.selectHit(l.current)
		l.unopened = true
	default:
		l.navigate(action)
	}
}

// Step opens the next hit, or the previous one if by is -1. It wraps around at the ends.
func (l *List) Step(by int) {
	if len(l.hits) == 0 {
		l.Notify("There are no hits to go through: search with %s first", l.Keys.Key(keymap.Search))
		return
	}
	if l.unopened {
		by = min(by, 0)
	}
	l.selectHit((l.current + by + len(l.hits)) % len(l.hits))
	l.Notify("Hit %d of %d for %s", l.current+1, len(l.hits), l.subject)
	l.open(l.Open)
}

// open calls show with the place where the selected hit is now. Its file may have been edited, moved or deleted since.
func (l *List) open(show func(pane.Location)) {
	l.unopened = false
	h, found := l.hits[l.current], l.found
	if l.places != nil && l.places.Opened != nil {
		l.places.Opened(h.Location)
	}
	if l.showInOpenFile(h, show) {
		return
	}
	l.Await(func(ctx context.Context) func() {
		data, err := l.Workspace.Files.Read(ctx, h.Path)
		if errors.Is(err, fs.ErrNotExist) {
			movedTo, _ := l.Workspace.Files.MovedTo(ctx, h.Path, found) // after an error the file counts as deleted
			if movedTo == "" {
				return func() { l.ShowError("%s no longer exists: search again", h.Path) }
			}
			h.Path = movedTo
			data, _ = l.Workspace.Files.Read(ctx, h.Path) // the editor reports a file that it cannot read
		}
		at := h.Location
		if len(data) <= maxRelocateBytes {
			text, _ := patch.Decode(data)
			at = h.relocated(text)
		}
		return func() {
			if !l.showInOpenFile(h, show) {
				show(at)
			}
		}
	})
}

// showInOpenFile shows a hit if the editor has its file open, and reports whether it has.
func (l *List) showInOpenFile(h hit, show func(pane.Location)) bool {
	if l.editor.Size(h.Path) > maxRelocateBytes {
		show(h.Location)
		return true
	}
	text, open := l.editor.Text(h.Path)
	if open {
		show(h.relocated(text))
	}
	return open
}
