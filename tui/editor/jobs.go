package editor

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// work runs in the background and must not touch the model. The function that
// it returns runs in Update, and may.
type work func(ctx context.Context) (then func())

// finished brings the end of some work, or of a timer, back to Update.
type finished struct {
	model *Model
	then  func()
}

// jobQueue runs the calls that read and write files and drafts one at a time,
// so that a slow draft cannot land after the save that made it needless.
type jobQueue struct {
	// waiting jobs prepare their work only when their turn comes, from the state at that time. They may return nil.
	waiting []func() work
	running func() func() // calling it waits for the work, or does it
}

func (m *Model) enqueue(prepare func() work) { m.jobs.waiting = append(m.jobs.waiting, prepare) }

func (m *Model) startJob() {
	for q := &m.jobs; q.running == nil && len(q.waiting) > 0; {
		prepare := q.waiting[0]
		q.waiting = q.waiting[1:]
		if w := prepare(); w != nil {
			// Work in hand outlives the program, for Close to finish.
			run := sync.OnceValue(func() func() { return w(context.WithoutCancel(m.ctx)) })
			q.running = run
			m.background(func(context.Context) func() {
				run()
				return m.finishJob
			})
		}
	}
}

func (m *Model) finishJob() {
	if run := m.jobs.running; run != nil {
		m.jobs.running = nil
		run()()
	}
}

// background runs work whose order does not matter.
func (m *Model) background(w work) {
	m.cmds = append(m.cmds, func() tea.Msg { return finished{m, w(m.ctx)} })
}

func (m *Model) after(delay time.Duration, then func()) {
	m.cmds = append(m.cmds, tea.Tick(delay, func(time.Time) tea.Msg { return finished{m, then} }))
}

// WhenIdle sends a message once the reads and saves asked for so far are done, and the keys kept for them dealt with.
func (m *Model) WhenIdle(then tea.Msg) tea.Cmd {
	m.whenIdle(then)
	return m.flush()
}

func (m *Model) whenIdle(then tea.Msg) {
	m.enqueue(func() work {
		if len(m.jobs.waiting) == 0 {
			m.send(then)
			return nil
		}
		return func(context.Context) func() { return func() { m.whenIdle(then) } }
	})
}
