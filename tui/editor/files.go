package editor

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kazma/core/patch"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/rope"
)

var errBinary = errors.New("it is a binary file, and the editor shows only text")

// read returns a text file's bytes, which are nil only if it does not exist.
func (m *Model) read(ctx context.Context, path string) ([]byte, error) {
	raw, err := m.service.Files.Read(ctx, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case patch.IsBinary(raw):
		return nil, errBinary
	case raw == nil:
		return []byte{}, nil
	}
	return raw, nil
}

// load gives a file a tab, unless it has one, and calls then with the tab or
// nil. Only a file that the user asked for is created, or complained about.
func (m *Model) load(path string, asked bool, then func(*document)) {
	m.enqueue(func() work {
		if d := m.file(path); d != nil {
			then(d)
			return func(context.Context) func() { return func() {} } // so that flush comes round for held input
		}
		return func(ctx context.Context) func() {
			raw, err := m.read(ctx, path)
			if err != nil || raw == nil && !asked {
				return func() {
					if asked {
						m.complain("Cannot open %s: %v", path, err)
					}
					then(nil)
				}
			}
			d := newDocument(path, raw)
			props, err := m.service.Files.EditorConfig(ctx, path)
			d.Style.Configure(props)
			return func() {
				if err != nil {
					m.complain("Ignoring .editorconfig: %v", err)
				}
				if at, ok := m.session.last(path); ok {
					d.moveTo(edit.Offset(d.Text(), at.Line-1, at.Column-1))
				}
				m.docs = append(m.docs, d)
				m.fetchStaged(d)
				then(d)
			}
		}
	})
}

// SaveAll saves every file with unsaved edits. If that leaves none, it sends then.
func (m *Model) SaveAll(then tea.Msg) tea.Cmd {
	m.saveAll()
	m.enqueue(func() work {
		if len(m.DirtyPaths()) == 0 {
			m.send(then)
		}
		return nil
	})
	return m.flush()
}

func (m *Model) saveAll() {
	for _, d := range m.under() {
		if d.dirty() {
			m.save(d, false, func() {})
		}
	}
}

// save writes the text as it is now, and calls then if that worked. With
// overwrite, whatever is on disk gives way.
func (m *Model) save(d *document, overwrite bool, then func()) {
	if d.scratch != "" {
		m.send(ScratchSavedMsg{d.scratch, d.encoding.Encode(d.Text().Bytes())})
		return
	}
	if d.dirty() && d.Text().Len() <= maxDiff && (d.Style.TrimTrailing || d.Style.FinalNewline) {
		saved, _ := decode(d.base)
		d.Tidy(saved)
	}
	d.Seal()
	text := d.Text()
	state := d.State()
	merges := d.merges
	m.enqueue(func() work {
		if d.merges != merges { // the text above lacks what a newer base has
			d.Seal()
			text = d.Text()
			state = d.State()
		}
		path := d.path
		base := d.base
		encoding := d.encoding
		if d.deleted {
			base = nil
		}
		if state == d.savedState && base != nil && !overwrite {
			m.notify("Saved %s (no changes)", path)
			then()
			return nil
		}
		return func(ctx context.Context) func() {
			data := encoding.Encode(text.Bytes())
			if data == nil {
				data = []byte{}
			}
			saved, warning, err := m.write(ctx, path, base, data, overwrite)
			if err != nil {
				if _, why := m.read(ctx, path); why != nil {
					if name := m.spareName(ctx, path); name != "" {
						return func() { m.offerSpareName(d, why, name, then) }
					}
				}
				return func() { m.saveFailed(d, err, then) }
			}
			merged := !bytes.Equal(saved, data)
			written, _ := decode(data)
			return func() {
				d.base = data
				d.savedState = state
				d.conflict = false
				d.deleted = false
				d.stale = true
				if d.Text() == text && written.Len() == text.Len() {
					d.Share(written)
				}
				if merged {
					m.reload(d, false)
				}
				switch {
				case warning != "":
					m.complain("Saved %s. %s", path, warning)
				case merged:
					m.notify("Saved %s, merged with changes on disk", path)
				default:
					m.notify("Saved %s", path)
				}
				m.send(SavedMsg{path})
				m.syncDraft(d)
				then()
			}
		}
	})
}

func (m *Model) write(ctx context.Context, path string, base, data []byte, overwrite bool) (saved []byte, warning string, err error) {
	if overwrite {
		base, err = m.service.Files.Read(ctx, path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, "", err
		}
	}
	return m.service.Files.Save(ctx, path, base, data)
}

func (m *Model) saveFailed(d *document, err error, then func()) {
	conflict, ok := errors.AsType[*patch.ConflictError](err)
	if !ok || !m.isOpen(d) {
		m.complain("Cannot save %s: %v", d.path, err)
		return
	}
	m.show(d)
	d.conflict = true
	d.question = &question{text: "Not saved: " + d.name() + " changed on disk (" + conflict.Error() + ").", choices: []choice{
		{'k', "keep editing", func() {}},
		{'o', "overwrite it with mine", func() { m.save(d, true, then) }},
		{'l', "load theirs (undo brings mine back)", func() { m.reload(d, true) }},
	}}
}

// DiskChanged says that files or folders may have changed on disk; with no
// paths, that any may have. A clean tab is reloaded and a dirty one merged. On
// a conflict the tab says so and keeps its text, and saving asks what to do.
func (m *Model) DiskChanged(paths ...string) tea.Cmd {
	for _, d := range m.under(paths...) {
		m.reload(d, false)
	}
	return m.flush()
}

// reload brings the disk's version into a tab as one undo step. With discard, it replaces unsaved edits.
func (m *Model) reload(d *document, discard bool) {
	m.enqueue(func() work {
		if !m.isOpen(d) {
			return nil
		}
		path := d.path
		base := d.base
		text := d.Text()
		encoding := d.encoding
		merge := d.dirty() && !discard
		opened := d.opened
		return func(ctx context.Context) func() {
			disk, err := m.read(ctx, path)
			switch {
			case err != nil:
				return func() { m.complain("Cannot reload %s: %v", path, err) }
			case disk == nil && !discard:
				to, _ := m.service.Files.MovedTo(ctx, path, opened) // if that fails, it passes for deleted
				return func() {
					if d.path != path || base == nil {
						return
					}
					d.deleted = to == "" || !m.move(d, to)
					if !d.deleted {
						m.notify("%s was moved to %s", path, to)
					}
				}
			case bytes.Equal(disk, base) && base != nil && !discard:
				releaseCopies(text)
				return func() { d.conflict, d.deleted = false, false }
			}
			result := disk
			if merge {
				result, err = patch.Merge(base, disk, encoding.Encode(text.Bytes()))
				if err != nil {
					return func() { d.conflict = true }
				}
			}
			fresh, encoding := decode(result)
			changes := changesBetween(text, fresh)
			clean := bytes.Equal(result, disk)
			return func() {
				if d.Text() != text { // typed over meanwhile
					m.reload(d, discard)
					return
				}
				d.Apply(changes...)
				d.Share(fresh)
				d.base, d.encoding, d.savedState = disk, encoding, d.State()
				d.conflict = false
				d.deleted = false
				d.stale = true
				d.merges++
				if !clean {
					d.savedState = neverSaved
					m.notify("%s changed on disk: merged with your edits", path)
				}
			}
		}
	})
}

// Renamed makes tabs follow a file or folder to its new path.
func (m *Model) Renamed(from, to string) tea.Cmd {
	for _, d := range m.under(from) {
		m.move(d, to+strings.TrimPrefix(d.path, from))
	}
	return m.flush()
}

// move gives a tab another path, unless a tab with unsaved edits has that.
func (m *Model) move(d *document, path string) bool {
	other := m.file(path)
	if other == d || !m.isOpen(d) || other != nil && other.dirty() {
		return false
	}
	if other != nil && other == m.doc {
		m.show(d)
	}
	m.closeTab(other)
	m.send(ClosedMsg{d.path})
	for _, places := range [][]Location{m.back, m.forward} {
		for i := range places {
			if places[i].Path == d.path {
				places[i].Path = path
			}
		}
	}
	d.setPath(path)
	d.stale, m.session.stale = true, true
	m.reload(d, false)
	m.fetchStaged(d)
	return true
}

// CardsChanged says that a card may have ended, which can tell where the file of a tab went.
func (m *Model) CardsChanged() tea.Cmd {
	m.enqueue(func() work { // after any reload that is about to find its file gone
		for _, d := range m.under() {
			if d.deleted {
				m.reload(d, false)
			}
		}
		return nil
	})
	return m.flush()
}

// ReplaceText gives an open file a whole new text, decoded as Text returns it,
// as one undo step that keeps the cursor's place. It does nothing and says so
// unless the file's text is still was, from which the new one was made.
func (m *Model) ReplaceText(path string, was, text []byte) tea.Cmd {
	d := m.file(path)
	if d == nil || d.Text().String() != string(was) {
		m.complain("%s was edited meanwhile: try again", path)
		return m.flush()
	}
	changes := changesBetween(d.Text(), rope.New(string(text)))
	if !slices.ContainsFunc(changes, func(c edit.Change) bool { return !m.accepts(d, c.Text) }) {
		d.Apply(changes...)
		m.closePopups()
		m.reveal(false)
	}
	return m.flush()
}

// accepts reports whether new text fits a file's encoding, and explains if not.
func (m *Model) accepts(d *document, text string) bool {
	err := d.encoding.Check([]byte(text))
	if err != nil {
		m.complain("%s: %v", d.name(), err)
	}
	return err == nil
}
