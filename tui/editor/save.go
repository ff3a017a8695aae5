package editor

import (
	"bytes"
	"context"
	"errors"
	"io/fs"

	"kazma/core/patch"
	"kazma/tui/internal/pane"
)

// SaveAll saves every file with unsaved edits. It calls then afterwards, unless some edits are still unsaved.
func (m *Model) SaveAll(then func()) {
	m.saveAll()
	m.Enqueue(func() pane.Work {
		if len(m.DirtyPaths()) == 0 {
			m.Send(pane.Done(then))
		}
		return nil
	})
}

func (m *Model) saveAll() {
	for _, d := range m.files() {
		if d.dirty() {
			m.save(d, false, func() {})
		}
	}
}

// save writes the text as it is now, and calls then if that worked. Changes on
// disk are merged with the text, or replaced by it if overwrite is set.
func (m *Model) save(d *Document, overwrite bool, then func()) {
	if d.scratch != nil {
		m.Send(pane.ScratchSavedMsg{ID: d.scratch.ID, Data: d.snapshot().encoded()})
		return
	}
	if d.dirty() && d.Text().Len() <= maxDiff && (d.Style.TrimTrailing || d.Style.FinalNewline) {
		saved, _ := decode(d.disk.base)
		d.Tidy(saved)
	}
	d.EndUndoStep()
	content := d.snapshot()
	state := d.State()
	merges := d.disk.merges
	m.Enqueue(func() pane.Work {
		// If a reload ran while this job was waiting, the snapshot lacks what it merged in.
		if d.disk.merges != merges {
			d.EndUndoStep()
			content = d.snapshot()
			state = d.State()
		}
		path := d.path
		base := d.disk.base
		if d.disk.deleted {
			base = nil
		}
		if state == d.disk.savedState && base != nil && !overwrite {
			m.Notify("Saved %s (no changes)", path)
			then()
			return nil
		}
		return func(ctx context.Context) func() {
			data := content.encoded()
			if data == nil {
				data = []byte{}
			}
			onDisk, warning, err := m.write(ctx, path, base, data, overwrite)
			if err != nil {
				if _, readErr := m.read(ctx, path); readErr != nil {
					if name := m.spareName(ctx, path); name != "" {
						return func() { m.offerSpareName(d, readErr, name, then) }
					}
				}
				return func() { m.saveFailed(d, err, then) }
			}
			merged := !bytes.Equal(onDisk, data)
			written, _ := decode(data)
			return func() {
				d.disk.inSync(data, state)
				d.draft.outdated = true
				if d.Text() == content.text && written.Len() == content.text.Len() {
					d.Share(written)
				}
				if merged {
					m.reload(d, false)
				}
				m.reportSaved(path, warning, merged)
				m.syncDraft(d)
				then()
			}
		}
	})
}

func (m *Model) write(ctx context.Context, path string, base, data []byte, overwrite bool) (onDisk []byte, warning string, err error) {
	if overwrite {
		base, err = m.service.Files.Read(ctx, path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, "", err
		}
	}
	return m.service.Files.Save(ctx, path, base, data)
}

func (m *Model) reportSaved(path, warning string, merged bool) {
	switch {
	case warning != "":
		m.ShowError("Saved %s. %s", path, warning)
	case merged:
		m.Notify("Saved %s, merged with changes on disk", path)
	default:
		m.Notify("Saved %s", path)
	}
}

// saveFailed shows why a save failed. After a conflict, it asks which version to keep.
func (m *Model) saveFailed(d *Document, err error, then func()) {
	conflict, ok := errors.AsType[*patch.ConflictError](err)
	if !ok || !d.isOpen() {
		m.ShowError("Cannot save %s: %v", d.path, err)
		return
	}
	d.disk.conflict = true
	v := m.showDocument(d)
	v.question = &question{text: "Not saved: " + d.name() + " changed on disk (" + conflict.Error() + ").", choices: []choice{
		{'k', "keep editing", func() {}},
		{'o', "overwrite it with mine", func() { m.save(d, true, then) }},
		{'l', "load theirs (undo brings mine back)", func() { m.reload(d, true) }},
	}}
}
