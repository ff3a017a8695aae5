package pane

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"kazma/core/ide"
)

const (
	// maxHold is the longest time for which work can hold input. It is long,
	// because keys that are let through early may reach the wrong pane or file.
	maxHold = 10 * time.Second
	// slowHold is how long input can be held before the status line says so.
	slowHold = time.Second
)

// Work runs in the background and must not touch a pane. If it returns a
// function, that function is called in Update and may change panes.
type Work func(ctx context.Context) (then func())

// Done is the message that ends a piece of work. The root model calls it.
type Done func()

// Runner runs the background work and timers of every pane on one screen. It
// collects Bubble Tea commands, and the root model takes them with Flush after
// each message. Its methods must be called from Update.
type Runner struct {
	// Ctx is cancelled when the screen ends.
	Ctx context.Context

	cmds        []tea.Cmd
	beforeFlush []func()
	holds       int // the holds that are blocking input
	slowHolds   int // the unreleased holds that are older than slowHold
	launched    map[*task]bool
	queue       serialQueue
}

// task is work that Finish may have to wait for. The work runs only once: a
// second call of wait blocks until the first has ended, and gives the same result.
type task struct{ wait func() (then func()) }

func newTask(ctx context.Context, work Work) *task {
	return &task{wait: sync.OnceValue(func() func() { return work(ctx) })}
}

// NewRunner returns a runner whose work is cancelled with ctx.
func NewRunner(ctx context.Context) *Runner {
	return &Runner{Ctx: ctx, launched: map[*task]bool{}}
}

// Cmd adds a command for the next Flush to return. It ignores nil.
func (r *Runner) Cmd(cmd tea.Cmd) {
	if cmd != nil {
		r.cmds = append(r.cmds, cmd)
	}
}

// BeforeFlush registers a function to be called at the start of every Flush.
// A pane uses it to schedule work that any message may have made necessary.
func (r *Runner) BeforeFlush(schedule func()) { r.beforeFlush = append(r.beforeFlush, schedule) }

// Flush returns the commands that were added since the last Flush.
func (r *Runner) Flush() tea.Cmd {
	for _, schedule := range r.beforeFlush {
		schedule()
	}
	cmds := r.cmds
	r.cmds = nil
	return tea.Batch(cmds...)
}

// Send sends a message to the root model, which passes it on to every pane.
func (r *Runner) Send(msg tea.Msg) { r.Cmd(func() tea.Msg { return msg }) }

// Go starts work in the background.
func (r *Runner) Go(work Work) {
	r.Cmd(func() tea.Msg {
		if then := work(r.Ctx); then != nil {
			return Done(then)
		}
		return nil
	})
}

// After calls then in Update after a delay.
func (r *Runner) After(delay time.Duration, then func()) {
	// Not tea.Tick: under synctest, Go's race detector can crash on timers that are already due.
	due := time.Now().Add(delay)
	r.Cmd(func() tea.Msg {
		time.Sleep(time.Until(due))
		return Done(then)
	})
}

// Hold makes input wait until release is called, or for maxHold at most. Keys
// typed ahead then act on the state that the user meant them for.
func (r *Runner) Hold() (release func()) {
	r.holds++
	unblock := sync.OnceFunc(func() { r.holds-- })
	var released, slow bool
	r.After(slowHold, func() {
		if !released {
			slow = true
			r.slowHolds++
			r.After(maxHold-slowHold, unblock)
		}
	})
	return sync.OnceFunc(func() {
		unblock()
		released = true
		if slow {
			r.slowHolds--
		}
	})
}

// Holding reports whether input must wait.
func (r *Runner) Holding() bool { return r.holds > 0 }

// Slow reports whether work that holds input has been running for longer than slowHold.
func (r *Runner) Slow() bool { return r.slowHolds > 0 }

// Await is like Go, but holds input until the work is done.
func (r *Runner) Await(work Work) {
	release := r.Hold()
	r.Go(func(ctx context.Context) func() { return sequence(work(ctx), release) })
}

// Launch starts a change that may take long, such as a command, and calls then
// with its result. Quitting cancels the change and waits for it to end.
func (r *Runner) Launch(call func(context.Context) ide.Result, then func(ide.Result)) {
	t := newTask(r.Ctx, func(ctx context.Context) func() {
		result := call(ctx)
		return func() { then(result) }
	})
	r.launched[t] = true
	r.Go(func(context.Context) func() { return sequence(t.wait(), func() { delete(r.launched, t) }) })
}

// Busy reports whether a change started by Launch is still running.
func (r *Runner) Busy() bool { return len(r.launched) > 0 }

// Finish waits for the changes started by Launch. Call it after the program has ended and Ctx is cancelled.
func (r *Runner) Finish() {
	for t := range r.launched {
		t.wait()
	}
}

// sequence returns a function that calls first, unless that is nil, and then second.
func sequence(first, second func()) func() {
	return func() {
		if first != nil {
			first()
		}
		second()
	}
}
