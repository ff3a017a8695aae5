package gitpane

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/diffview"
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
	l.Browser = viewer.Browser{Base: pane.Base{Env: e}, Review: viewer.New(e), Entry: l.entry, Selected: l.selected}
	l.page()
	return l
}

func (l *log) Title() string          { return l.Heading("Log", "") }
func (l *log) Scopes() []keymap.Scope { return []keymap.Scope{keymap.List, keymap.Hunks, keymap.Diff} }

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

func (l *log) entry(i, width int) string {
	t, c := l.Theme, l.commits[i]
	return t.Spread(t.Warning.Render(fmt.Sprintf(" %.7s ", c.ID))+visible.Line(c.Subject), " "+t.Muted.Render(pane.Age(l.Now, c.Time))+" ", width)
}

func (l *log) selected() {
	c := l.commits[l.List.Index()]
	if l.more && l.List.Index() > l.Count-logPage/4 {
		l.page()
	}
	l.reading.Go(l.Env, func(ctx context.Context) func() {
		header := []string{"commit " + c.ID, c.Author + ", " + c.Time.Format(time.DateTime)}
		diffs, err := l.Workspace.Git.CommitDiff(ctx, c.ID)
		if err != nil {
			header = append(header, err.Error())
		}
		changes := viewer.Prepare("Message", diffview.Text("\n"+strings.TrimSpace(c.Subject+"\n\n"+c.Body), header...), diffs)
		return func() {
			l.Review.Show(changes)
			l.Review.Step(1)
		}
	})
}

func (l *log) Do(action keymap.Action) {
	if action == keymap.ListBack {
		l.reading.Stop()
		l.Close(l)
	}
	l.Browser.Do(action)
}
