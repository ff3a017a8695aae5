package index

import (
	"path/filepath"
	"slices"
	"sync"
)

const maxChangePaths = 4096

// Change says what changed on disk.
type Change struct {
	// Paths are files and folders, sorted. Ignored files are among them, but not what is inside an ignored folder.
	Paths []string
	// Ignored are files that git ignores, and of which only the content changed, as with a log. They are sorted, and
	// are reported up to a second late.
	Ignored []string
	// All says that Paths may be incomplete, so the subscriber should reload everything.
	All bool
	// Git says that HEAD, the index or a ref moved.
	Git bool
	// Progress says that [Index.Progress] has a new value.
	Progress bool
}

// Merge adds a later change.
func (c *Change) Merge(later Change) {
	c.Paths = union(c.Paths, later.Paths)
	c.Ignored = union(c.Ignored, later.Ignored)
	c.All = c.All || later.All
	c.Git = c.Git || later.Git
	c.Progress = c.Progress || later.Progress
	if len(c.Paths)+len(c.Ignored) > maxChangePaths {
		c.Paths, c.Ignored, c.All = nil, nil, true
	}
}

// Written returns every path that changed, ignored or not.
func (c Change) Written() []string { return union(c.Paths, c.Ignored) }

func union(a, b []string) []string {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// Subscribe follows a started Live index. Changes that a subscriber has not
// taken yet are merged into one. Cancelling, or closing the index, closes the channel.
func (x *Index) Subscribe() (changes <-chan Change, cancel func()) {
	f := &x.feed
	ch := make(chan Change, 1)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		close(ch)
	} else {
		f.subscribers = append(f.subscribers, ch)
	}
	return ch, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if i := slices.Index(f.subscribers, ch); i >= 0 {
			f.subscribers = slices.Delete(f.subscribers, i, i+1)
			close(ch)
		}
	}
}

// Changed reports files that this process wrote, as absolute or root-relative paths.
// Subscribers are then notified even if the files are not watched.
func (x *Index) Changed(paths ...string) {
	x.feed.mu.Lock()
	for _, name := range paths {
		if rel, ok := relative(x.options.Root, x.absolute(name)); ok {
			x.feed.written = append(x.feed.written, rel)
		}
	}
	x.feed.mu.Unlock()
	x.wakeUp()
}

func (x *Index) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(x.options.Root, filepath.FromSlash(name))
}

// feed holds the writes that were reported to the index, and the subscribers to its changes.
type feed struct {
	mu          sync.Mutex
	written     []string
	subscribers []chan Change
	closed      bool
}

func (f *feed) takeWritten() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	written := f.written
	f.written = nil
	return written
}

func (f *feed) publish(c Change) {
	if len(c.Paths)+len(c.Ignored) == 0 && !c.All && !c.Git && !c.Progress {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, ch := range f.subscribers {
		var waiting Change
		select {
		case waiting = <-ch:
		default:
		}
		waiting.Merge(c)
		ch <- waiting // cannot block: it is empty, and only this sends
	}
}

func (f *feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, ch := range f.subscribers {
		close(ch)
	}
	f.subscribers, f.closed = nil, true
}
