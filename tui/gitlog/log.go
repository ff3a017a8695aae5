// Package gitlog shows the history of the repository: the log, the history of one file, and blame.
package gitlog

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/viewer"
	"kazma/tui/keymap"
)

// Log is an overlay that lists commits, with the changes of the selected one.
type Log struct {
	viewer.Browser
	listing
	// anchor is the id of the commit at which a range starts, and anchorRow its row. The range ends at the cursor.
	anchor    string
	anchorRow int
	// shown is the id of the commit that the viewer shows or is reading.
	shown string

	paging, reading pane.Latest
	// loading is set while the list is being replaced, and outdated if the history changed meanwhile.
	loading, outdated bool
}

// New returns the log of the current branch, for the caller to push on the screen.
func New(e *pane.Env) *Log { return newLog(e, gitread.LogOptions{}) }

// NewOfAllBranches is New for the commits of every branch.
func NewOfAllBranches(e *pane.Env) *Log { return newLog(e, gitread.LogOptions{AllBranches: true}) }

// NewOfPath is New for the commits that change a file or folder.
func NewOfPath(e *pane.Env, path string) *Log { return newLog(e, gitread.LogOptions{Path: path}) }

func newLog(e *pane.Env, filter gitread.LogOptions) *Log {
	l := &Log{listing: listing{filter: filter}}
	l.Browser = viewer.Browser{Base: pane.Base{Env: e}, Viewer: viewer.New(e), EntryHeight: 1, LongEntries: true, Entry: l.entry, Selected: l.selected}
	l.Viewer.Reload = l.readAgain
	l.load(filter, firstPage, "", func() {})
	return l
}

// Scopes implements pane.Pane.
func (l *Log) Scopes() []keymap.Scope { return l.ScopesWith(keymap.Log) }

// SelectedCommit returns the commit under the cursor. It reports false if the list is empty.
func (l *Log) SelectedCommit() (gitread.Commit, bool) {
	if l.List.Index() >= len(l.commits) {
		return gitread.Commit{}, false
	}
	return l.commits[l.List.Index()], true
}

// selectedRange returns the first and the last row of the selected range, or the cursor's row twice.
func (l *Log) selectedRange() (first, last int) {
	if l.anchor == "" {
		return l.List.Index(), l.List.Index()
	}
	return min(l.anchorRow, l.List.Index()), max(l.anchorRow, l.List.Index())
}

// selected shows the commit under the cursor.
func (l *Log) selected() {
	l.readAhead()
	commit, ok := l.SelectedCommit()
	if !ok || commit.ID == l.shown {
		return
	}
	l.shown = commit.ID
	reader := l.Viewer.Reader()
	l.reading.Go(l.Env, func(ctx context.Context) func() {
		changes := reader.Commit(ctx, commit)
		return func() {
			l.Viewer.Show(changes)
			l.Viewer.Step(1)
		}
	})
}

// readAgain reads the selected commit again, for its comments and seen marks.
func (l *Log) readAgain(done func()) {
	commit, _ := l.SelectedCommit()
	reader := l.Viewer.Reader()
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

// Update implements pane.Pane.
func (l *Log) Update(msg tea.Msg) {
	event, isEvent := msg.(ide.Event)
	switch {
	case !isEvent:
		l.Browser.Update(msg)
		l.readAhead() // the wheel may have scrolled the list
	case event.Git:
		l.Reload()
	case event.Cards && l.Count > 0 && !l.reading.Busy():
		l.readAgain(func() {})
	}
}

// Do implements pane.Pane.
func (l *Log) Do(action keymap.Action) {
	commit, ok := l.SelectedCommit()
	switch {
	case !ok && action == keymap.ListBack:
		l.close()
	case !ok:
	case action == keymap.ListBottom && l.more:
		l.load(l.filter, 0, commit.ID, func() { l.Handle(keymap.ListBottom) })
	case l.Handle(action):
	default:
		l.perform(action, commit)
	}
}

func (l *Log) perform(action keymap.Action, commit gitread.Commit) {
	switch action {
	case keymap.LogReview:
		l.review(commit)
	case keymap.LogSearch:
		l.PromptSelected("Search the log", "Give words of a message, an author, or the start of a commit's id.", l.filter.Search, l.search)
	case keymap.LogAllBranches:
		l.toggleAllBranches(commit)
	case keymap.LogRange:
		l.toggleRange(commit)
	case keymap.LogCopyID:
		l.Cmd(tea.SetClipboard(commit.ID))
		l.Notify("Copied %s", commit.ID)
	case keymap.LogPageDown:
		l.Handle(keymap.PickerPageDown)
	case keymap.LogPageUp:
		l.Handle(keymap.PickerPageUp)
	case keymap.LogReword, keymap.LogFixup, keymap.LogBranch:
		l.Send(pane.CommitActionMsg{Action: action, Commits: []string{commit.ID}})
	case keymap.LogCherryPick, keymap.LogRevert:
		l.Send(pane.CommitActionMsg{Action: action, Commits: l.takeSelection()})
	case keymap.LogUndo:
		l.undo()
	case keymap.ListBack:
		l.back()
	}
}

// takeSelection returns the ids of the selected range or the cursor's commit, newest first, and ends the selection.
func (l *Log) takeSelection() (ids []string) {
	first, last := l.selectedRange()
	for _, commit := range l.commits[first : last+1] {
		ids = append(ids, commit.ID)
	}
	l.anchor = ""
	return ids
}

// undo takes back what the user last did in the viewer, or else the last git action.
func (l *Log) undo() {
	if l.Viewer.Undos.Empty() {
		l.Send(pane.CommitActionMsg{Action: keymap.LogUndo})
	} else {
		l.Viewer.Undos.Undo(l.Env)
	}
}

// review opens the commit or the selected range over the log.
func (l *Log) review(commit gitread.Commit) {
	first, last := l.selectedRange()
	if first == last {
		review := viewer.NewCommitReview(l.Env, commit)
		review.Present(func() { review.GoToLine(commit.Path, 0) })
		return
	}
	newest, oldest := l.commits[first], l.commits[last]
	viewer.NewReview(l.Env, ide.Target{Range: oldest.ID + "^.." + newest.ID}).Present(func() {})
}

// search lists only the commits that match some words. With no words it lists all again, and keeps the cursor on its commit.
func (l *Log) search(words string) {
	filter := l.filter
	filter.Search = strings.TrimSpace(words)
	through := ""
	if commit, ok := l.SelectedCommit(); ok && filter.Search == "" {
		through = commit.ID
	}
	l.load(filter, firstPage, through, func() {})
}

func (l *Log) toggleAllBranches(commit gitread.Commit) {
	filter := l.filter
	filter.AllBranches = !filter.AllBranches
	if filter.AllBranches && l.List.Index() > 0 {
		l.load(filter, firstPage, commit.ID, func() {})
		return
	}
	// The commit may not be on this branch, and looking for it could read the whole history.
	l.load(filter, l.List.Index()+firstPage, "", func() {
		if at := l.indexOf(commit.ID); at >= 0 && !filter.AllBranches {
			l.List.Select(at)
			l.selected()
		}
	})
}

func (l *Log) toggleRange(commit gitread.Commit) {
	if l.anchor != "" {
		l.anchor = ""
		return
	}
	l.anchor = commit.ID
	l.anchorRow = l.List.Index()
	l.Notify("Move to the other end of the range; %s reviews it", l.Keys.Key(keymap.LogReview))
}

// back drops the range, or else the search, or else closes the log.
func (l *Log) back() {
	switch {
	case l.anchor != "":
		l.anchor = ""
	case l.filter.Search != "":
		l.search("")
	default:
		l.close()
	}
}

func (l *Log) close() {
	l.paging.Stop()
	l.reading.Stop()
	l.Close(l)
}
