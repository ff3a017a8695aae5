package editor

import (
	"cmp"
	"path"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/visible"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/theme"
)

// Open shows a file, as a new and empty one if it does not exist. With Line 0
// the cursor goes where it last was. Keys typed while the file is read are kept for it.
func (m *Model) Open(at Location) tea.Cmd {
	m.rememberJump()
	m.open(at)
	return m.flush()
}

func (m *Model) open(at Location) {
	arrive := func(d *document) {
		m.show(d)
		if at.Line > 0 {
			d.moveTo(edit.Offset(d.Text(), at.Line-1, at.Column-1))
		}
		m.reveal(true)
	}
	if d := m.file(at.Path); d != nil && m.waits == 0 {
		arrive(d)
		return
	}
	m.waits++
	m.load(at.Path, true, func(d *document) {
		m.waits--
		if d != nil {
			arrive(d)
		}
	})
}

// file returns the tab of a path, or nil.
func (m *Model) file(path string) *document {
	for _, d := range m.docs {
		if d.path == path && d.scratch == "" {
			return d
		}
	}
	return nil
}

// under returns the tabs of the files at or below the paths; with no paths, of all files.
func (m *Model) under(paths ...string) (docs []*document) {
	for _, d := range m.docs {
		holds := func(p string) bool { return p == "" || p == "." || d.path == p || strings.HasPrefix(d.path, p+"/") }
		if d.scratch == "" && (len(paths) == 0 || slices.ContainsFunc(paths, holds)) {
			docs = append(docs, d)
		}
	}
	return docs
}

func (m *Model) isOpen(d *document) bool { return slices.Contains(m.docs, d) }

func (m *Model) show(d *document) {
	if m.doc != d {
		m.doc = d
		m.goTo = nil
		m.find.open = false
		m.pointer = pointer{}
		m.closePopups()
		m.session.stale = true
	}
}

func (m *Model) cycleTab(by int) {
	m.show(m.docs[(slices.Index(m.docs, m.doc)+by+len(m.docs))%len(m.docs)])
	m.reveal(false)
}

// requestClose closes a tab, asking first if that would lose edits.
func (m *Model) requestClose(d *document) {
	discard := choice{'d', "discard", func() { m.closeTab(d) }}
	switch {
	case !d.dirty():
		m.closeTab(d)
	case d.scratch != "":
		m.show(d)
		d.question = &question{text: "Drop this text?", choices: []choice{{'k', "keep editing", func() {}}, discard}}
	default:
		m.show(d)
		save := func() {
			m.save(d, false, func() {
				if !d.dirty() {
					m.closeTab(d)
				}
			})
		}
		d.question = &question{text: d.name() + " has unsaved changes.", choices: []choice{{'s', "save", save}, discard}}
	}
}

func (m *Model) closeTab(d *document) {
	i := slices.Index(m.docs, d)
	if i < 0 {
		return
	}
	m.docs = slices.Delete(m.docs, i, i+1)
	d.colours.Stop()
	if d.scratch != "" {
		m.send(ScratchClosedMsg{d.scratch})
	} else {
		m.session.remember(d.location())
		m.syncDraft(d)
		m.send(ClosedMsg{d.path})
	}
	if len(m.docs) == 0 {
		m.show(nil)
	} else if m.doc == d {
		m.show(m.docs[max(i-1, 0)])
		m.reveal(false)
	}
}

func (m *Model) rememberJump() {
	const depth = 100
	if d := m.doc; d != nil && d.scratch == "" {
		m.back = slices.Compact(append(m.back[max(len(m.back)-depth, 0):], d.location()))
		m.forward = nil
	}
}

// jump goes to the last place on one list, and leaves this place on the other.
func (m *Model) jump(from, to *[]Location) {
	var here Location
	if m.doc != nil && m.doc.scratch == "" {
		here = m.doc.location()
	}
	for len(*from) > 0 {
		at := (*from)[len(*from)-1]
		*from = (*from)[:len(*from)-1]
		if at != here {
			if here.Path != "" {
				*to = append(*to, here)
			}
			m.open(at)
			return
		}
	}
	m.notify("Nowhere further to jump")
}

func (d *document) name() string {
	if d.scratch != "" {
		return d.path
	}
	return path.Base(d.path)
}

// tab is a label in the title, and the columns of the pane that it covers.
type tab struct {
	doc      *document // nil for the mark that says there are more
	label    string
	from, to int
}

const tabGap = " │ "

// tabs lays out as many labels as fit, with the current one among them.
func (m *Model) tabs() (tabs []tab) {
	t, room := m.theme, m.width+2-2*theme.TitleInset
	for _, d := range m.docs {
		name := d.name()
		if slices.ContainsFunc(m.docs, func(o *document) bool { return o != d && o.name() == name }) {
			name = d.path
		}
		name = t.Tail(visible.Line(name), max(room-10, 12))
		if d.deleted {
			name += " (deleted)"
		}
		label := t.Muted.Render(name)
		if d == m.doc {
			label = t.Strong.Render(name)
			if m.focused {
				label = t.Title(name, true)
			}
		}
		if d.dirty() {
			label += t.Warning.Render(" ●")
		}
		tabs = append(tabs, tab{doc: d, label: label})
	}
	for {
		x, end := theme.TitleInset-1, 0
		for i := range tabs {
			tabs[i].from, tabs[i].to = x, x+t.Width(tabs[i].label)
			x = tabs[i].to + t.Width(tabGap)
			if tabs[i].doc == m.doc {
				end = tabs[i].to
			}
		}
		first := slices.IndexFunc(tabs, func(o tab) bool { return o.doc != nil })
		if end <= room || tabs[first].doc == m.doc {
			return tabs
		}
		tabs = tabs[first:]
		tabs[0] = tab{label: t.Muted.Render("‹")}
	}
}

// Title returns the tabs, styled, as the title of the pane's frame.
func (m *Model) Title() string {
	if m.doc == nil {
		return m.theme.Title("Editor", m.focused)
	}
	var labels []string
	for _, tab := range m.tabs() {
		labels = append(labels, tab.label)
	}
	return strings.Join(labels, m.theme.Border.Render(tabGap))
}

// Status describes the tab on show.
type Status struct {
	// Location is the cursor's. Its Path is "" in a scratch tab.
	Location
	Scratch                    string // the id of a scratch tab
	Language, Encoding, Ending string // as a status line shows them: "Go", "UTF-8", "LF"
	Dirty                      bool
}

// Status describes the tab on show, if there is one.
func (m *Model) Status() (Status, bool) {
	d := m.doc
	if d == nil {
		return Status{}, false
	}
	s := Status{d.location(), d.scratch, cmp.Or(d.language.Name, "Text"), d.encoding.String(), "LF", d.dirty()}
	if d.Ending() == "\r\n" {
		s.Ending = "CRLF"
	}
	if d.scratch != "" {
		s.Path = ""
	}
	return s, true
}

// Selection returns the selected text.
func (m *Model) Selection() string {
	if m.doc == nil {
		return ""
	}
	return m.doc.Selected()
}

// Paths returns the open files, in the order of their tabs.
func (m *Model) Paths() (paths []string) {
	for _, d := range m.under() {
		paths = append(paths, d.path)
	}
	return paths
}

// DirtyPaths returns the files with unsaved edits.
func (m *Model) DirtyPaths() []string {
	return slices.DeleteFunc(m.Paths(), func(path string) bool { return !m.file(path).dirty() })
}

// Size returns the length in bytes of what Text would copy.
func (m *Model) Size(path string) int {
	if d := m.file(path); d != nil {
		return d.Text().Len()
	}
	return 0
}

// Text returns a copy of an open file's text, unsaved edits included, decoded as by patch.Decode.
func (m *Model) Text(path string) (text []byte, open bool) {
	if d := m.file(path); d != nil {
		return d.Text().Bytes(), true
	}
	return nil, false
}
