//go:build amd64 || arm64

package writelog

import (
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Recorder writes the log of one step of a command.
type Recorder struct {
	mu      sync.Mutex
	journal *journal
	// listener is the descriptor on which the kernel reports calls, or -1.
	listener int
}

// Available reports whether this system can tell which files a command wrote.
// It cannot if the kernel is too old, or if Kazma itself runs under such a recorder.
func Available() bool {
	result := make(chan bool)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with its filter
		listener, err := installFilter()
		if err == nil {
			_ = unix.Close(listener) // nothing was written to it
		}
		result <- err == nil
	}()
	return <-result
}

// Start begins a step's records in a log file that is open for appending.
func Start(file *os.File, scope Scope) *Recorder {
	r := &Recorder{journal: newJournal(file, scope), listener: -1}
	r.journal.add(record{Op: opBegin})
	r.journal.flush()
	return r
}

// Follow records what the calling thread, and all that it starts, writes from
// now on. The thread must be locked and stay so. Its programs can no longer gain
// privileges, as sudo does. If the system refuses, the log is left incomplete.
func (r *Recorder) Follow() {
	listener, err := installFilter()
	if err != nil {
		return
	}
	r.listener = listener
	// A signal interrupts a call until it has been received, so receiving never waits for the work on an earlier one.
	calls := make(chan notification, 1024)
	go receive(listener, calls)
	go r.handleCalls(calls)
	go r.settleRegularly()
}

func (r *Recorder) handleCalls(calls <-chan notification) {
	for call := range calls {
		r.mu.Lock()
		r.journal.recordCall(call)
		r.mu.Unlock()
		resume(r.listener, call)
	}
}

func (r *Recorder) settleRegularly() {
	for range time.Tick(settleDelay) {
		r.mu.Lock()
		r.journal.settleSome()
		r.mu.Unlock()
	}
}

// Finish ends the step's records, once all of its processes have ended. With
// keep, it stores the content of the files written last, for a reader who may come much later.
func (r *Recorder) Finish(keep bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listener < 0 {
		return
	}
	r.journal.settleAll(keep)
	r.journal.add(record{Op: opEnd})
	r.journal.flush()
}
