package editor

import (
	"context"

	"kazma/tui/internal/pane"
)

// OpenScratch shows a scratch tab. If one with the same ID is open, it is shown unchanged.
func (m *Model) OpenScratch(s pane.Scratch) {
	v := m.scratchTab(s.ID)
	if v == nil {
		d := newDocument(s.Title, s.Data)
		d.scratch = &s
		d.syntax = syntaxFor(s.Path)
		if s.Kept && len(s.Data) > 0 {
			d.disk.savedState = neverSaved
		}
		v = m.addTab(d)
		v.moveTo(d.Text().Line(s.Line - 1).Start)
	}
	m.show(v)
	m.reveal(true)
}

// CloseScratch closes a scratch tab without asking.
func (m *Model) CloseScratch(id string) {
	for m.scratchTab(id) != nil {
		m.closeTab(m.scratchTab(id))
	}
}

// ScratchText returns the text of a scratch tab, if it is open.
func (m *Model) ScratchText(id string) (text string, open bool) {
	if v := m.scratchTab(id); v != nil {
		return v.Text().String(), true
	}
	return "", false
}

func (m *Model) scratchTab(id string) *View {
	for _, v := range m.tabs {
		if v.doc.scratch != nil && v.doc.scratch.ID == id {
			return v
		}
	}
	return nil
}

// DirtyScratches returns the titles of the scratch tabs whose text would be lost by quitting.
func (m *Model) DirtyScratches() (titles []string) {
	for _, d := range m.documents() {
		if d.scratch != nil && d.dirty() && !d.scratch.Kept && d.scratch.Store == nil {
			titles = append(titles, d.path)
		}
	}
	return titles
}

// storeScratches passes the text of each changed scratch tab to its Store function.
func (m *Model) storeScratches() {
	for _, d := range m.documents() {
		if d.scratch != nil && d.scratch.Store != nil && (d.draft.outdated || d.draft.err != nil) {
			d.draft.outdated = false
			m.Enqueue(func() pane.Work { return m.storeScratch(d) })
		}
	}
}

func (m *Model) storeScratch(d *Document) pane.Work {
	content := d.snapshot()
	return func(ctx context.Context) func() {
		err := d.scratch.Store(ctx, content.encoded())
		return func() {
			d.draft.err = err
			if err != nil && d.isOpen() {
				m.ShowError("Your text in %s is not stored: %v", d.path, err)
			}
		}
	}
}
