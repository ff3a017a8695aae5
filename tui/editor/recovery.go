package editor

import (
	"bytes"
	"context"
	"errors"

	"kazma/core/patch"
	"kazma/tui/internal/pane"
)

// storedDraft is unsaved work that an earlier screen left behind.
type storedDraft struct {
	path       string
	base, data []byte
	// readErr is set if the file can no longer be read as text. The draft is then opened as spareName.
	readErr   error
	spareName string
	// resumed is set if the user never stopped working on the draft. Cursor is where they were.
	resumed bool
	cursor  pane.Location
}

// readDrafts takes over the drafts of screens that have ended. It returns those that it could read, even with an error.
func (m *Model) readDrafts(ctx context.Context) (drafts []storedDraft, err error) {
	paths, err := m.service.Drafts.Adopt(ctx)
	for _, path := range paths {
		base, data, loadErr := m.service.Drafts.Load(ctx, path)
		if loadErr != nil {
			err = errors.Join(err, loadErr)
			continue
		}
		draft := storedDraft{path: path, base: base, data: data}
		_, draft.readErr = m.read(ctx, path)
		if draft.readErr != nil {
			draft.spareName = m.spareName(ctx, path)
		}
		drafts = append(drafts, draft)
	}
	return drafts, err
}

// recoverDraft opens a draft in a tab, after the tabs that are already being opened.
func (m *Model) recoverDraft(draft storedDraft) {
	if draft.readErr != nil {
		m.Enqueue(func() pane.Work {
			m.openUnderSpareName(draft)
			return nil
		})
		return
	}
	m.load(draft.path, true, func(d *Document) {
		if d != nil {
			m.applyDraft(d, draft)
		}
	})
}

// applyDraft merges a draft into its document, and only then asks whether to keep
// it. The text is therefore safe even if the question is never answered.
func (m *Model) applyDraft(d *Document, draft storedDraft) {
	d.draft.path = d.path
	d.draft.outdated = true
	current := d.snapshot().encoded()
	result := draft.data
	if d.disk.base != nil {
		if merged, err := patch.Merge(draft.base, current, draft.data); err == nil {
			result = merged
		} else {
			d.disk.base = draft.base
			d.disk.conflict = true
			d.disk.savedState = neverSaved
		}
	}
	if bytes.Equal(result, current) {
		return
	}
	text, encoding := decode(result)
	changes := changesBetween(d.Text(), text)
	d.Apply(changes...)
	d.encoding = encoding
	d.disk.merges++

	v := m.viewOf(d)
	if draft.resumed {
		v.moveToLocation(draft.cursor)
		m.reveal(true)
		return
	}
	v.moveTo(changes[0].From)
	v.question = &question{unprompted: true, text: "Recovered unsaved changes to " + d.name() + ".", choices: []choice{
		{'k', "keep them", func() {}},
		{'d', "discard them", func() {
			m.reload(d, true)
			m.Notify("Discarded the unsaved changes to %s; undo brings them back", d.path)
		}},
	}}
	m.Notify("Recovered unsaved changes to %s", d.path)
	if m.view == v || m.canSwitchTab() {
		m.show(v)
		m.reveal(true)
	}
}

// canSwitchTab reports whether another tab can come to the front without interrupting the user.
func (m *Model) canSwitchTab() bool {
	return m.view == nil || m.view.State() == 0 && m.view.question == nil
}
