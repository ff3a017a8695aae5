package pane

import (
	"context"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/internal/panetest"
)

// jobLog enqueues jobs that record each of their three stages.
type jobLog struct {
	*Runner
	stages []string
}

func (l *jobLog) enqueue(name string, then func()) {
	l.Enqueue(func() Work {
		l.stages = append(l.stages, "prepare "+name)
		return func(ctx context.Context) func() {
			if ctx.Err() == nil {
				l.stages = append(l.stages, "work "+name)
			}
			return func() {
				then()
				l.stages = append(l.stages, "end "+name)
			}
		}
	})
}

func (l *jobLog) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(l.stages, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEnqueuedJobsRunOneAtATime(t *testing.T) {
	l := &jobLog{Runner: NewRunner(t.Context())}
	l.enqueue("a", func() { l.enqueue("c", func() {}) })
	l.WhenIdle(func() { l.stages = append(l.stages, "idle") })
	l.WhenIdle(func() { l.stages = append(l.stages, "idle too") })
	l.enqueue("b", func() {})
	panetest.Run(l.Flush(), func(msg tea.Msg) tea.Cmd {
		msg.(Done)()
		return l.Flush()
	})
	l.expect(t, "prepare a, work a, end a, prepare b, work b, end b, prepare c, work c, end c, idle, idle too")
}

func TestDrainCompletesTheJobsAfterTheScreenHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l := &jobLog{Runner: NewRunner(ctx)}
	l.enqueue("a", func() {})
	l.enqueue("b", func() {})
	cancel()
	l.Drain()
	l.expect(t, "prepare a, work a, end a, prepare b, work b, end b")
}
