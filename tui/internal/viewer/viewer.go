// Package viewer walks through a set of changes hunk by hunk, and shows each
// inside its file. Cards, git changes, commits and checkpoints all use it.
package viewer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/diffview"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// File is one file's change.
type File struct {
	ide.Diff
	Content *diffview.Content
}

// displayedHunk maps a hunk of the proposal to a hunk of Content. They differ if the user edited the
// file; the result is then the first edited hunk that ends after the proposed one starts.
func (f File) displayedHunk(hunk int) int {
	if f.Edit == nil || hunk == 0 || hunk >= len(f.Hunks) {
		return hunk
	}
	for i, edited := range f.Edit.Hunks {
		if edited.OldStart+edited.OldLines > f.Hunks[hunk].OldStart {
			return i
		}
	}
	return f.Edit.Count - 1
}

// Row is a line in the outline of some changes. It is a file's heading if Hunk
// is -1, the page of text if File is -1, and otherwise a hunk.
type Row struct{ File, Hunk int }

func (r Row) heading() bool { return r.File >= 0 && r.Hunk < 0 }

// Changes is something to review: an optional page of text, then files.
type Changes struct {
	Title string // of the page
	Page  *diffview.Content
	Files []File
	Rows  []Row
}

// Prepare builds the Changes for a page of text, which may be nil, and some
// diffs. It reads all of their bytes, so call it in the background.
func Prepare(title string, page *diffview.Content, diffs []ide.Diff) Changes {
	c := Changes{Title: title, Page: page}
	if page != nil {
		c.Rows = append(c.Rows, Row{File: -1})
	}
	for i, d := range diffs {
		shown := d
		if d.Edit != nil {
			shown = *d.Edit
		}
		header := slices.Concat(shown.Labels, d.Notes)
		if len(d.Path) > 30 { // a long path may be cut off in the title
			header = slices.Insert(header, 0, d.Path)
		}
		change := diffview.Change{Path: d.Path, Before: d.Before, After: shown.After, Hunks: shown.Hunks, Header: header, FirstHunk: shown.First}
		c.Files = append(c.Files, File{d, diffview.Diff(change)})
		if len(diffs) > 1 {
			c.Rows = append(c.Rows, Row{i, -1})
		}
		for hunk := range d.Count {
			c.Rows = append(c.Rows, Row{i, hunk})
		}
	}
	return c
}

// ErrorPage is a page that says why there is nothing to review.
func ErrorPage(title string, err error) Changes {
	return Prepare(title, diffview.Text("", strings.Split(err.Error(), "\n")...), nil)
}

// Model is a position in some Changes, and the preview that shows it.
type Model struct {
	Changes
	Preview *pane.Preview

	env   *pane.Env
	at    int
	shown *diffview.Content
}

// New returns a review of nothing.
func New(e *pane.Env) *Model { return &Model{Preview: pane.NewPreview(e), env: e} }

// Show replaces the changes, and goes to their first row.
func (m *Model) Show(c Changes) {
	m.Changes = c
	m.Select(0)
}

// Refresh replaces the changes by a newer version, and stays as near as it can to the same place.
func (m *Model) Refresh(c Changes) {
	m.Changes = c
	if m.at == 0 && c.Page != nil && m.shown != nil {
		m.shown = c.Page
		m.Preview.Title = c.Title
		m.env.Cmd(m.Preview.Diff.Refresh(c.Page))
		return
	}
	m.Select(m.at)
}

// Shows reports whether the files under review are these diffs, so that reading them again need not move the view.
func (m *Model) Shows(diffs []ide.Diff) bool {
	return len(diffs) > 0 && slices.EqualFunc(m.Files, diffs, func(f File, d ide.Diff) bool {
		return f.Path == d.Path && slices.Equal(f.Labels, d.Labels) && bytes.Equal(f.Before, d.Before) && bytes.Equal(f.After, d.After)
	})
}

// Index returns the index of the current row in Rows.
func (m *Model) Index() int { return m.at }

// Current returns the file in view and its current hunk, counted from 0. The file is nil on the page.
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
	content, title := m.Page, m.Title
	file, hunk := m.Current()
	if file != nil {
		content = file.Content
		title = strings.Join(append([]string{file.Path}, file.MetadataLabels...), " · ")
		if len(m.Files) > 1 {
			title += fmt.Sprintf(" · file %d of %d", m.Rows[m.at].File+1, len(m.Files))
		}
	} else if content == nil {
		content = diffview.Text("")
	}
	m.Preview.Title = title
	if content != m.shown {
		m.shown = content
		m.env.Cmd(m.Preview.Diff.Show(content))
	}
	if file != nil {
		m.env.Cmd(m.Preview.Diff.GoToHunk(file.displayedHunk(hunk)))
	}
}

// Step goes to the next hunk, or with -1 the previous, and reports whether there was one.
func (m *Model) Step(by int) bool { return m.seek(by, func(r Row) bool { return !r.heading() }) }

func (m *Model) seek(by int, wanted func(Row) bool) bool {
	for i := m.at + by; i >= 0 && i < len(m.Rows); i += by {
		if wanted(m.Rows[i]) {
			m.Select(i)
			return true
		}
	}
	return false
}

// Do performs an action of the Hunks or Diff scope, and reports whether it was one.
func (m *Model) Do(action keymap.Action) bool {
	otherFile := func(r Row) bool { return r.Hunk == 0 && r.File != m.Rows[m.at].File }
	switch action {
	case keymap.NextHunk:
		m.Step(1)
	case keymap.PreviousHunk:
		m.Step(-1)
	case keymap.NextFile:
		m.seek(1, otherFile)
	case keymap.PreviousFile:
		m.seek(-1, otherFile)
	default:
		if action.Scope() != keymap.Diff {
			return false
		}
		m.env.Cmd(m.Preview.Diff.Do(action))
	}
	return true
}

// Open shows the current hunk in the editor. Applied says that the file already holds the change.
func (m *Model) Open(applied bool) {
	file, hunk := m.Current()
	if file == nil {
		return
	}
	at := pane.Location{Path: file.Path}
	if !applied && file.From != "" {
		at.Path = file.From
	}
	if hunk < len(file.Hunks) {
		before, after := file.Hunks[hunk].FirstChange()
		at.Line = before
		if applied {
			at.Line = after
		}
	}
	m.env.Open(at)
}

// Draw draws the row with an index in Rows. Box is styled text, such as a checkbox, to put before a hunk's number.
func (m *Model) Draw(row int, box string, width int) string {
	t, r := m.env.Theme, m.Rows[row]
	lead := "   "
	if row == m.at {
		lead = t.Accent.Render(" ▸ ")
	}
	if r.File < 0 {
		return lead + visible.Line(m.Title)
	}
	file := m.Files[r.File]
	if r.heading() {
		counts := pane.Counts(t, file.Added, file.Removed) + " "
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
