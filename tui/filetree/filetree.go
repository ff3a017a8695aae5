// Package filetree is the pane that shows the workspace's files. It reads a
// folder only once it is unfolded, and follows changes on disk.
package filetree

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// row is a file or folder in view.
type row struct {
	ide.Entry
	depth   int
	ignored bool
}

// Editor is what the tree needs from the editor.
type Editor interface {
	Status() (status pane.TabStatus, open bool)
	Renamed(from, to string)
}

// Model is the pane's state.
type Model struct {
	pane.Base
	editor      Editor
	folders     map[string][]ide.Entry // the folders that have been read, by path; "" is the root
	problems    map[string]error
	unfolded    map[string]bool
	ignored     map[string]bool
	showIgnored bool
	marks       map[string]byte // git's letter for a file, or changedInside
	rows        []row
	list        theme.List
	filter      filter
	reading     pane.Reload
	undos       pane.UndoStack
}

// New returns a pane that fills on the first ide.Event with All set.
func New(e *pane.Env, editor Editor) *Model {
	return &Model{Base: pane.Base{Env: e}, editor: editor, unfolded: map[string]bool{"": true}}
}

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope {
	if m.filter.prompt != nil {
		return []keymap.Scope{keymap.Picker}
	}
	return []keymap.Scope{keymap.Files, keymap.List}
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	m.list.Resize(len(m.rows), m.Height-m.top())
}

// Update implements pane.Pane. A gitread.Status sets the marks.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case ide.Event:
		if msg.All || msg.Git || slices.ContainsFunc(msg.Paths, m.affectsRows) {
			m.reload()
		}
	case gitread.Status:
		m.setMarks(msg)
	case tea.MouseMsg:
		if i, clicked := pane.HandleListMouse(&m.list, msg, m.top()); clicked {
			m.list.Select(i)
			m.open()
		}
	case tea.KeyPressMsg, tea.PasteMsg:
		if m.filter.prompt != nil && m.filter.prompt.Update(msg) {
			m.search()
		}
	}
}

// affectsRows reports whether a change to a path could alter the rows. The
// change may also have created or emptied a folder above the path.
func (m *Model) affectsRows(name string) bool {
	for ; ; name = parent(name) {
		dir := parent(name)
		if entries, read := m.folders[dir]; read {
			known := slices.ContainsFunc(entries, func(e ide.Entry) bool { return e.Path == name && e.Folder })
			return !known || m.unfolded[name] || m.filter.prompt != nil
		}
		if dir == "" {
			return true
		}
	}
}

func parent(name string) string {
	if dir := path.Dir(name); dir != "." && dir != name {
		return dir
	}
	return ""
}

// reload reads the unfolded folders afresh.
func (m *Model) reload(after ...func()) {
	m.reading.Go(m.Env, func() pane.Work {
		dirs := slices.Collect(maps.Keys(m.unfolded))
		return func(ctx context.Context) func() {
			folders := map[string][]ide.Entry{}
			problems := map[string]error{}
			ignored := map[string]bool{}
			for _, dir := range dirs {
				folders[dir], problems[dir] = m.Workspace.Files.List(ctx, dir)
			}
			if repo, err := m.Workspace.Git.Repo(); err == nil {
				names, _ := repo.Ignored(ctx) // the git pane reports git's errors
				for _, name := range names {
					ignored[strings.TrimSuffix(name, "/")] = true
				}
			}
			return func() {
				m.folders = folders
				m.problems = problems
				m.ignored = ignored
				m.buildRows()
			}
		}
	}, after...)
}

// buildRows makes the rows, and keeps the cursor on its file.
func (m *Model) buildRows() {
	was := m.current().Path
	m.rows = nil
	if m.filter.found != nil {
		m.rows = m.filter.found
	} else {
		m.addRows("", 0, false)
	}
	m.SetSize(m.Width, m.Height)
	if m.current().Path != was {
		m.selectPath(was)
	}
}

func (m *Model) addRows(dir string, depth int, inIgnored bool) {
	for _, e := range m.folders[dir] {
		ignored := inIgnored || m.ignored[e.Path]
		if e.Name == ".git" || ignored && !m.showIgnored {
			continue
		}
		m.rows = append(m.rows, row{e, depth, ignored})
		if e.Folder && m.unfolded[e.Path] {
			m.addRows(e.Path, depth+1, ignored)
		}
	}
}

func (m *Model) current() row {
	if m.list.Index() >= len(m.rows) {
		return row{}
	}
	return m.rows[m.list.Index()]
}

func (m *Model) selectPath(name string) bool {
	at := slices.IndexFunc(m.rows, func(r row) bool { return r.Path == name })
	if at >= 0 {
		m.list.Select(at)
	}
	return at >= 0
}

// Reveal unfolds the folders above a path and selects it, even if it is ignored.
func (m *Model) Reveal(name string) {
	m.closeFilter()
	for dir := parent(name); dir != ""; dir = parent(dir) {
		m.unfolded[dir] = true
	}
	m.reload(m.Hold(), func() {
		for dir := name; dir != ""; dir = parent(dir) {
			m.showIgnored = m.showIgnored || m.ignored[dir]
		}
		m.buildRows()
		m.selectPath(name)
	})
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	if pane.Navigate(&m.list, action) {
		return
	}
	r := m.current()
	switch action {
	case keymap.FilesOpen, keymap.PickerConfirm:
		m.open()
	case keymap.FilesExpand:
		if !m.unfolded[r.Path] {
			m.open()
		}
	case keymap.FilesCollapse:
		if r.Folder && m.unfolded[r.Path] {
			m.open()
		} else {
			m.selectPath(parent(r.Path))
		}
	case keymap.FilesIgnored:
		m.showIgnored = !m.showIgnored
		m.buildRows()
	case keymap.FilesFilter:
		m.filter.prompt = theme.NewPrompt(" /", "part of a path")
	case keymap.PickerClose:
		m.closeFilter()
	case keymap.ListBack:
		m.Focus(keymap.Editor)
	case keymap.FilesHistory:
		m.Perform(keymap.FileHistory)
	case keymap.FilesUndo:
		m.undos.Undo(m.Env)
	case keymap.FilesNew:
		m.create(r)
	case keymap.FilesRename:
		m.move(r)
	case keymap.FilesDelete:
		m.remove(r)
	}
}

// SelectedPath implements pane.PathOwner.
func (m *Model) SelectedPath() string { return m.current().Path }

func (m *Model) open() {
	switch r := m.current(); {
	case r.Path == "":
	case !r.Folder:
		if m.filter.prompt != nil {
			m.Reveal(r.Path)
		}
		m.Open(pane.Location{Path: r.Path})
	case m.filter.prompt != nil:
		m.Reveal(r.Path)
	case m.unfolded[r.Path]:
		delete(m.unfolded, r.Path)
		m.buildRows()
	default:
		m.unfolded[r.Path] = true
		m.reload(m.Hold(), func() {
			if err := m.problems[r.Path]; err != nil {
				m.ShowError("%v", err)
			}
		})
	}
}
