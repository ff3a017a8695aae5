package gitpane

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

// log browses the commits, each with its diff.
type log struct {
	viewer.Browser
	commits []gitread.Commit
	more    bool
	reading pane.Latest
}

func newLog(e *pane.Env) *log {
	l := &log{}
	l.Browser = viewer.Browser{Base: pane.Base{Env: e}, Viewer: viewer.New(e), EntryHeight: 1, Entry: l.entry, Selected: l.selected}
	l.Viewer.Reload = l.read
	l.page()
	return l
}

func (l *log) Title() string          { return l.Heading("Log", "") }
func (l *log) Scopes() []keymap.Scope { return l.ScopesWith(keymap.Log) }
func (l *log) Hints() []keymap.Hint   { return l.HintsWith() }

func (l *log) page() {
	l.more = false
	options := gitread.LogOptions{Limit: logPage, Skip: len(l.commits)}
	readRepo(l.Env, func(ctx context.Context, repo *gitread.Repo) ([]gitread.Commit, error) { return repo.Log(ctx, options) }, func(commits []gitread.Commit) {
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

func (l *log) entry(i, width int) []string {
	t, c := l.Theme, l.commits[i]
	return []string{t.Spread(t.Warning.Render(fmt.Sprintf(" %.7s ", c.ID))+visible.Line(c.Subject), " "+t.Muted.Render(pane.Age(l.Now, c.Time))+" ", width)}
}

func (l *log) selected() {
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
func (l *log) read(done func()) {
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

func (l *log) Do(action keymap.Action) {
	switch {
	case l.Handle(action):
	case action == keymap.LogUndo:
		l.Viewer.Undos.Undo(l.Env)
	case action == keymap.ListBack:
		l.reading.Stop()
		l.Close(l)
	}
}
