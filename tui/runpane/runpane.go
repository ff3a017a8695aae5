// Package runpane is the pane in which commands run. It shows one job at a time, passes keys to it,
// and leads from the places in its output to the editor.
package runpane

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
	"kazma/core/terminal"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// Model is the pane's state.
type Model struct {
	pane.Base
	// tabs has one tab for each job, oldest first. Current is nil only if there is none.
	tabs    []*tab
	current *tab
	// newest is the latest job of an agent that has been given a tab.
	newest ide.ID
	// last is the latest command that the user has started from this screen, other than a shell.
	last invocation
}

// New returns a pane without jobs.
func New(e *pane.Env) *Model { return &Model{Base: pane.Base{Env: e}} }

// Running returns the command lines of the jobs that run.
func (m *Model) Running() (commands []string) {
	for _, t := range m.tabs {
		if !t.ended {
			commands = append(commands, t.label())
		}
	}
	return commands
}

// TakesKeys reports whether keys go to a command.
func (m *Model) TakesKeys() bool { return m.current != nil && !m.current.ended && !m.current.reading }

// Scopes implements pane.Pane.
func (m *Model) Scopes() []keymap.Scope {
	if m.TakesKeys() {
		return []keymap.Scope{keymap.Terminal}
	}
	return []keymap.Scope{keymap.Run, keymap.List}
}

// SetSize implements pane.Pane.
func (m *Model) SetSize(width, height int) {
	m.Base.SetSize(width, height)
	if m.current != nil && !m.keepsSize(m.current) {
		m.current.job.Terminal.Resize(m.textWidth(), m.Height)
	}
}

// SetFocused implements pane.Pane. A command that runs takes the keys whenever the pane gets the focus.
func (m *Model) SetFocused(focused bool) {
	m.Focused = focused
	if t := m.current; t != nil && focused {
		t.reading = t.reading && t.ended
		m.zoomForFullScreen()
	}
}

// Update implements pane.Pane.
func (m *Model) Update(msg tea.Msg) {
	if event, ok := msg.(ide.Event); ok && event.Cards {
		m.addAgentJobs()
	}
	t := m.current
	if t == nil {
		return
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if m.TakesKeys() {
			t.job.Terminal.Press(terminal.Key(msg))
		}
	case tea.PasteMsg:
		if m.TakesKeys() {
			t.job.Terminal.Paste(pane.PastedText(msg))
		}
	case tea.MouseWheelMsg:
		m.scroll(map[tea.MouseButton]int{tea.MouseWheelUp: -3, tea.MouseWheelDown: 3}[msg.Button])
	case tea.MouseClickMsg:
		m.click(msg.X-margin, msg.Y)
	}
}

// Do implements pane.Pane.
func (m *Model) Do(action keymap.Action) {
	t := m.current
	if t == nil {
		if action == keymap.ListBack {
			m.Focus(keymap.Editor)
		} else {
			m.sayNothingRan()
		}
		return
	}
	switch action {
	case keymap.ListBack:
		if t.ended {
			m.Focus(keymap.Editor)
		} else {
			t.reading = false
		}
	case keymap.ListUp, keymap.TerminalRead:
		m.moveCursor(-1)
	case keymap.ListDown:
		m.moveCursor(1)
	case keymap.ListTop:
		m.selectLine(t.shot.First)
	case keymap.ListBottom:
		t.reading = false
	case keymap.TerminalPageUp:
		if t.shot.FullScreen {
			t.job.Terminal.Press(terminal.Key{Code: tea.KeyPgUp})
		} else {
			m.scroll(1 - m.Height)
		}
	case keymap.RunPageUp:
		m.scroll(1 - m.Height)
	case keymap.RunPageDown:
		m.scroll(m.Height - 1)
	case keymap.RunOpen:
		m.openSelected()
	case keymap.RunNextPlace:
		m.selectPlace(1)
	case keymap.RunPreviousPlace:
		m.selectPlace(-1)
	case keymap.RunRestart:
		m.restart(t)
	case keymap.RunStop:
		m.stop(t)
	case keymap.RunCopy:
		m.copyOutput(t)
	case keymap.RunUndo:
		m.undo(t)
	}
}

// addAgentJobs gives a tab to each job that a card has started. It shows one only if no command of the user's is shown.
func (m *Model) addAgentJobs() {
	for _, job := range m.Workspace.Jobs.List() {
		if job.Source == ide.User().Source || job.ID <= m.newest {
			continue
		}
		m.newest = job.ID
		t := m.add(job)
		if m.current == nil {
			m.current = t
		}
	}
}

// add makes a tab for a job. It takes the place of an earlier run of the same command.
func (m *Model) add(job *ide.Job) *tab {
	kept := m.Workspace.Jobs.List()
	m.tabs = slices.DeleteFunc(m.tabs, func(t *tab) bool {
		return (t.ended || t.replaced) && (t.job.Command == job.Command && t.job.Tree == job.Tree || !slices.Contains(kept, t.job))
	})
	if !slices.Contains(m.tabs, m.current) {
		m.current = nil
	}
	t := &tab{job: job, shot: job.Terminal.Snapshot()}
	subject := m.Theme.Shorten(job.Command, 40)
	if job.Tree != "" {
		subject = "your own file, not the sandbox's copy"
	}
	t.places = pane.PlaceList{Subject: subject, Opened: func(at pane.Location) { m.showPlace(t, at) }}
	m.tabs = append(m.tabs, t)
	m.follow(t, job.Terminal.Subscribe())
	return t
}

// follow keeps a tab up to date until its job has ended. It pauses after each change, so that a
// flood of output leaves time for keystrokes.
func (m *Model) follow(t *tab, changed <-chan struct{}) {
	m.Go(func(ctx context.Context) func() {
		select {
		case <-ctx.Done():
			return nil
		case <-t.job.Done():
			return func() { m.finish(t) }
		case <-changed:
		}
		return func() {
			t.shot = t.job.Terminal.Snapshot()
			m.scheduleScan(t)
			m.watchForPrompt(t)
			pause := 100 * time.Millisecond
			if t == m.current && m.Focused {
				pause = 10 * time.Millisecond
			}
			m.After(pause, func() { m.follow(t, changed) })
		}
	})
}
