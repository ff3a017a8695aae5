// Package finder is the overlay that finds files, definitions and text as the
// user types, with a preview of the selected hit.
package finder

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Mode is what a finder looks for.
type Mode int

// The modes.
const (
	Files   Mode = iota
	Code         // definitions, then text
	Outline      // the definitions of the open file
)

// The fields of a search of the code.
const (
	queryField = iota
	pathField
	replaceField
)

// Editor is what the finder needs from the editor.
type Editor interface {
	Status() (status pane.TabStatus, open bool)
	Text(path string) (text []byte, open bool)
	Size(path string) int
	Paths() []string
	DirtyPaths() []string
}

// Model is the overlay's state. The root keeps the Code finder between uses, so its query and hits remain.
type Model struct {
	pane.Base
	editor           Editor
	mode             Mode
	fields           []*theme.Prompt
	field            int
	regex, matchCase bool
	source           source // the file to list, in Outline mode

	hits []hit
	list theme.List
	search

	preview    *pane.Preview
	previewed  pane.Location
	previewing pane.Latest
}

// New returns a finder. Show opens it.
func New(e *pane.Env, editor Editor, mode Mode) *Model {
	placeholder := [...]string{Files: "Part of a path, and :line if you like", Code: "A name or some text", Outline: "A name"}[mode]
	m := &Model{Base: pane.Base{Env: e}, editor: editor, mode: mode, fields: []*theme.Prompt{theme.NewPrompt(" ›", placeholder)}, preview: pane.NewPreview(e)}
	if mode == Code {
		m.fields = append(m.fields, theme.NewPrompt(" in", "any folder, or a glob such as *.go"))
	}
	return m
}

// Show opens the finder with text, or else the last query, selected in the query field.
func (m *Model) Show(text string, replacing bool) {
	if text == "" {
		text = m.fields[queryField].Value()
	}
	m.fields[queryField].SetSelected(text)
	m.fields = m.fields[:min(len(m.fields), replaceField)]
	m.field = queryField
	m.previewed = pane.Location{}
	if replacing {
		m.addReplacement()
	}
	if open, _ := m.editor.Status(); m.mode == Outline {
		m.source.path = open.Path
		m.source.text, _ = m.editor.Text(open.Path)
	}
	m.Push(m)
	m.start()
}

func (m *Model) addReplacement() {
	m.fields = append(m.fields, theme.NewPrompt(" with", "the replacement; Enter here makes the card"))
	m.matchCase = true
}

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope {
	if m.mode == Code {
		return []keymap.Scope{keymap.Picker, keymap.Finder}
	}
	return []keymap.Scope{keymap.Picker}
}

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case ide.Event:
		// Definitions come from the files read so far, so ask again as the index grows.
		if (msg.Progress || msg.All || len(msg.Paths) > 0) && m.mode != Outline {
			m.refresh()
		}
	case tea.MouseMsg:
		if at := msg.Mouse(); at.X >= m.listWidth() || at.Y >= m.top()+m.listHeight() {
			m.preview.Diff.Update(msg)
		} else if i, clicked := pane.HandleListMouse(&m.list, msg, m.top()); clicked && i == m.list.Index() {
			m.confirm()
		} else if clicked {
			m.list.Select(i)
			m.updatePreview()
		}
	default:
		if m.fields[m.field].Update(msg) && m.field != replaceField {
			m.start()
		}
	}
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	switch action {
	case keymap.PickerClose:
		m.stop()
		m.Close(m)
	case keymap.FinderRegex:
		m.regex = !m.regex
		m.start()
	case keymap.FinderCase:
		m.matchCase = !m.matchCase
		m.start()
	case keymap.FinderField:
		m.field = (m.field + 1) % len(m.fields)
	case keymap.FinderReplace:
		if len(m.fields) == replaceField {
			m.addReplacement()
			m.start()
		}
		m.field = replaceField
	case keymap.PickerConfirm:
		m.whenHitsAreCurrent(m.confirm)
	default:
		m.whenHitsAreCurrent(func() {
			pane.Navigate(&m.list, action)
			m.updatePreview()
		})
	}
}

func (m *Model) confirm() {
	switch {
	case len(m.fields) > replaceField && m.field != replaceField:
		m.field = replaceField
	case m.field == replaceField:
		query := m.query()
		with := m.fields[replaceField].Value()
		m.OfferToSave("Replace", func() {
			m.Act(func(ctx context.Context) ide.Result { return m.Workspace.Search.Replace(ctx, query, with) }, func(result ide.Result) {
				m.Close(m)
				m.ShowCard(result.Card)
			})
		})
	case len(m.hits) > 0:
		m.Open(m.currentLocation(m.hits[m.list.Index()]))
	}
}

// Step opens the next hit of the last search, or the previous one if by is -1. It wraps around at the ends.
func (m *Model) Step(by int) {
	if len(m.hits) == 0 {
		m.Notify("There are no hits to go through: search with %s first", m.Keys.Key(keymap.Search))
		return
	}
	m.list.Select((m.list.Index() + by + len(m.hits)) % len(m.hits))
	m.Open(m.currentLocation(m.hits[m.list.Index()]))
	m.Notify("Hit %d of %d for %s", m.list.Index()+1, len(m.hits), m.fields[queryField].Value())
}

func (m *Model) updatePreview() {
	if len(m.hits) == 0 {
		m.previewing.Stop()
		m.previewed = pane.Location{}
		m.preview.Title = ""
		m.preview.Diff.Show(diffview.Text(""))
		return
	}
	h := m.hits[m.list.Index()]
	source := m.source
	if h.Location == m.previewed && slices.Equal(h.ranges, m.marked) {
		return
	}
	m.previewed = h.Location
	m.marked = h.ranges
	m.previewing.Go(m.Env, func(ctx context.Context) func() {
		data := source.text
		err := error(nil)
		if source.path == "" {
			data, err = m.Workspace.Files.Read(ctx, h.Path)
		}
		content := diffview.File(h.Path, data, h.marks()...)
		if err != nil {
			content = diffview.Text("", err.Error())
		}
		return func() {
			m.preview.Title = h.Path
			m.preview.Diff.Show(content)
		}
	})
}
