package store

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// After a commit the writer touches a file that the other processes watch. A
// slow poll covers a writer that dies in between, and a quick one takes over
// where files cannot be watched.
const (
	slowPoll  = 2 * time.Second
	quickPoll = 50 * time.Millisecond
)

type notifier struct {
	mu        sync.Mutex
	listeners map[chan struct{}]struct{}
	stop      context.CancelFunc
}

func (w *Space) notify() {
	if f, err := os.OpenFile(w.File("bell"), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = f.Write([]byte{0}) // if this fails, the poll finds the change
		_ = f.Close()
	}
}

// Watch signals once at the start and then whenever any process has updated
// the workspace, until ctx ends. Signals that are not taken in time merge.
func (w *Space) Watch(ctx context.Context) <-chan struct{} {
	signal := make(chan struct{}, 1)
	signal <- struct{}{}
	b := &w.notifier
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.listeners) == 0 {
		b.listeners = map[chan struct{}]struct{}{}
		listening, stop := context.WithCancel(context.Background())
		b.stop = stop
		w.Watchers.Start(listening, w.listen)
	}
	b.listeners[signal] = struct{}{}
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.listeners, signal)
		if len(b.listeners) == 0 {
			b.stop()
		}
	})
	return signal
}

func (w *Space) listen(ctx context.Context) {
	poll := time.NewTicker(quickPoll)
	defer poll.Stop()
	var rung <-chan fsnotify.Event
	var overflowed <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		w.notify()
		if watcher.Add(w.File("bell")) == nil {
			rung = watcher.Events
			overflowed = watcher.Errors
			poll.Reset(slowPoll)
		}
	}
	for seen := int64(-1); ; {
		var revision int64
		err := w.db.QueryRowContext(ctx, `SELECT revision FROM workspaces WHERE id = ?`, w.id).Scan(&revision)
		if err == nil && revision != seen {
			seen = revision
			w.notifier.signal()
		}
		select {
		case <-ctx.Done():
			return
		case <-rung:
		case <-overflowed: //nolint:errcheck // lost events only mean another look
		case <-poll.C:
		}
	}
}

func (b *notifier) signal() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for listener := range b.listeners {
		select {
		case listener <- struct{}{}:
		default:
		}
	}
}
