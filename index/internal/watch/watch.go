// Package watch reports changes in a set of folders.
//
// A search must see a file that was saved just before it, so it has to know
// that no event is still on its way. On Linux this package reads inotify
// itself, because fsnotify has no way to ask that.
package watch

// maxPending bounds the memory that uncollected events take.
const maxPending = 1 << 16

// Events is what happened since the last call to Drain.
type Events struct {
	// Paths has the absolute path of everything that changed, and whether it is a folder.
	Paths map[string]bool
	// Lost says that there were more changes than could be kept.
	Lost bool
}

// Add records a change.
func (e *Events) Add(path string, folder bool) {
	if len(e.Paths) >= maxPending {
		e.Lost = true
		return
	}
	if e.Paths == nil {
		e.Paths = map[string]bool{}
	}
	e.Paths[path] = e.Paths[path] || folder
}
