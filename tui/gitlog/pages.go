package gitlog

import (
	"context"
	"slices"

	"kazma/gitread"
)

// firstPage is how many commits are read at first. Each later page is as long as all before it,
// because git walks from the newest commit every time. So the work grows in step with the commits read.
const firstPage = 100

// listing is the commits that have been read for one filter.
type listing struct {
	// filter chooses the commits. Its fields for paging are not set.
	filter  gitread.LogOptions
	commits []gitread.Commit
	// rows has each commit's row of the graph. It is nil if the filter leaves out commits that the lines would lead to.
	rows  []string
	graph *graph
	more  bool
}

// readListing reads the start of a list, in the background. It has at least limit commits, counted from the one with the id through if that is set.
func (l *Log) readListing(ctx context.Context, filter gitread.LogOptions, limit int, through string) (listing, error) {
	options := filter
	options.Limit = limit
	options.Through = through
	commits, err := l.Workspace.Git.Log(ctx, options)
	if err != nil {
		return listing{}, err
	}
	start := max(slices.IndexFunc(commits, func(c gitread.Commit) bool { return c.ID == through }), 0)
	read := listing{filter: filter}
	if repo, err := l.Workspace.Git.Repo(); err == nil && repo.Prefix() == "" && filter.Path == "" && filter.Search == "" {
		read.graph = &graph{}
	}
	read.add(commits, limit > 0 && len(commits)-start == limit)
	return read, nil
}

// add appends a page of commits.
func (s *listing) add(page []gitread.Commit, more bool) {
	s.more = more
	if s.graph == nil {
		s.commits = append(s.commits, page...)
		return
	}
	for _, commit := range childrenFirst(page) {
		if !s.graph.drawn[commit.ID] { // a commit made between two pages shifts the second
			s.commits = append(s.commits, commit)
			s.rows = append(s.rows, s.graph.row(commit))
		}
	}
}

func (s *listing) indexOf(id string) int {
	return slices.IndexFunc(s.commits, func(c gitread.Commit) bool { return c.ID == id })
}

// readAhead starts reading the next page if the cursor or the view is near the end of those read.
func (l *Log) readAhead() {
	_, end := l.List.Visible()
	if !l.more || l.paging.Busy() || max(end, l.List.Index()) < l.Count-firstPage/4 {
		return
	}
	options := l.filter
	options.Skip = l.Count
	options.Limit = l.Count
	l.paging.Go(l.Env, func(ctx context.Context) func() {
		page, err := l.Workspace.Git.Log(ctx, options)
		return func() {
			if err != nil {
				l.ShowError("%v", err)
			}
			l.add(page, len(page) == options.Limit)
			l.Count = len(l.commits)
			l.SetSize(l.Width, l.Height)
		}
	})
}

// load replaces the list while input is held, unless the filter finds no commit. The cursor
// goes to the commit with the id through, or else to the top. A limit of 0 reads all commits.
func (l *Log) load(filter gitread.LogOptions, limit int, through string, then func()) {
	l.loading = true
	l.paging.Await(l.Env, func(ctx context.Context) func() {
		read, err := l.readListing(ctx, filter, limit, through)
		return func() {
			l.loading = false
			switch {
			case err != nil:
				l.ShowError("%v", err)
			case len(read.commits) == 0:
				l.Notify("%s", describeEmpty(filter))
			default:
				l.show(read, max(read.indexOf(through), 0))
				then()
			}
			if l.Count == 0 {
				l.close()
			} else if l.outdated {
				l.Reload()
			}
		}
	})
}

func describeEmpty(filter gitread.LogOptions) string {
	switch {
	case filter.Search != "":
		return "No commit matches “" + filter.Search + "”"
	case filter.Path != "":
		return "No commit has changed " + filter.Path
	}
	return "There are no commits yet"
}

// Reload reads the log again, after the history may have changed. The cursor stays on its commit,
// or on its row if that commit is gone. The log calls it itself when git's refs move.
func (l *Log) Reload() {
	l.outdated = l.loading
	if l.loading {
		return
	}
	filter, limit := l.filter, l.Count
	if !l.more {
		limit += firstPage // so that a list which has reached the first commit still does
	}
	l.paging.Go(l.Env, func(ctx context.Context) func() {
		read, err := l.readListing(ctx, filter, limit, "")
		return func() {
			selected, _ := l.SelectedCommit()
			at := read.indexOf(selected.ID)
			if at < 0 {
				at = l.List.Index()
			}
			switch {
			case err != nil:
				l.ShowError("This log may be out of date: %v", err)
			case len(read.commits) == 0:
				l.Notify("%s", describeEmpty(filter))
				l.close()
			default:
				l.show(read, at)
			}
		}
	})
}

// show replaces the list, and puts the cursor on a row.
func (l *Log) show(read listing, row int) {
	l.listing = read
	l.Count = len(l.commits)
	l.SetSize(l.Width, l.Height)
	if row != l.List.Index() {
		first, end := l.List.Visible()
		l.List.Select(row + (end-first)/2) // brings the older commits after it into view too
		l.List.Select(row)
	}
	l.anchorRow = l.indexOf(l.anchor)
	if l.anchorRow < 0 {
		l.anchor = ""
	}
	l.selected()
}
