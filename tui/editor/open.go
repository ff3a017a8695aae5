package editor

import (
	"context"
	"errors"
	"io/fs"

	"kazma/core/patch"
	"kazma/tui/internal/pane"
)

var errBinary = errors.New("it is a binary file, and the editor shows only text")

// OpenFile shows a file, as a new and empty one if it does not exist. If at.Line is 0, the cursor goes
// where it last was, or in a file that git lists as unmerged to a conflict. Input is held while the
// file is read.
func (m *Model) OpenFile(at pane.Location) {
	m.rememberJump()
	m.open(at)
}

func (m *Model) open(at pane.Location) {
	arrive := func(d *Document) {
		v := m.showDocument(d)
		_, inConflict := conflictAt(d.conflicts(), v.Text().LineOf(v.cursor()))
		switch {
		case at.Line > 0:
			v.moveToLocation(at)
		case at.Line == pane.FirstConflict || m.isUnmerged(at.Path) && !inConflict:
			m.goToFirstConflict(v)
		}
		m.reveal(true)
	}
	// While another file is being opened, this one must queue behind it to end up in front.
	if d := m.file(at.Path); d != nil && m.opening == 0 {
		arrive(d)
		return
	}
	m.opening++
	release := m.Hold()
	m.load(at.Path, true, func(d *Document) {
		m.opening--
		release()
		if d != nil {
			arrive(d)
		}
	})
}

// load opens a file in a new tab, unless it is open already, and calls then with
// its document. If the file cannot be opened, then gets nil. Requested says that
// the user asked for the file: only then is an error shown or a missing file created.
func (m *Model) load(path string, requested bool, then func(*Document)) {
	m.Enqueue(func() pane.Work {
		if d := m.file(path); d != nil {
			then(d)
			return nil
		}
		return func(ctx context.Context) func() {
			raw, err := m.read(ctx, path)
			if err != nil || raw == nil && !requested {
				return func() {
					if requested {
						m.ShowError("Cannot open %s: %v", path, err)
					}
					then(nil)
				}
			}
			d := newDocument(path, raw)
			props, err := m.service.Files.EditorConfig(ctx, path)
			d.Style.Configure(props)
			return func() {
				if err != nil {
					m.ShowError("Ignoring .editorconfig: %v", err)
				}
				v := m.addTab(d)
				if at, ok := m.session.last(path); ok {
					v.moveToLocation(at)
				}
				m.fetchStaged()
				then(d)
			}
		}
	})
}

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
