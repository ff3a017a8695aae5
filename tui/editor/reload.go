package editor

import (
	"bytes"
	"context"
	"strings"

	"kazma/core/patch"
	"kazma/tui/internal/pane"
)

// reload brings the disk's version into a document as one undo step. Unsaved
// edits are merged with it, or dropped if discard is set. If they conflict, the
// document keeps its text, and the next save asks which version to keep.
func (m *Model) reload(d *Document, discard bool) {
	m.Enqueue(func() pane.Work {
		if !d.isOpen() {
			return nil
		}
		path := d.path
		known := d.disk
		content := d.snapshot()
		merge := d.dirty() && !discard
		return func(ctx context.Context) func() {
			onDisk, err := m.read(ctx, path)
			switch {
			case err != nil:
				return func() { m.ShowError("Cannot reload %s: %v", path, err) }
			case onDisk == nil && !discard:
				movedTo, _ := m.service.Files.MovedTo(ctx, path, known.opened) // after an error the file counts as deleted
				return func() {
					if d.path == path && known.base != nil {
						m.fileMissing(d, movedTo)
					}
				}
			case bytes.Equal(onDisk, known.base) && known.base != nil && !discard:
				releaseCopies(content.text)
				return func() {
					d.disk.conflict = false
					d.disk.deleted = false
				}
			}
			result := onDisk
			if merge {
				result, err = patch.Merge(known.base, onDisk, content.encoded())
				if err != nil {
					return func() { d.disk.conflict = true }
				}
			}
			fresh, encoding := decode(result)
			changes := changesBetween(content.text, fresh)
			clean := bytes.Equal(result, onDisk)
			return func() {
				if d.Text() != content.text { // the user typed while the file was read
					m.reload(d, discard)
					return
				}
				d.Apply(changes...)
				d.Share(fresh)
				d.encoding = encoding
				d.disk.inSync(onDisk, d.State())
				d.disk.merges++
				d.draft.outdated = true
				if !clean {
					d.disk.savedState = neverSaved
					m.Notify("%s changed on disk: merged with your edits", path)
				}
			}
		}
	})
}

// fileMissing follows a file to the path that a card moved it to, or marks it as deleted.
func (m *Model) fileMissing(d *Document, movedTo string) {
	d.disk.deleted = movedTo == "" || !m.canMove(d, movedTo)
	if d.disk.deleted {
		return
	}
	// Otherwise the tab's new name says enough, and the notice of the action that moved the file stays.
	if d.dirty() {
		m.Notify("%s was moved to %s", d.path, movedTo)
	}
	m.move(d, movedTo)
}

// findMovedFiles looks again for the files that are missing, because a card that has just ended may have moved them.
func (m *Model) findMovedFiles() {
	// This is queued so that it runs after any reload that is about to find its file missing.
	m.Enqueue(func() pane.Work {
		for _, d := range m.files() {
			if d.disk.deleted {
				m.reload(d, false)
			}
		}
		return nil
	})
}

// Renamed makes tabs follow a file or folder to its new path.
func (m *Model) Renamed(from, to string) {
	for _, d := range m.files() {
		if !d.isUnder(from) {
			continue
		}
		if path := to + strings.TrimPrefix(d.path, from); m.canMove(d, path) {
			m.move(d, path)
		}
	}
}

// canMove reports whether a document can take another path without losing unsaved edits to the file there.
func (m *Model) canMove(d *Document, path string) bool {
	other := m.file(path)
	return d.isOpen() && other != d && (other == nil || !other.dirty())
}

// move gives a document another path, and closes any document that had that path.
func (m *Model) move(d *Document, path string) {
	if other := m.file(path); other != nil {
		if m.view != nil && m.view.doc == other {
			m.showDocument(d)
		}
		for other.isOpen() {
			m.closeTab(other.views[0])
		}
	}
	m.Send(pane.FileClosedMsg{Path: d.path})
	for _, places := range [][]pane.Location{m.back, m.forward} {
		for i := range places {
			if places[i].Path == d.path {
				places[i].Path = path
			}
		}
	}
	d.path = path
	d.syntax = syntaxFor(path)
	d.draft.outdated = true
	m.session.outdated = true
	m.reload(d, false)
	m.fetchStaged()
}
