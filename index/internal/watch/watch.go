// Package watch reports changes in a set of folders.
//
// A search must see a file that was saved just before it, so it has to know
// that no event is still on its way. On Linux this package reads inotify
// itself, because fsnotify has no way to ask that.
package watch

import (
	"sync"
	"time"
)

// maxPending bounds the memory that uncollected events take.
const maxPending = 1 << 16

// quietDelay is how long a write to a quiet file may wait before it wakes anyone.
const quietDelay = time.Second

// Kind says what happened to a path. Of several things, the highest counts.
type Kind int

// The kinds.
const (
	// Written says that a file's content or mode changed.
	Written Kind = iota
	// Replaced says that a file was made, moved or deleted.
	Replaced
	// Folder says that anything happened to a folder.
	Folder
)

// Events is what happened since the last call to Drain.
type Events struct {
	// Paths has the absolute path of everything that changed.
	Paths map[string]Kind
	// Lost says that there were more changes than could be kept.
	Lost bool
}

// Add records a change.
func (e *Events) Add(path string, kind Kind) {
	if len(e.Paths) >= maxPending {
		e.Lost = true
		return
	}
	if e.Paths == nil {
		e.Paths = map[string]Kind{}
	}
	e.Paths[path] = max(e.Paths[path], kind)
}

// queue holds the events that have not been drained, and says when to drain them.
type queue struct {
	wake func()

	mu      sync.Mutex
	pending Events
	quiet   map[string]bool
	// later wakes for the quiet events. It is nil while there are none.
	later *time.Timer
}

// Quieten lets writes to a file wait a second before they wake anyone. Drain still returns them at once.
func (q *queue) Quieten(file string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.quiet == nil {
		q.quiet = map[string]bool{}
	}
	q.quiet[file] = true
}

// QuietenNone undoes every call to Quieten.
func (q *queue) QuietenNone() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.quiet = nil
}

// add records a change, and reports whether it calls for waking at once. The caller holds the lock.
func (q *queue) add(path string, kind Kind) (urgent bool) {
	q.pending.Add(path, kind)
	if kind != Written || !q.quiet[path] {
		return true
	}
	if q.later == nil {
		q.later = time.AfterFunc(quietDelay, q.wake)
	}
	return false
}

// take empties the queue. The caller holds the lock.
func (q *queue) take() Events {
	if q.later != nil {
		q.later.Stop()
		q.later = nil
	}
	events := q.pending
	q.pending = Events{}
	return events
}
