package pane

import (
	"context"
	"sync"
	"time"
)

// Latest runs work for which only the newest request matters, such as loading the selected item.
type Latest struct {
	cancel  func()
	release func()
	busy    bool
}

// Go cancels the earlier work, and starts this.
func (l *Latest) Go(e *Env, work Work) {
	if l.cancel != nil {
		l.cancel()
	}
	ctx, cancel := context.WithCancel(e.Ctx)
	l.cancel = cancel
	l.busy = true
	e.Go(func(context.Context) func() {
		then := work(ctx)
		return func() {
			if ctx.Err() == nil {
				l.Stop()
				then()
			}
		}
	})
}

// Await is Go, with input held until this work or a later one is done.
func (l *Latest) Await(e *Env, work Work) {
	l.Go(e, work)
	if l.release == nil {
		l.release = e.Hold()
	}
}

// Busy reports whether work is under way.
func (l *Latest) Busy() bool { return l.busy }

// Stop cancels the work under way.
func (l *Latest) Stop() {
	for _, end := range []func(){l.cancel, l.release} {
		if end != nil {
			end()
		}
	}
	*l = Latest{}
}

// Reload runs work that reads some state again, one run at a time. Any number of requests
// during a run cause one more run. Unless a caller is waiting for that run, it starts after
// a pause, so that a busy disk does not keep a processor busy too.
type Reload struct {
	running, again bool
	wake           func() // ends the pause early
	waiting        []func()
}

// Go requests a run. Prepare is called when the run starts. The after functions
// are called when a run that started after this call has ended.
func (r *Reload) Go(e *Env, prepare func() Work, after ...func()) {
	r.waiting = append(r.waiting, after...)
	if r.running {
		r.again = true
		if r.wake != nil && len(after) > 0 {
			r.wake()
		}
		return
	}
	work := prepare()
	served := r.waiting
	*r = Reload{running: true}
	e.Go(func(ctx context.Context) func() {
		start := time.Now()
		then := work(ctx)
		took := time.Since(start)
		return sequence(then, func() {
			again := sync.OnceFunc(func() {
				r.running = false
				r.Go(e, prepare)
			})
			switch {
			case !r.again:
				r.running = false
			case len(r.waiting) > 0:
				again()
			default:
				r.wake = again
				e.After(2*took, again)
			}
			for _, then := range served {
				then()
			}
		})
	})
}

// Callbacks are functions that wait for one event, such as the end of a search.
type Callbacks []func()

// Run empties the list and calls the functions that were in it, in order. Any that they add wait for the next Run.
func (c *Callbacks) Run() {
	waiting := *c
	*c = nil
	for _, then := range waiting {
		then()
	}
}
