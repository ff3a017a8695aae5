package editor

import (
	"cmp"
	"slices"
	"strings"

	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
)

// This file is how other panes read and replace the text of open files.

// Status describes the current tab, and reports whether there is one.
func (m *Model) Status() (pane.TabStatus, bool) {
	v := m.view
	if v == nil {
		return pane.TabStatus{}, false
	}
	d := v.doc
	s := pane.TabStatus{
		Location: v.location(), Language: cmp.Or(d.syntax.language.Name, "Text"),
		Encoding: d.encoding.String(), Ending: "LF", Dirty: d.dirty(), Conflicts: len(d.conflicts()),
	}
	if v.Ending() == "\r\n" {
		s.Ending = "CRLF"
	}
	if d.scratch != nil {
		s.Path = ""
	}
	return s, true
}

// Selection returns the selected text.
func (m *Model) Selection() string {
	if m.view == nil {
		return ""
	}
	return m.view.Selected()
}

// SelectionLine returns the line on which the selected text starts, counted from 1.
func (m *Model) SelectionLine() int {
	if m.view == nil {
		return 0
	}
	line := m.view.location().Line
	if selection := m.view.Selection(); selection.Head > selection.Anchor {
		line -= strings.Count(m.view.Selected(), "\n")
	}
	return line
}

// SelectionEnds returns where the selected text starts and ends. Both are the cursor if nothing is selected.
func (m *Model) SelectionEnds() (from, to pane.Location) {
	if m.view == nil {
		return from, to
	}
	start, end := m.view.Selection().Range()
	return m.view.locationOf(start), m.view.locationOf(end)
}

// Word returns the word at the cursor, which may be empty.
func (m *Model) Word() string {
	if m.view == nil {
		return ""
	}
	return m.view.Text().Slice(wordAround(m.view.Text(), m.view.cursor()))
}

// Paths returns the open files, in the order of their tabs.
func (m *Model) Paths() (paths []string) {
	for _, d := range m.files() {
		paths = append(paths, d.path)
	}
	return paths
}

// DirtyPaths returns the files with unsaved edits.
func (m *Model) DirtyPaths() []string {
	return slices.DeleteFunc(m.Paths(), func(path string) bool { return !m.file(path).dirty() })
}

// Size returns the length in bytes of what Text would return.
func (m *Model) Size(path string) int {
	if d := m.file(path); d != nil {
		return d.Text().Len()
	}
	return 0
}

// Version returns an open file's text without copying it, or nil. Every edit makes a new one.
func (m *Model) Version(path string) *rope.Text {
	if d := m.file(path); d != nil {
		return d.Text()
	}
	return nil
}

// Text returns a copy of an open file's text, unsaved edits included, decoded as by patch.Decode.
func (m *Model) Text(path string) (text []byte, open bool) {
	if d := m.file(path); d != nil {
		return d.Text().Bytes(), true
	}
	return nil, false
}

// ReplaceText replaces the whole text of an open file as one undo step, and keeps
// the cursor's place. Was is what Text returned earlier. If the file has been
// edited since then, ReplaceText shows an error and changes nothing.
func (m *Model) ReplaceText(path string, was, text []byte) {
	d := m.file(path)
	if d == nil || d.Text().String() != string(was) {
		m.ShowError("%s was edited meanwhile: try again", path)
		return
	}
	changes := changesBetween(d.Text(), rope.New(string(text)))
	for _, c := range changes {
		if !m.accepts(d, c.Text) {
			return
		}
	}
	d.Apply(changes...)
	m.closePopups()
	m.reveal(false)
}

// accepts reports whether a document's encoding can hold new text. If it cannot, accepts shows why.
func (m *Model) accepts(d *Document, text string) bool {
	err := d.encoding.Check([]byte(text))
	if err != nil {
		m.ShowError("%s: %v", d.name(), err)
	}
	return err == nil
}
