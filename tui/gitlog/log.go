// Package gitlog shows the history of the repository: the log, the history of one file, and blame.
package gitlog

import (
	"context"
	"fmt"

	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// logPage is how many commits are read at a time.
const logPage = 200

// Log browses the commits, each with its diff.
type Log struct {
	viewer.Browser
	commits []gitread.Commit
	more    bool
	reading pane.Latest
}

// New returns the log of the current branch, for the caller to push on the screen.
func New(e *pane.Env) *Log {
	l := &Log{}
	l.Browser = viewer.Browser{Base: pane.Base{Env: e}, Viewer: viewer.New(e), EntryHeight: 1, Entry: l.entry, Selected: l.selected}
	l.Viewer.Reload = l.read
	l.page()
	return l
}

// Title implements pane.Pane.
func (l *Log) Title() string { return l.Heading("Log", "") }

// Scopes implements pane.Pane.
func (l *Log) Scopes() []keymap.Scope { return l.ScopesWith(keymap.Log) }

// Hints implements pane.Hinter.
func (l *Log) Hints() []keymap.Hint { return l.HintsWith() }

// SelectedCommit returns the commit under the cursor. It reports false if the list is empty.
func (l *Log) SelectedCommit() (gitread.Commit, bool) {
	if l.List.Index() >= len(l.commits) {
		return gitread.Commit{}, false
	}
	return l.commits[l.List.Index()], true
}

// Reload reads the log again, after the history has changed.
func (l *Log) Reload() {
	l.commits = nil
	l.Count = 0
	l.List.Select(0)
	l.page()
}

func (l *Log) page() {
	l.more = false
	options := gitread.LogOptions{Limit: logPage, Skip: len(l.commits)}
	var commits []gitread.Commit
	l.Try(func(ctx context.Context) (err error) {
		commits, err = l.Workspace.Git.Log(ctx, options)
		return err
	}, func() {
		l.commits = append(l.commits, commits...)
		l.more = len(commits) == logPage
		l.Count = len(l.commits)
		if l.Count == 0 {
			l.Close(l)
			l.Notify("There are no commits yet")
		} else if options.Skip == 0 {
			l.selected()
		}
	})
}

func (l *Log) entry(i, width int) []string {
	t, c := l.Theme, l.commits[i]
	return []string{t.Spread(t.Warning.Render(fmt.Sprintf(" %.7s ", c.ID))+visible.Line(c.Subject), " "+t.Muted.Render(pane.Age(l.Now, c.Time))+" ", width)}
}

func (l *Log) selected() {
	if l.more && l.List.Index() > l.Count-logPage/4 {
		l.page()
	}
	commit, reader := l.commits[l.List.Index()], l.Viewer.Reader()
	l.reading.Go(l.Env, func(ctx context.Context) func() {
		changes := reader.Commit(ctx, commit)
		return func() {
			l.Viewer.Show(changes)
			l.Viewer.Step(1)
		}
	})
}

// read reads the selected commit again, for its comments and seen marks.
func (l *Log) read(done func()) {
	commit, reader := l.commits[l.List.Index()], l.Viewer.Reader()
	l.Go(func(ctx context.Context) func() {
		changes := reader.Commit(ctx, commit)
		return func() {
			if changes.Review.Target == l.Viewer.Review.Target {
				l.Viewer.Refresh(changes)
			}
			done()
		}
	})
}

// Do implements pane.Pane.
func (l *Log) Do(action keymap.Action) {
	switch {
	case l.Handle(action):
	case action == keymap.LogUndo:
		l.Viewer.Undos.Undo(l.Env)
	case action == keymap.ListBack:
		l.reading.Stop()
		l.Close(l)
	}
}
