package editor

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
)

// Autosave stores unsaved work as a draft in Kazma's data folder. It never writes the user's file.
const (
	// autosaveDelay is how much typing a crash can lose. Each MiB of text adds
	// autosaveDelayPerMiB, because the whole text is written every time.
	autosaveDelay       = 400 * time.Millisecond
	autosaveDelayPerMiB = 100 * time.Millisecond
	// Writing the draft of a file larger than hugeFile delays keystrokes noticeably.
	// While the user keeps typing in one, up to maxPostponed autosaves are skipped.
	hugeFile     = 8 << 20
	maxPostponed = 5
)

// draftState tracks the stored copy of a document's unsaved work.
type draftState struct {
	// path is the path under which a draft is stored, or "" if there is none.
	path string
	// err says why the last attempt to store the draft failed.
	err error
	// outdated is set when the document has changed since the last autosave.
	outdated bool
	// postponed counts the autosaves that were skipped in a row.
	postponed int
}

// scheduleAutosave sets the autosave timer if something needs storing. An idle editor has no timer.
func (m *Model) scheduleAutosave() {
	if m.autosavePending {
		return
	}
	delay := autosaveDelay
	needed := m.session.outdated && m.session.restored
	for _, d := range m.documents() {
		if d.draft.outdated && (d.scratch == nil || d.scratch.Store != nil) {
			delay += time.Duration(d.Text().Len()>>20) * autosaveDelayPerMiB
			needed = true
		}
	}
	if !needed {
		return
	}
	var current *Document
	var textBefore *rope.Text
	if m.view != nil {
		current = m.view.doc
		textBefore = current.Text()
	}
	m.autosavePending = true
	m.After(delay, func() {
		m.autosavePending = false
		m.autosave(current, textBefore)
	})
}

// autosave stores what has changed, updates git's marks, and tells the other
// panes. Current is the document that was shown when the timer was set, and
// textBefore is its text at that time.
func (m *Model) autosave(current *Document, textBefore *rope.Text) {
	m.storeScratches()
	for _, d := range m.files() {
		stillTyping := d == current && d.Text() != textBefore
		switch {
		case stillTyping && textBefore.Len() > hugeFile && d.draft.postponed < maxPostponed:
			d.draft.postponed++
		case d.draft.outdated:
			d.draft.outdated = false
			d.draft.postponed = 0
			m.syncDraft(d)
			m.refreshMarks(d)
			m.Send(pane.TextChangedMsg{Path: d.path})
		}
	}
	if m.session.outdated {
		m.storeSession()
	}
}

// syncDraft stores a document's unsaved work, or drops its draft if it has none.
func (m *Model) syncDraft(d *Document) {
	m.Enqueue(func() pane.Work {
		oldPath := d.draft.path
		newPath := ""
		if d.dirty() && d.isOpen() {
			newPath = d.path
		}
		if oldPath == "" && newPath == "" {
			d.draft.err = nil
			return nil
		}
		base := d.disk.base
		content := d.snapshot()
		return func(ctx context.Context) func() {
			var err error
			if newPath != "" {
				err = m.service.Drafts.Save(ctx, newPath, base, content.encoded())
			}
			releaseCopies(content.text)
			if err == nil && oldPath != "" && oldPath != newPath {
				err = m.service.Drafts.Drop(ctx, oldPath)
			}
			return func() {
				d.draft.err = nil
				switch {
				case err == nil:
					d.draft.path = newPath
				case newPath != "": // failing to drop an old draft loses no work, so only this case is reported
					d.draft.err = err
					m.ShowError("Cannot keep a draft of %s, so save often: %v", d.path, err)
				}
			}
		}
	})
}

// releaseCopies returns the memory of temporary copies of a large text to the
// system. An idle process would otherwise hold that memory for minutes.
func releaseCopies(text *rope.Text) {
	if text.Len() > 2<<20 {
		debug.FreeOSMemory()
	}
}

// StoreDrafts enqueues the storing of all unsaved work. Once the queue is idle, DraftError says whether that failed.
func (m *Model) StoreDrafts() {
	for _, d := range m.files() {
		m.syncDraft(d)
	}
	m.storeScratches()
}

// DraftError names the files whose unsaved work could not be stored, or is nil.
func (m *Model) DraftError() error {
	var errs []error
	for _, d := range m.documents() {
		if d.draft.err != nil {
			errs = append(errs, fmt.Errorf("the unsaved changes to %s cannot be kept: %w", d.path, d.draft.err))
		}
	}
	return errors.Join(errs...)
}
