package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kazma/core/conflict"
	"kazma/core/difflayout"
	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/core/visible"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
)

// Index returns the index of the current row in Rows.
func (m *Model) Index() int { return m.at }

// Current returns the file under the cursor and its current hunk, counted from 0. The file is nil on the page.
// If the user has edited the file, the hunk is one of the proposal and not of the edit.
func (m *Model) Current() (*File, int) {
	if m.at >= len(m.Rows) || m.Rows[m.at].File < 0 {
		return nil, 0
	}
	return &m.Files[m.Rows[m.at].File], m.Rows[m.at].Hunk
}

// Select goes to a row, or the nearest that is not a heading.
func (m *Model) Select(row int) {
	m.at = max(min(row, len(m.Rows)-1), 0)
	if m.at < len(m.Rows) && m.Rows[m.at].heading() {
		m.at++
	}
	file, hunk := m.Current()
	if file == nil {
		m.diff.GoToPage()
		return
	}
	if file.Edit != nil {
		hunk = matchingHunk(file.Edit.Hunks, file.Hunks, hunk)
	}
	m.diff.GoToHunk(m.Rows[m.at].File, hunk)
}

// followCursor makes the row that the cursor is in the current one.
func (m *Model) followCursor() {
	cursor := m.diff.Cursor()
	switch {
	case cursor.File < 0:
		m.at = max(slices.IndexFunc(m.Rows, func(r Row) bool { return !r.heading() }), 0)
		return
	case m.Files[cursor.File].unchanged():
		m.at = max(len(m.Rows)-1, 0)
		return
	}
	wanted := Row{cursor.File, cursor.Hunk}
	if file := m.Files[cursor.File]; file.Edit != nil {
		if m.at < len(m.Rows) && m.Rows[m.at].File == cursor.File && !m.Rows[m.at].heading() &&
			matchingHunk(file.Edit.Hunks, file.Hunks, m.Rows[m.at].Hunk) == cursor.Hunk {
			return
		}
		wanted.Hunk = matchingHunk(file.Hunks, file.Edit.Hunks, cursor.Hunk)
	}
	m.at, _ = slices.BinarySearchFunc(m.Rows, wanted, func(a, b Row) int { return cmp.Or(a.File-b.File, a.Hunk-b.Hunk) })
}

// Step goes to the next row of the outline, or with -1 the previous, and reports whether there was one.
func (m *Model) Step(by int) bool {
	return m.seek(m.at+by, by, func(r Row) bool { return !r.heading() })
}

func (m *Model) seek(from, by int, wanted func(Row) bool) bool {
	for i := from; i >= 0 && i < len(m.Rows); i += by {
		if wanted(m.Rows[i]) {
			m.Select(i)
			return true
		}
	}
	return false
}

// stepHunk goes to the next hunk of a file that is not collapsed, or with -1 to the previous one.
func (m *Model) stepHunk(by int) {
	from := m.at + by
	if on := m.diff.Cursor().On; by > 0 && (on == diffview.OnFile || on == diffview.OnPage && m.Page.Name == "") {
		from = m.at // the cursor is still above the current row's hunk
	}
	m.seek(from, by, func(r Row) bool { return r.File < 0 || !r.heading() && !m.diff.Collapsed(r.File) })
}

// stepFile goes to the next file's heading, or with -1 to the previous one's.
func (m *Model) stepFile(by int) {
	if file := m.diff.Cursor().File + by; file >= 0 && file < len(m.Files) {
		m.diff.GoToFile(file)
	}
}

// Open shows the cursor's line in the editor. Applied says that the file already holds the change.
func (m *Model) Open(applied bool) {
	if m.diff.Cursor().On == diffview.OnPage && m.Page.Name == "" {
		m.Select(0)
	}
	cursor := m.diff.Cursor()
	if cursor.File < 0 {
		return
	}
	file := m.Files[cursor.File].displayed()
	if applied && file.Op == "delete" {
		m.Notify("%s is deleted, so there is nothing to open", file.Path)
		return
	}
	number := cursor.Number
	if cursor.On == diffview.OnFile && len(file.Hunks) > 0 {
		number[difflayout.Old], number[difflayout.New] = file.Hunks[0].FirstChange()
	}
	at := pane.Location{Path: file.Path, Line: number[difflayout.New]}
	if !applied {
		at = pane.Location{Path: cmp.Or(file.From, file.Path), Line: number[difflayout.Old]}
	} else if startsHunk(file, at.Line) {
		at.Line = nearestConflict(file, at.Line)
	}
	m.Env.Open(at)
}

// startsHunk reports whether a line of a file's new version is where the cursor is put on going to one of its hunks.
func startsHunk(file ide.Diff, line int) bool {
	return slices.ContainsFunc(file.Hunks, func(h patch.Hunk) bool {
		_, first := h.FirstChange()
		return first == line
	})
}

// nearestConflict returns the start of the first merge conflict that ends on or after a line, or else of
// the file's first one. It returns the line itself if the change brings no conflict. Lines count from 1.
func nearestConflict(file ide.Diff, line int) int {
	text, _ := patch.Decode(file.After)
	conflicts := conflict.Find(text)
	if len(conflicts) == 0 || conflict.FirstMarker(text, file.Before) == 0 {
		return line
	}
	at := slices.IndexFunc(conflicts, func(c conflict.Conflict) bool { return c.End+1 >= line })
	return conflicts[max(at, 0)].Start + 1
}

// Draw draws the row with an index in Rows. Box is styled text, such as a checkbox, to put before a hunk's number.
func (m *Model) Draw(row int, box string, width int) string {
	t, r := m.Theme, m.Rows[row]
	lead := "   "
	if row == m.at {
		lead = t.Accent.Render(" ▸ ")
	}
	if r.File < 0 {
		return lead + visible.Line(m.Page.Name)
	}
	file := m.Files[r.File]
	if r.heading() {
		counts := m.status(r.File, true) + t.Counts(file.Added, file.Removed) + " "
		return t.Spread("  "+t.Muted.Render(t.Tail(visible.Line(file.Path), width-2-t.Width(counts))), counts, width)
	}
	place := file.Place(file.First + r.Hunk)
	place = place[strings.LastIndexByte(place, '/')+1:]
	if word := map[string]string{"create": " new", "delete": " deleted", "move": " moved"}[file.Op]; word != "" {
		place += word
	}
	lead += box
	if file.First > 0 {
		lead += fmt.Sprintf("%d ", file.First+r.Hunk)
	}
	return lead + t.Tail(visible.Line(place), width-t.Width(lead))
}
