package editor

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"
)

// Text is stranded when its file has become something that the editor cannot
// write, such as a folder or a binary file. It then gets a name of its own.

// spareName returns a free path for stranded text, beside its file or else in the root. It returns "" if it finds none.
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

// recoverStranded opens a draft whose file cannot be read, as a new file.
func (m *Model) recoverStranded(dr draft) {
	name := dr.spareName
	if name == "" || m.file(name) != nil {
		name = dr.path
	}
	d := newDocument(name, dr.data)
	d.base = nil
	d.savedState = neverSaved
	d.draftPath = dr.path
	m.docs = append(m.docs, d)
	m.complain("Cannot open %s: %v. Your unsaved text is in the tab %s", dr.path, dr.stranded, d.name())
	if m.doc == nil || m.doc.State() == 0 && m.doc.question == nil {
		m.show(d)
	}
}

// offerSpareName asks whether to save stranded text under another name.
func (m *Model) offerSpareName(d *document, why error, name string, then func()) {
	if !m.isOpen(d) {
		m.complain("Cannot save %s: %v", d.path, why)
		return
	}
	m.show(d)
	saveAs := func() {
		if !m.move(d, name) {
			m.complain("%s has unsaved changes of its own", name)
			return
		}
		d.base = nil
		d.conflict = false
		d.deleted = false
		m.save(d, false, then)
	}
	d.question = &question{text: "Cannot save " + d.name() + ": " + why.Error() + ".", choices: []choice{
		{'k', "keep editing", func() {}},
		{'s', "save it as " + name, saveAs},
	}}
}
