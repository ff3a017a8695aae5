package editor

import (
	"slices"
	"strings"

	"kazma/tui/internal/pane"
)

// documents returns the open documents, in the order of their first tabs.
func (m *Model) documents() (docs []*Document) {
	for _, v := range m.tabs {
		if v == v.doc.views[0] {
			docs = append(docs, v.doc)
		}
	}
	return docs
}

// files returns the open documents that are not scratch texts.
func (m *Model) files() []*Document {
	return slices.DeleteFunc(m.documents(), func(d *Document) bool { return d.scratch != nil })
}

// file returns the document of a path, or nil if that file is not open.
func (m *Model) file(path string) *Document {
	for _, v := range m.tabs {
		if v.doc.path == path && v.doc.scratch == nil {
			return v.doc
		}
	}
	return nil
}

// isUnder reports whether the document's file is one of the paths, or inside one of them.
func (d *Document) isUnder(paths ...string) bool {
	return slices.ContainsFunc(paths, func(p string) bool {
		return p == "" || p == "." || d.path == p || strings.HasPrefix(d.path, p+"/")
	})
}

// addTab adds a view of a document after the other tabs, without showing it.
func (m *Model) addTab(d *Document) *View {
	v := d.newView()
	m.tabs = append(m.tabs, v)
	return v
}

// viewOf returns a view of an open document, preferring the current tab.
func (m *Model) viewOf(d *Document) *View {
	if m.view != nil && m.view.doc == d {
		return m.view
	}
	return d.views[0]
}

// showDocument brings a view of an open document to the front, and returns it.
func (m *Model) showDocument(d *Document) *View {
	m.show(m.viewOf(d))
	return m.view
}

// show makes v the current tab. If it is on the other side of a split, the cursor goes to that side.
func (m *Model) show(v *View) {
	left, s := m.view, &m.split
	if left == v {
		return
	}
	m.view = v
	m.goTo = nil
	m.find.open = false
	m.pointer = pointer{}
	m.closePopups()
	m.session.outdated = true
	switch {
	case s.other == nil:
	case s.other == v:
		s.other = left
		s.onSecond = !s.onSecond
	case s.other.doc == left.doc: // a second view of a file lasts only while it is shown
		m.closeTab(left)
	}
}

// cycleTab shows the next tab, or the previous one if by is -1. It passes over the one on the other side of a split.
func (m *Model) cycleTab(by int) {
	tabs := slices.DeleteFunc(slices.Clone(m.tabs), func(v *View) bool { return v == m.split.other })
	m.show(tabs[(slices.Index(tabs, m.view)+by+len(tabs))%len(tabs)])
	m.reveal(false)
}

// requestClose closes a tab, asking first if that would lose edits.
func (m *Model) requestClose(v *View) {
	d := v.doc
	if !d.dirty() || len(d.views) > 1 {
		m.closeTab(v)
		return
	}
	m.show(v)
	discard := choice{'d', "discard", func() { m.closeTab(v) }}
	if d.scratch != nil {
		v.question = &question{text: "Drop this text?", choices: []choice{{'k', "keep editing", func() {}}, discard}}
		return
	}
	save := func() {
		m.save(d, false, func() {
			if !d.dirty() {
				m.closeTab(v)
			}
		})
	}
	v.question = &question{text: d.name() + " has unsaved changes.", choices: []choice{{'s', "save", save}, discard}}
}

// closeTab closes a tab without asking. Its document closes with it, unless that
// has another view. Closing one side of a split leaves the whole pane to the other.
func (m *Model) closeTab(v *View) {
	i := slices.Index(m.tabs, v)
	if i < 0 {
		return
	}
	if other := m.split.other; other != nil && (v == other || v == m.view) {
		m.split.other = nil
		if v == m.view {
			m.show(other)
		}
		m.resizeSides()
	}
	m.tabs = slices.Delete(m.tabs, i, i+1)
	if v.doc.scratch == nil {
		m.session.remember(v.location())
	}
	v.close()
	if len(m.tabs) == 0 {
		m.show(nil)
	} else if m.view == v {
		m.show(m.tabs[max(i-1, 0)])
		m.reveal(false)
	}
	if !v.doc.isOpen() {
		m.documentClosed(v.doc)
	}
}

func (m *Model) documentClosed(d *Document) {
	d.syntax.colours.Stop()
	if d.scratch != nil {
		m.Send(pane.ScratchClosedMsg{ID: d.scratch.ID})
		return
	}
	m.syncDraft(d)
	m.Send(pane.FileClosedMsg{Path: d.path})
}
