package viewer

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kazma/core/visible"
	"kazma/tui/internal/pane"
)

// listFromWidth is the width from which a viewer that has the whole screen lists its files beside the diff.
const listFromWidth = 110

// listRow is a row of the file list: a folder, or a file in the folder above it.
type listRow struct {
	name string
	file int // for a folder, the first file in it
	// folder is set on a folder's row, and nested on the row of a file that is not at the top.
	folder, nested bool
}

func listFiles(files []File) (rows []listRow) {
	previous := ""
	for i, d := range files {
		dir, name := path.Split(d.Path)
		if dir != previous && dir != "" {
			rows = append(rows, listRow{name: dir, file: i, folder: true})
		}
		rows = append(rows, listRow{name: name, file: i, nested: dir != ""})
		previous = dir
	}
	return rows
}

// listWidth returns the width of the file list, which is 0 if it is not shown.
func (m *Model) listWidth() int {
	if !m.HasWholeScreen || len(m.Files) < 2 || m.Width < listFromWidth {
		return 0
	}
	return min(max(m.Width/5, 28), 44)
}

// syncList selects the cursor's file in the list.
func (m *Model) syncList() {
	m.files.Resize(len(m.list), m.Height)
	file := max(m.diff.Cursor().File, 0)
	at := sort.Search(len(m.list), func(i int) bool { return m.list[i].file > file }) - 1
	if at != m.files.Index() {
		m.files.Select(at - 1) // brings the row above into view too, which may name the folder
		m.files.Select(at)
	}
}

func (m *Model) drawList() []string {
	t, width := m.Theme, m.listWidth()
	return pane.Rows(t, &m.files, width, m.Height, t.SelectedBlurred, func(i int) string {
		row := m.list[i]
		if row.folder {
			return " " + t.Muted.Render(t.Tail(visible.Line(row.name), width-2))
		}
		lead := " "
		if row.nested {
			lead = "   "
		}
		file := m.Files[row.file].displayed()
		right := m.status(row.file, true) + t.Counts(file.Added, file.Removed) + " "
		return t.Spread(lead+visible.Line(row.name), right, width)
	})
}

// pickFile lists the files in a picker, and goes to the chosen one.
func (m *Model) pickFile() {
	items := make([]pane.Item, len(m.Files))
	for i, d := range m.Files {
		file := d.displayed()
		detail := ansi.Strip(m.status(i, false) + m.Theme.Counts(file.Added, file.Removed))
		items[i] = pane.Item{Label: d.Path, Detail: strings.TrimSpace(detail), Do: func() {
			// A live review may have changed while the picker was open.
			if at := m.indexOf(d.Path); at >= 0 {
				m.diff.GoToFile(at)
				m.followCursor()
			}
		}}
	}
	m.Pick(pane.Plural(len(items), "file"), "Which file?", items, nil)
}

func (m *Model) indexOf(path string) int {
	return slices.IndexFunc(m.Files, func(d File) bool { return d.Path == path })
}
