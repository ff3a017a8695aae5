// Package finder finds files, definitions and text as the user types. Its Model is the
// overlay that does so, with a preview of the selected hit. Its List is the pane that keeps
// the latest hits, so that the user can work through them.
package finder

import (
	"context"
	"slices"
	"strconv"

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
	places       // given places, such as the references to a name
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
	editor                 Editor
	mode                   Mode
	title                  string
	fields                 []*theme.Prompt
	field                  int
	regex, matchCase, word bool
	source                 source // the file to list, in Outline mode
	given                  []hit  // the hits to narrow, in places mode
	// unsaved is the text of the files that have unsaved edits, by path.
	unsaved map[string][]byte
	// kept is the list that gets the hits, or nil.
	kept *List
	// used is set once the user has changed the search or chosen among its hits, since the finder was shown.
	used bool
	// feedsList is set if the finder closed while it was searching, so that later hits go to the list too.
	feedsList bool

	hitList
	search

	preview    *pane.Preview
	previewed  pane.Location
	previewing pane.Latest
}

// New returns a finder. Show opens it.
func New(e *pane.Env, editor Editor, mode Mode) *Model {
	placeholder := [...]string{Files: "Part of a path, path:line, or a line of a trace", Code: "A name or some text", Outline: "A name", places: "Narrow the list"}[mode]
	m := &Model{Base: pane.Base{Env: e}, editor: editor, mode: mode, fields: []*theme.Prompt{theme.NewPrompt(" ›", placeholder)}, preview: pane.NewPreview(e)}
	m.title = [...]string{Files: "Find a file", Code: "Search", Outline: "Definitions in this file", places: ""}[mode]
	if mode == Code {
		m.fields = append(m.fields, theme.NewPrompt(" in", "any folder, or a glob such as *.go"))
	}
	return m
}

// Show opens the finder with text, or else the last query, selected in the query field.
func (m *Model) Show(text string, replacing bool) {
	changed := text != "" || replacing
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
	m.copyUnsaved()
	m.Push(m)
	m.start()
	m.used = changed
}

func (m *Model) copyUnsaved() {
	m.unsaved = map[string][]byte{}
	for _, path := range m.editor.DirtyPaths() {
		m.unsaved[path], _ = m.editor.Text(path)
	}
}

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint {
	hints := m.Keys.Hints(m.Scopes()...)
	if key := m.Keys.Key(keymap.FocusHits); key != "" && m.kept != nil && len(m.hits) > 0 {
		hints = slices.Insert(hints, min(len(hints), 2), keymap.Hint{Key: key, Text: "keep open"})
	}
	return hints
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
		if (msg.Progress || msg.All || len(msg.Paths) > 0) && (m.mode == Files || m.mode == Code) {
			m.refresh()
		}
	case tea.MouseMsg:
		if at := msg.Mouse(); at.X >= m.listWidth() || at.Y >= m.top()+m.listHeight() {
			m.preview.Diff.Update(msg)
		} else if i, clicked := m.handleMouse(msg, m.top()); clicked && i == m.current {
			m.confirm()
		} else if clicked {
			m.selectHit(i)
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
	case keymap.FinderWord:
		m.word = !m.word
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
			m.used = true
			m.navigate(action)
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
		m.used = true
		m.Open(m.hits[m.current].Location)
		if m.kept != nil {
			m.kept.unopened = false
		}
	}
}

func (m *Model) updatePreview() {
	if len(m.hits) == 0 {
		m.previewing.Stop()
		m.previewed = pane.Location{}
		m.preview.Title = ""
		m.preview.Diff.Show(diffview.Text(""))
		return
	}
	h := m.hits[m.current]
	if h.Location == m.previewed && slices.Equal(h.ranges, m.marked) {
		return
	}
	m.previewed = h.Location
	m.marked = h.ranges
	data, inEditor := m.unsaved[h.Path]
	m.previewing.Go(m.Env, func(ctx context.Context) func() {
		var err error
		if !inEditor {
			data, err = m.Workspace.Files.Read(ctx, h.Path)
		}
		content := h.preview(data)
		if err != nil {
			content = diffview.Text("", err.Error())
		}
		return func() {
			m.preview.Title = h.Path
			if h.Line > 0 {
				m.preview.Title += ":" + strconv.Itoa(h.Line)
			}
			m.preview.Diff.Show(content)
		}
	})
}
