package editor

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/highlight"
)

// Scratch is text to edit that belongs to no file.
type Scratch struct {
	// ID, which must not be empty, tells the owner's scratch tabs apart.
	ID    string
	Title string
	// Path, if set, names a file whose language the text is in.
	Path string
	// Data is as a file would hold it, and comes back in the same encoding.
	Data []byte
	Line int
	// Purpose finishes the reminder "Ctrl+S to …": "commit".
	Purpose string
	// Kept says that the owner stores the text, so that quitting does not lose it. Closing the tab does.
	Kept bool
	// Store, if set, is called in the background with the text so far, whenever a file's draft would be written.
	Store func(ctx context.Context, data []byte) error
}

// ScratchSavedMsg hands over a scratch tab's text. The tab stays, so that
// nothing is lost if the text is refused, until its owner calls CloseScratch.
type ScratchSavedMsg struct {
	ID   string
	Data []byte
}

// ScratchClosedMsg says that a scratch tab has gone.
type ScratchClosedMsg struct{ ID string }

// OpenScratch shows a scratch tab. If one with that ID is open, it is shown as it stands.
func (m *Model) OpenScratch(s Scratch) tea.Cmd {
	d := m.scratchTab(s.ID)
	if d == nil {
		d = newDocument(s.Title, s.Data)
		d.scratch = s.ID
		d.purpose = s.Purpose
		d.language = highlight.Detect(s.Path)
		d.kept, d.store = s.Kept, s.Store
		if s.Kept && len(s.Data) > 0 {
			d.savedState = neverSaved
		}
		d.colours = highlight.NewCache(d.language)
		d.moveTo(d.Text().Line(s.Line - 1).Start)
		m.docs = append(m.docs, d)
	}
	m.show(d)
	m.reveal(true)
	return m.flush()
}

// CloseScratch closes a scratch tab without asking.
func (m *Model) CloseScratch(id string) tea.Cmd {
	m.closeTab(m.scratchTab(id))
	return m.flush()
}

// ScratchText returns the text of a scratch tab, if it is open.
func (m *Model) ScratchText(id string) (text string, open bool) {
	if d := m.scratchTab(id); d != nil {
		return d.Text().String(), true
	}
	return "", false
}

func (m *Model) scratchTab(id string) *document {
	for _, d := range m.docs {
		if d.scratch == id && id != "" {
			return d
		}
	}
	return nil
}

// DirtyScratches returns the titles of the scratch tabs with text that was not handed over.
func (m *Model) DirtyScratches() (titles []string) {
	for _, d := range m.docs {
		if d.scratch != "" && d.dirty() && !d.kept && d.store == nil {
			titles = append(titles, d.path)
		}
	}
	return titles
}

// storeScratches hands the text of each changed scratch tab to its Store.
func (m *Model) storeScratches() {
	for _, d := range m.docs {
		if d.store != nil && (d.stale || d.draftErr != nil) {
			d.stale = false
			m.enqueue(func() work { return m.storeScratch(d) })
		}
	}
}

func (m *Model) storeScratch(d *document) work {
	text, encoding := d.Text(), d.encoding
	return func(ctx context.Context) func() {
		err := d.store(ctx, encoding.Encode(text.Bytes()))
		return func() {
			d.draftErr = err
			if err != nil && m.isOpen(d) {
				m.complain("Your text in %s is not stored: %v", d.path, err)
			}
		}
	}
}
