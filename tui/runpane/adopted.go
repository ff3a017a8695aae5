package runpane

import (
	"slices"
	"time"

	"kazma/core/ide"
	"kazma/tui/keymap"
)

// promptDelay is how long a prompt must have stood still before it counts as one.
const promptDelay = 150 * time.Millisecond

// adoption is what the pane that started a job wants to be told of it.
type adoption struct {
	asking, ended func()
	// asked is set once asking has been called, and askedFullScreen once that was for a whole screen.
	asked, askedFullScreen bool
}

// Adopt lists a job that another pane has started and reports on. It shows the job only if no other is
// worth showing. It calls asking when the job first waits for the user at a prompt or on a whole screen, and ended when it has ended.
func (m *Model) Adopt(job *ide.Job, asking, ended func()) {
	t := m.add(job)
	t.adoption = &adoption{asking: asking, ended: ended}
	if m.current == nil || m.current.adoption != nil {
		m.current = t
	}
}

// Select makes an adopted job the one that the pane shows.
func (m *Model) Select(job *ide.Job) {
	if at := slices.IndexFunc(m.tabs, func(t *tab) bool { return t.job == job }); at >= 0 {
		m.current = m.tabs[at]
	}
}

// HasFocus reports whether the pane has the focus.
func (m *Model) HasFocus() bool { return m.Focused }

// Leave moves the focus from this pane to another, and does nothing if the user has moved it already. The
// pane goes back to the last job that was not adopted. If there is none, it is hidden.
func (m *Model) Leave(to keymap.Scope) {
	if !m.Focused {
		return
	}
	defer m.Focus(to)
	for _, t := range slices.Backward(m.tabs) {
		if t.adoption == nil {
			m.current = t
			return
		}
	}
	m.Perform(keymap.HidePane)
}

// watchForPrompt tells the owner of an adopted job when that waits for the user.
func (m *Model) watchForPrompt(t *tab) {
	shot, a := t.shot, t.adoption
	isNew := func() bool { return !a.asked || shot.FullScreen && !a.askedFullScreen }
	if a == nil || !shot.Asking() || !isNew() {
		return
	}
	m.After(promptDelay, func() {
		now := t.job.Terminal.Snapshot()
		if !isNew() || !t.job.Running() || !now.Asking() || now.LastLine() != shot.LastLine() {
			return
		}
		a.asked = true
		a.askedFullScreen = shot.FullScreen
		wasFocused := m.Focused
		a.asking()
		if wasFocused {
			m.zoomForFullScreen()
		}
	})
}

// zoomForFullScreen gives the pane the whole screen if an adopted job has drawn one, as the box for a passphrase is.
func (m *Model) zoomForFullScreen() {
	if t := m.current; t.adoption != nil && !t.ended && t.shot.FullScreen {
		m.Zoom()
	}
}

// keepsSize reports whether a job's terminal keeps the size that it started with. An adopted job's
// does, since GnuPG refuses to ask for a passphrase in a terminal as low as this pane.
func (m *Model) keepsSize(t *tab) bool {
	return t.adoption != nil && (!t.shot.FullScreen || !m.Focused)
}
