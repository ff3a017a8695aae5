package index

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"kazma/index/internal/watch"
)

const (
	// settleTime lets a burst of writes, such as an atomic save, arrive as one.
	settleTime   = 10 * time.Millisecond
	pollInterval = time.Second
	reportEvery  = 100 * time.Millisecond
)

// Progress counts the files of a build.
type Progress struct{ Done, Total int }

// Progress is that of the background work. Done equals Total when there is none.
func (x *Index) Progress() Progress { return *x.progress.Load() }

// Start has a Live index watch the workspace and read it in the background, on
// all processors but one. Until then, and when not Live, each query looks at the disk afresh.
func (x *Index) Start() {
	x.startWith(func() (watcher, error) { return watch.New(x.wakeUp) })
}

func (x *Index) startWith(newWatcher func() (watcher, error)) {
	if !x.options.Live {
		return
	}
	x.start.Do(func() {
		x.firstBuild.Store(true)
		x.progress.Store(&Progress{Total: 1})
		x.background.Go(func() {
			if x.tree.lock(x.lifetime) != nil {
				return
			}
			if w, err := newWatcher(); err == nil { // Without a watcher, the index polls.
				x.tree.watcher = w
				x.tree.upToDate = false
			}
			x.tree.unlock()
			if x.keepsSnapshot() {
				x.background.Go(x.shareList)
			}
			x.watchLoop()
		})
	})
}

func (x *Index) wakeUp() {
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

// watchLoop keeps the list of files up to date and notifies the subscribers. Another goroutine
// reads the files, so that a long build does not delay notifications.
func (x *Index) watchLoop() {
	unread := make(chan struct{}, 1)
	x.background.Go(func() { x.readInBackground(unread) })
	for first := true; ; first = false {
		began := time.Now()
		_, err := x.refresh(x.lifetime)
		took := time.Since(began)
		if first { // a subscriber may have looked at the disk before the watches were set
			x.feed.publish(Change{All: true, Git: true})
		}
		select {
		case unread <- struct{}{}:
		default:
		}
		// The pause grows with the time that the refresh took, so that constant changes cannot
		// keep a processor busy.
		rest := settleTime + min(took, time.Second)
		if err != nil {
			rest = pollInterval
		}
		if !x.awaitChange(took) || !sleep(x.lifetime, max(settleTime, rest-time.Since(began)+took)) {
			return
		}
	}
}

// awaitChange waits for an event, or where there is no watcher, until it is time to look again.
func (x *Index) awaitChange(scanTime time.Duration) bool {
	if x.tree.lock(x.lifetime) != nil {
		return false
	}
	var poll <-chan time.Time
	if x.tree.watcher == nil {
		poll = time.After(max(pollInterval, 30*scanTime))
	}
	x.tree.unlock()
	select {
	case <-x.wake:
	case <-poll:
	case <-x.lifetime.Done():
	}
	return x.lifetime.Err() == nil
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// readInBackground computes the filter and symbols of each new version of a file. It ignores
// errors, since the next query gets the same error and reports it.
func (x *Index) readInBackground(unread <-chan struct{}) {
	for {
		select {
		case <-unread:
		case <-x.lifetime.Done():
			return
		}
		if x.tree.lock(x.lifetime) != nil {
			return
		}
		files := x.tree.files
		x.tree.unlock()
		first := x.firstBuild.Load()
		reported, slow := time.Now(), first
		_, _ = x.build(x.lifetime, files, buildOptions{workers: max(1, runtime.GOMAXPROCS(0)-1), progress: func(p Progress) {
			due := time.Since(reported) >= reportEvery
			slow = slow || due
			// The end of a quick build is not announced, so its progress must not show either.
			if slow && p.Done < p.Total {
				x.progress.Store(&p)
			}
			if due {
				reported = time.Now()
				x.feed.publish(Change{Progress: true})
			}
		}})
		x.firstBuild.Store(false)
		if first && len(files) > 1000 {
			debug.FreeOSMemory() // an idle process would hold the syntax trees' pages for minutes
		}
		total := x.Progress().Total
		x.progress.Store(&Progress{total, total})
		x.feed.publish(Change{Progress: slow})
	}
}
