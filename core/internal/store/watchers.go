package store

import (
	"context"
	"sync"
)

// Watchers are the goroutines that follow one workspace in the background.
type Watchers struct {
	mu      sync.Mutex
	stopped bool
	// running maps the channel that closes when a watcher has returned to the function that cancels it.
	running map[chan struct{}]context.CancelFunc
}

// Start runs watch in the background, with a context that ends with ctx or at Stop. The
// channel closes once it has returned. After Stop, it does not run.
func (w *Watchers) Start(ctx context.Context, watch func(context.Context)) <-chan struct{} {
	done := make(chan struct{})
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopped {
		close(done)
		return done
	}
	if w.running == nil {
		w.running = map[chan struct{}]context.CancelFunc{}
	}
	ctx, cancel := context.WithCancel(ctx)
	w.running[done] = cancel
	go func() {
		defer close(done)
		defer cancel()
		watch(ctx)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.running, done)
	}()
	return done
}

// Stop ends the workspace's watchers and waits for them, so that none touches the data folder afterwards.
func (w *Watchers) Stop() {
	w.mu.Lock()
	w.stopped = true
	running := w.running
	w.running = nil
	w.mu.Unlock()
	for _, cancel := range running {
		cancel()
	}
	for done := range running {
		<-done
	}
}
