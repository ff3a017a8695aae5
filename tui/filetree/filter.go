package filetree

import (
	"context"
	"path"
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/index"
	"kazma/tui/internal/pane"
	"kazma/tui/theme"
)

// maxFound bounds the files that a filter shows.
const maxFound = 500

// filter narrows the tree to the files whose paths hold some text, in whichever folder they are.
type filter struct {
	prompt    *theme.Prompt
	found     []row
	searching pane.Latest
}

// top is the row on which the list starts.
func (m *Model) top() int {
	if m.filter.prompt != nil {
		return 1
	}
	return 0
}

func (m *Model) closeFilter() {
	m.filter.searching.Stop()
	m.filter = filter{}
	m.buildRows()
}

func (m *Model) search() {
	text := strings.ToLower(m.filter.prompt.Value())
	m.filter.searching.Await(m.Env, func(ctx context.Context) func() {
		var found []row
		var more bool
		var err error
		if text != "" {
			var matches []index.FileMatch
			matches, more, err = m.Workspace.Search.Files(ctx, text, maxFound)
			// Paths that match only as scattered letters rank last and are not shown, so they do not count as more.
			more = more && strings.Contains(strings.ToLower(matches[len(matches)-1].Path), text)
			found = treeOf(matches, text)
		}
		return func() {
			if err != nil {
				m.ShowError("%v", err)
			}
			if more {
				m.Notify("These are the best %d files; type more to see others", maxFound)
			}
			m.filter.found = found
			m.buildRows()
			m.list.Select(slices.IndexFunc(m.rows, func(r row) bool { return !r.Folder }))
		}
	})
}

// treeOf returns rows for the matches whose paths contain text, with their folders above them.
func treeOf(matches []index.FileMatch, text string) []row {
	slices.SortFunc(matches, func(a, b index.FileMatch) int { return strings.Compare(a.Path, b.Path) })
	rows, listed := []row{}, map[string]bool{"": true}
	var add func(name string, folder bool)
	add = func(name string, folder bool) {
		if !listed[name] {
			listed[name] = true
			add(parent(name), true)
			rows = append(rows, row{Entry: ide.Entry{Name: path.Base(name), Path: name, Folder: folder}, depth: strings.Count(name, "/")})
		}
	}
	for _, match := range matches {
		if strings.Contains(strings.ToLower(match.Path), text) {
			add(match.Path, false)
		}
	}
	return rows
}
