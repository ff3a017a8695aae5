//go:build !linux

package watch

import (
	"errors"
	"io/fs"
	"os"

	"github.com/fsnotify/fsnotify"
)

// Exact says that Drain returns every change made before it was called. On this system events
// may arrive late, so their absence does not prove that nothing changed.
const Exact = false

// Watcher watches folders, each without those inside it.
type Watcher struct {
	notify *fsnotify.Watcher
	// The queue's lock guards folders too.
	queue
	folders map[string]bool
}

// New starts a watcher that calls wake, which must not block, when there are events to drain.
func New(wake func()) (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{notify: notify, queue: queue{wake: wake}, folders: map[string]bool{}}
	go func() {
		for event := range notify.Events {
			info, err := os.Lstat(event.Name)
			w.mu.Lock()
			kind := Written
			if w.folders[event.Name] || err == nil && info.IsDir() {
				kind = Folder
			} else if event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
				kind = Replaced
			}
			urgent := w.add(event.Name, kind)
			if event.Has(fsnotify.Remove | fsnotify.Rename) {
				delete(w.folders, event.Name)
			}
			w.mu.Unlock()
			if urgent {
				wake()
			}
		}
	}()
	go func() {
		for range notify.Errors {
			w.mu.Lock()
			w.pending.Lost = true
			w.mu.Unlock()
			wake()
		}
	}()
	return w, nil
}

// Add watches a folder, and reports whether that is new. One that is gone or
// unreadable is passed over. An error means that changes in it would be missed.
func (w *Watcher) Add(dir string) (added bool, err error) {
	w.mu.Lock()
	known := w.folders[dir]
	w.mu.Unlock()
	if known {
		return false, nil
	}
	if err := w.notify.Add(dir); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.folders[dir] = true
	return true, nil
}

// Keep stops watching every folder but the given ones.
func (w *Watcher) Keep(dirs map[string]bool) {
	for _, dir := range w.notify.WatchList() {
		if !dirs[dir] {
			_ = w.notify.Remove(dir) // fails only if the folder is gone
			w.mu.Lock()
			delete(w.folders, dir)
			w.mu.Unlock()
		}
	}
}

// Drain returns what has happened since it was last called.
func (w *Watcher) Drain() Events {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.take()
}

// Close gives the watches back to the system.
func (w *Watcher) Close() error { return w.notify.Close() }
