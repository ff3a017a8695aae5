package editor

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"kazma/tui/internal/pane"
)

// stateKey names the editor's session in the workspace's stored state.
const stateKey = "editor"

// session is what the editor remembers about a workspace from one start to the next. It is stored as JSON.
type session struct {
	Tabs   []string
	Active string
	// Places holds the last cursor position in each recent file, open or closed. The latest comes last.
	Places []pane.Location

	restored bool // the stored session has been read and its tabs reopened
	outdated bool // the stored session needs to be written again
}

func (s *session) remember(at pane.Location) {
	const keep = 200
	s.Places = slices.DeleteFunc(s.Places, func(o pane.Location) bool { return o.Path == at.Path })
	s.Places = append(s.Places[max(len(s.Places)-keep, 0):], at)
	s.outdated = true
}

// last returns where the cursor last was in a file.
func (s *session) last(path string) (pane.Location, bool) {
	if i := slices.IndexFunc(s.Places, func(o pane.Location) bool { return o.Path == path }); i >= 0 {
		return s.Places[i], true
	}
	return pane.Location{}, false
}

// Restore reopens the last session's tabs behind the current one, and recovers
// unsaved work. It asks the user whether to keep that work.
func (m *Model) Restore() { m.restore(false) }

// Resume is Restore for a screen that restarted while the user was working.
// Unsaved work comes back with its cursor position, and no question is asked.
func (m *Model) Resume() { m.restore(true) }

func (m *Model) restore(resume bool) {
	m.Enqueue(func() pane.Work {
		return func(ctx context.Context) func() {
			stored := m.readSession(ctx)
			drafts, err := m.readDrafts(ctx)
			return func() {
				if err != nil {
					m.ShowError("Cannot recover unsaved work: %v", err)
				}
				m.reopenTabs(stored)
				for _, draft := range drafts {
					if resume {
						draft.cursor, draft.resumed = stored.last(draft.path)
					}
					m.recoverDraft(draft)
				}
			}
		}
	})
}

// readSession returns an empty session if the stored one cannot be read. No text is lost by that.
func (m *Model) readSession(ctx context.Context) session {
	data, err := m.service.Drafts.State(ctx, stateKey)
	if err != nil {
		return session{}
	}
	var s session
	if err := json.Unmarshal(data, &s); err != nil {
		return session{}
	}
	return s
}

func (m *Model) reopenTabs(s session) {
	m.session.Places = s.Places
	for _, path := range s.Tabs {
		m.load(path, false, func(*Document) {})
	}
	m.Enqueue(func() pane.Work {
		m.session.restored = true
		if m.view == nil && len(m.tabs) > 0 {
			m.showDocument(cmp.Or(m.file(s.Active), m.tabs[0].doc))
			m.reveal(true)
		}
		return nil
	})
}

func (m *Model) storeSession() {
	s := &m.session
	if !s.restored {
		return // writing now would replace the stored session before it has been read
	}
	for _, v := range m.tabs {
		if v.doc.scratch != nil {
			continue
		}
		if !m.isSecondView(v) {
			s.remember(v.location())
		}
		if v == m.view {
			s.Active = v.doc.path
		}
	}
	s.Tabs = m.Paths()
	s.outdated = false
	data, err := json.Marshal(s)
	m.Enqueue(func() pane.Work {
		return func(ctx context.Context) func() {
			if err == nil {
				err = m.service.Drafts.SetState(ctx, stateKey, data)
			}
			return func() {
				if err != nil {
					m.ShowError("Cannot remember the open files: %v", err)
				}
			}
		}
	})
}

// Shutdown completes the saves in progress, and stores the tabs and their cursor
// positions. Unsaved work is kept for the next start unless discard is set. It
// blocks, so call it after the program has ended, whatever the reason.
func (m *Model) Shutdown(discard bool) error {
	m.Drain()
	for _, d := range m.files() {
		d.syntax.colours.Stop()
		if discard {
			d.disk.savedState = d.State()
		}
	}
	m.StoreDrafts()
	m.storeSession()
	m.Drain()
	return m.DraftError()
}
