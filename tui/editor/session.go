package editor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/patch"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/rope"
)

const (
	stateKey = "editor"
	// upkeepDelay is how much typing a crash can lose. A large file adds
	// upkeepPerMiB, since all of it is written each time.
	upkeepDelay  = 400 * time.Millisecond
	upkeepPerMiB = 100 * time.Millisecond
	// Writing the draft of a file above hugeFile would be felt between two keys,
	// so while the user types on, it is put off for up to mostPutOff more rounds.
	hugeFile   = 8 << 20
	mostPutOff = 5
)

// session is what is remembered of a workspace from one start to the next.
type session struct {
	Tabs   []string
	Active string
	Places []Location // of files open or closed, the latest last

	restored, stale bool
}

func (s *session) remember(at Location) {
	const keep = 200
	s.Places = slices.DeleteFunc(s.Places, func(o Location) bool { return o.Path == at.Path })
	s.Places = append(s.Places[max(len(s.Places)-keep, 0):], at)
	s.stale = true
}

func (s *session) last(path string) (Location, bool) {
	if i := slices.IndexFunc(s.Places, func(o Location) bool { return o.Path == path }); i >= 0 {
		return s.Places[i], true
	}
	return Location{}, false
}

// Init reopens the tabs of last time, behind any that is on show, and offers back unsaved work.
func (m *Model) Init() tea.Cmd { return m.start(false) }

// Resume is Init for a user who never left: unsaved work comes back with its cursor, and with no question.
func (m *Model) Resume() tea.Cmd { return m.start(true) }

func (m *Model) start(resume bool) tea.Cmd {
	m.enqueue(func() work {
		return func(ctx context.Context) func() {
			var s session
			if data, err := m.service.Drafts.State(ctx, stateKey); err != nil || json.Unmarshal(data, &s) != nil {
				s = session{} // only a convenience is lost
			}
			drafts, err := m.readDrafts(ctx)
			return func() {
				if err != nil {
					m.complain("Cannot recover unsaved work: %v", err)
				}
				m.restore(s)
				for _, draft := range drafts {
					if resume {
						draft.cursor, draft.resumed = s.last(draft.path)
					}
					if draft.stranded != nil {
						m.enqueue(func() work { // after the tabs of last time
							m.recoverStranded(draft)
							return nil
						})
						continue
					}
					m.load(draft.path, true, func(d *document) { m.recover(d, draft) })
				}
			}
		}
	})
	return m.flush()
}

func (m *Model) restore(s session) {
	m.session.Places = s.Places
	for _, path := range s.Tabs {
		m.load(path, false, func(*document) {})
	}
	m.enqueue(func() work {
		m.session.restored = true
		if m.doc == nil && len(m.docs) > 0 {
			m.show(cmp.Or(m.file(s.Active), m.docs[0]))
			m.reveal(true)
		}
		return nil
	})
}

type draft struct {
	path       string
	base, data []byte
	// stranded says why the file cannot be read, if it cannot, and spareName is then the path to use.
	stranded  error
	spareName string
	// resumed is set if the user is still at work on it, at cursor.
	resumed bool
	cursor  Location
}

func (m *Model) readDrafts(ctx context.Context) (drafts []draft, err error) {
	paths, err := m.service.Drafts.Adopt(ctx)
	for _, path := range paths {
		base, data, failed := m.service.Drafts.Load(ctx, path)
		if failed != nil {
			err = errors.Join(err, failed)
			continue
		}
		dr := draft{path: path, base: base, data: data}
		_, dr.stranded = m.read(ctx, path)
		if dr.stranded != nil {
			dr.spareName = m.spareName(ctx, path)
		}
		drafts = append(drafts, dr)
	}
	return drafts, err
}

// recover puts a draft back in its tab at once, so that no answer, and no lack of one, can lose it.
func (m *Model) recover(d *document, dr draft) {
	if d == nil {
		return
	}
	d.draftPath, d.stale = d.path, true
	current := d.encoding.Encode(d.Text().Bytes())
	result := dr.data
	if d.base != nil {
		if merged, err := patch.Merge(dr.base, current, dr.data); err == nil {
			result = merged
		} else {
			d.base = dr.base
			d.conflict = true
			d.savedState = neverSaved
		}
	}
	if bytes.Equal(result, current) {
		return
	}
	text, encoding := decode(result)
	changes := changesBetween(d.Text(), text)
	d.Apply(changes...)
	d.encoding = encoding
	d.merges++
	if dr.resumed {
		d.moveTo(edit.Offset(d.Text(), dr.cursor.Line-1, dr.cursor.Column-1))
		m.reveal(true)
		return
	}
	d.moveTo(changes[0].From)
	d.question = &question{unasked: true, text: "Recovered unsaved changes to " + d.name() + ".", choices: []choice{
		{'k', "keep them", func() {}},
		{'d', "discard them", func() {
			m.reload(d, true)
			m.notify("Discarded the unsaved changes to %s; undo brings them back", d.path)
		}},
	}}
	m.notify("Recovered unsaved changes to %s", d.path)
	if m.doc == nil || m.doc == d || m.doc.State() == 0 && m.doc.question == nil {
		m.show(d)
		m.reveal(true)
	}
}

// scheduleUpkeep sets the pane's one timer, only when there is something for it to do.
func (m *Model) scheduleUpkeep() {
	delay := upkeepDelay
	due := m.session.stale && m.session.restored
	for _, d := range m.docs {
		if d.stale && (d.scratch == "" || d.store != nil) {
			delay = delay + time.Duration(d.Text().Len()>>20)*upkeepPerMiB
			due = true
		}
	}
	if !due || m.upkeepDue {
		return
	}
	m.upkeepDue = true
	shown, text := m.doc, (*rope.Text)(nil)
	if shown != nil {
		text = shown.Text()
	}
	m.after(delay, func() {
		m.upkeepDue = false
		m.storeScratches()
		for _, d := range m.under() {
			if d == shown && d.Text() != text && text.Len() > hugeFile && d.putOff < mostPutOff {
				d.putOff++
			} else if d.stale {
				d.stale, d.putOff = false, 0
				m.syncDraft(d)
				m.refreshMarks(d)
				m.send(ChangedMsg{d.path})
			}
		}
		if m.session.stale {
			m.storeSession()
		}
	})
}

// releaseCopies frees the spent copies of a large text, which an idle process would hold for minutes.
func releaseCopies(text *rope.Text) {
	if text.Len() > 2<<20 {
		debug.FreeOSMemory()
	}
}

// syncDraft stores a tab's unsaved work, or drops its draft if it has none.
func (m *Model) syncDraft(d *document) {
	m.enqueue(func() work {
		old := d.draftPath
		path := ""
		base := d.base
		text := d.Text()
		encoding := d.encoding
		if d.dirty() && m.isOpen(d) {
			path = d.path
		}
		if old == "" && path == "" {
			d.draftErr = nil
			return nil
		}
		return func(ctx context.Context) func() {
			var err error
			if path != "" {
				err = m.service.Drafts.Save(ctx, path, base, encoding.Encode(text.Bytes()))
			}
			releaseCopies(text)
			if err == nil && old != "" && old != path {
				err = m.service.Drafts.Drop(ctx, old)
			}
			return func() {
				d.draftErr = nil
				switch {
				case err == nil:
					d.draftPath = path
				case path != "": // an old draft that cannot be dropped loses nothing
					d.draftErr = err
					m.complain("Cannot keep a draft of %s, so save often: %v", d.path, err)
				}
			}
		}
	})
}

func (m *Model) storeSession() {
	s := &m.session
	if !s.restored {
		return // it would wipe what has yet to be read
	}
	for _, d := range m.under() {
		s.remember(d.location())
		if d == m.doc {
			s.Active = d.path
		}
	}
	s.Tabs = m.Paths()
	s.stale = false
	data, err := json.Marshal(s)
	m.enqueue(func() work {
		return func(ctx context.Context) func() {
			if err == nil {
				err = m.service.Drafts.SetState(ctx, stateKey, data)
			}
			return func() {
				if err != nil {
					m.complain("Cannot remember the open files: %v", err)
				}
			}
		}
	})
}

// Close finishes saves under way and stores the tabs and their positions. It
// blocks, so call it after the program has ended, for whatever reason. Unsaved
// work is kept for the next start, unless the user chose to discard it.
func (m *Model) Close(discard bool) error {
	drain := func() {
		for m.startJob(); m.jobs.running != nil; m.startJob() {
			m.finishJob()
		}
	}
	drain()
	for _, d := range m.under() {
		d.colours.Stop()
		if discard {
			d.savedState = d.State()
		}
		m.syncDraft(d)
	}
	m.storeScratches()
	m.storeSession()
	drain()
	return m.DraftError()
}

// KeepDrafts stores all unsaved work now, and then sends a message. DraftError tells how that went.
func (m *Model) KeepDrafts(then tea.Msg) tea.Cmd {
	for _, d := range m.under() {
		m.syncDraft(d)
	}
	m.storeScratches()
	return m.WhenIdle(then)
}

// DraftError names the files whose unsaved work could not be stored, or is nil.
func (m *Model) DraftError() error {
	var errs []error
	for _, d := range m.docs {
		if d.draftErr != nil {
			errs = append(errs, fmt.Errorf("the unsaved changes to %s cannot be kept: %w", d.path, d.draftErr))
		}
	}
	return errors.Join(errs...)
}
