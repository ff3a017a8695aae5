package editor

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"
)

// A file with unsaved text can be replaced on disk by something that the editor
// cannot write, such as a folder or a binary file. The text then gets a spare
// name, which is the file's name with ".unsaved" added.

// spareName returns an unused spare name, in the file's folder or else in the root. It returns "" if it finds none.
func (m *Model) spareName(ctx context.Context, name string) string {
	const tries = 20
	for _, stem := range []string{name, path.Base(name)} {
		candidate := stem + ".unsaved"
		for n := 2; n < tries; n++ {
			if _, err := m.service.Files.Read(ctx, candidate); errors.Is(err, fs.ErrNotExist) {
				return candidate
			}
			candidate = stem + ".unsaved" + strconv.Itoa(n)
		}
	}
	return ""
}

// openUnderSpareName opens a draft whose file cannot be read, as a new file.
func (m *Model) openUnderSpareName(draft storedDraft) {
	name := draft.spareName
	if name == "" || m.file(name) != nil {
		name = draft.path
	}
	d := newDocument(name, draft.data)
	d.disk.base = nil
	d.disk.savedState = neverSaved
	d.draft.path = draft.path
	v := m.addTab(d)
	m.ShowError("Cannot open %s: %v. Your unsaved text is in the tab %s", draft.path, draft.readErr, d.name())
	if m.canSwitchTab() {
		m.show(v)
	}
}

// offerSpareName asks whether to save a document under a spare name, and calls then after such a save.
func (m *Model) offerSpareName(d *Document, why error, name string, then func()) {
	if !d.isOpen() {
		m.ShowError("Cannot save %s: %v", d.path, why)
		return
	}
	saveAs := func() {
		if !m.canMove(d, name) {
			m.ShowError("%s has unsaved changes of its own", name)
			return
		}
		d.disk.base = nil
		d.disk.conflict = false
		d.disk.deleted = false
		m.move(d, name)
		m.save(d, false, then)
	}
	v := m.showDocument(d)
	v.question = &question{text: "Cannot save " + d.name() + ": " + why.Error() + ".", choices: []choice{
		{'k', "keep editing", func() {}},
		{'s', "save it as " + name, saveAs},
	}}
}
