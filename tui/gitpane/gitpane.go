// Package gitpane is the pane that shows what changed since the last commit,
// and changes the repository as the user's own actions: it stages, commits, stashes, merges and pushes.
//
// It reads git's status for the whole screen, and sends it to every pane as a gitread.Status.
package gitpane

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// row is a changed file, or the heading of a group of them.
type row struct {
	heading string
	entry   gitread.Entry
	staged  bool
	count   gitread.Count
}

// Editor is what the git pane needs from the editor.
type Editor interface {
	DirtyPaths() []string
	ScratchText(id string) (text string, open bool)
	OpenScratch(s pane.Scratch)
	CloseScratch(id string)
}

// Model is the pane's state.
type Model struct {
	pane.Base
	editor  Editor
	status  gitread.Status
	err     error
	loaded  bool
	rows    []row
	list    theme.List
	viewer  *viewer.Model
	shown   row // the row whose diff the review shows
	listing pane.Reload
	reading pane.Latest
	// whenRead waits for the current file's diff to be read.
	whenRead pane.Callbacks

	// halt describes the status's operation, if there is one.
	halt gitread.Stop
	// fresh is the message of the next commit, and edited the new version of an existing one.
	fresh, edited message
	jobs          Jobs
	// activity is nil unless a git action runs, and cancelDraft unless the agent drafts a message.
	activity    *activity
	cancelDraft func()
}

// New returns a pane that fills on the first ide.Event with Git set.
func New(e *pane.Env, editor Editor, jobs Jobs) *Model {
	m := &Model{Base: pane.Base{Env: e}, editor: editor, jobs: jobs, viewer: viewer.New(e)}
	m.viewer.Reload = func(done func()) {
		m.reload(func() { m.read(done) })
	}
	m.fresh = message{name: "commit message", title: "Commit", use: m.commitTask}
	m.edited = message{name: "edited commit message"}
	m.persistMessages()
	return m
}

// Status returns git's status as it was last read.
func (m *Model) Status() gitread.Status { return m.status }

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope {
	return []keymap.Scope{keymap.Git, keymap.List, keymap.Hunks, keymap.Diff}
}

// Viewer returns the viewer of the selected file, or nil if there is none.
func (m *Model) Viewer() *viewer.Model {
	if len(m.rows) == 0 {
		return nil
	}
	return m.viewer
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	m.list.Resize(len(m.rows), m.Height-len(m.footer()))
}

// SetFocused implements pane.Pane. Diffs are read only while they can be seen.
func (m *Model) SetFocused(focused bool) {
	m.Focused = focused
	m.read()
}

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case ide.Event:
		if msg.Git || msg.All || len(msg.Paths) > 0 {
			m.reload()
		} else if msg.Cards && !m.reading.Busy() {
			m.read() // the comments may have changed
		}
	case pane.ScratchSavedMsg:
		if saved := m.messageNamed(msg.ID); saved != nil {
			m.submit(saved, string(msg.Data))
		}
	case pane.ScratchClosedMsg:
		if closed := m.messageNamed(msg.ID); closed != nil {
			closed.tabClosed()
		}
	case pane.CommitActionMsg:
		m.actOnCommit(msg.Action, msg.Commits)
	case tea.MouseMsg:
		if i, clicked := pane.HandleListMouse(&m.list, msg, 0); clicked {
			m.list.Select(i)
			m.cursorMoved(1)
		}
	}
}

func (m *Model) reload(after ...func()) {
	m.listing.Go(m.Env, func() pane.Work {
		return func(ctx context.Context) func() {
			status, rows, err := m.readStatus(ctx)
			halt := m.readHalt(ctx, status)
			return func() {
				wanted := m.cursorCandidates()
				m.status = status
				m.halt = halt
				m.rows = rows
				m.err = err
				m.loaded = true
				m.SetSize(m.Width, m.Height)
				m.selectFirstOf(wanted)
				m.Send(status)
				m.cursorMoved(1)
			}
		}
	}, after...)
}

// cursorCandidates lists the rows to select after a reload, in order of preference: the current
// row, the next or previous file in its group, and the same file in the other group.
func (m *Model) cursorCandidates() []row {
	was := m.current()
	rows := []row{was}
	for _, at := range []int{m.list.Index() + 1, m.list.Index() - 1} {
		if at >= 0 && at < len(m.rows) {
			rows = append(rows, m.rows[at])
		}
	}
	return append(rows, row{entry: was.entry, staged: !was.staged})
}

func (m *Model) selectFirstOf(wanted []row) {
	for _, r := range wanted {
		if at := slices.IndexFunc(m.rows, r.same); at >= 0 {
			if at != m.list.Index() {
				m.list.Select(at)
			}
			return
		}
	}
}

func (r row) same(other row) bool {
	return r.entry.Path != "" && r.entry.Path == other.entry.Path && r.staged == other.staged
}

func (m *Model) readStatus(ctx context.Context) (status gitread.Status, rows []row, err error) {
	repo, err := m.Workspace.Git.Repo()
	if err == nil {
		status, err = repo.CountedStatus(ctx)
	}
	for _, group := range []struct {
		heading string
		staged  bool
		counts  map[string]gitread.Count
		holds   func(gitread.Entry) bool
	}{
		{"Conflicts", false, nil, func(e gitread.Entry) bool { return e.Conflicted }},
		{"Staged", true, status.StagedCounts, func(e gitread.Entry) bool { return e.Staged != 0 }},
		{"Unstaged", false, status.UnstagedCounts, func(e gitread.Entry) bool { return e.Unstaged != 0 }},
		{"Untracked", false, nil, func(e gitread.Entry) bool { return e.Untracked }},
	} {
		if !slices.ContainsFunc(status.Entries, group.holds) {
			continue
		}
		rows = append(rows, row{heading: group.heading})
		for _, e := range status.Entries {
			if group.holds(e) {
				rows = append(rows, row{entry: e, staged: group.staged, count: group.counts[e.Path]})
			}
		}
	}
	return status, rows, err
}

func (m *Model) current() row {
	if m.list.Index() >= len(m.rows) {
		return row{}
	}
	return m.rows[m.list.Index()]
}

// cursorMoved moves the cursor off a heading, in the direction in which
// it was moving, and shows the selected file.
func (m *Model) cursorMoved(direction int) {
	if m.list.Index() == 0 {
		direction = 1
	}
	if m.current().heading != "" {
		m.list.Move(direction)
	}
	m.read()
}

// read shows the current file's diff, and then calls the functions. Input is held meanwhile, because the next key may act on one of its hunks.
func (m *Model) read(after ...func()) {
	m.whenRead = append(m.whenRead, after...)
	r := m.current()
	if !m.Focused || r.entry.Path == "" {
		m.whenRead.Run()
		return
	}
	reader, operation := m.viewer.Reader(), m.status.Operation
	m.reading.Await(m.Env, func(ctx context.Context) func() {
		changes := m.readDiff(ctx, reader, r, operation)
		return func() {
			if r.same(m.shown) && r.entry.Conflicted == m.shown.entry.Conflicted {
				m.viewer.Refresh(changes)
			} else {
				m.viewer.Show(changes)
			}
			m.shown = r
			m.whenRead.Run()
		}
	})
}

func (m *Model) readDiff(ctx context.Context, reader viewer.Reader, r row, operation string) viewer.Changes {
	diffs, err := m.Workspace.Git.Diff(ctx, r.entry, r.staged)
	if err != nil {
		return viewer.ErrorPage(r.entry.Path, err)
	}
	if !r.staged {
		title := "Unstaged: from the index to the working tree"
		if r.entry.Conflicted {
			title = "Conflict: from our side to the working tree"
			diffs = m.explainConflict(r.entry, diffs, operation)
		}
		changes := reader.Comparison(ctx, title, diffs)
		changes.TakeBack = m.Workspace.Git.TakeBack
		return changes
	}
	changes := reader.Comparison(ctx, "Staged: from HEAD to the index", diffs)
	changes.TakeBack = func(context.Context, ide.Diff, ide.Selection) ide.Result {
		return ide.Failure(errors.New("only unstaged changes can be taken back; unstage this first"))
	}
	return changes
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	switch action {
	case keymap.NextFile:
		action = keymap.ListDown
	case keymap.PreviousFile:
		action = keymap.ListUp
	}
	was := m.list.Index()
	switch {
	case pane.Navigate(&m.list, action):
		m.cursorMoved(max(min(m.list.Index()-was, 1), -1))
	case m.viewer.Handle(action):
	case action == keymap.ListBack:
		m.Focus(keymap.Editor)
	case m.err != nil:
		m.ShowError("%v", m.err)
	default:
		m.act(action)
	}
}
