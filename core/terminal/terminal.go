// Package terminal turns what a program writes to a terminal into lines of styled text, and keys
// into what the program reads. No escape sequence gets through it, and its memory is bounded.
package terminal

import (
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	// maxPending is how much output may wait for the emulator before Write blocks.
	maxPending = 512 << 10
	// gatherTime is the pause after each batch of output, in which the next batch gathers.
	gatherTime = 10 * time.Millisecond
	// After a batch of floodBytes the pause is longer, since nobody reads output that fast.
	floodBytes      = 32 << 10
	floodGatherTime = 40 * time.Millisecond
)

// Key is a key press.
type Key = uv.Key

// Terminal is an emulated terminal. A program's side of it is a Connection.
//
// It is safe for concurrent use. One goroutine runs the emulator, and the methods of the user's
// side only leave requests for it, so they return at once however much the program prints.
type Terminal struct {
	snapshot atomic.Pointer[Snapshot]
	wake     chan struct{}
	ended    chan struct{}
	input    chan []byte

	mu            sync.Mutex
	hasRoom       sync.Cond
	pending       []byte
	requests      []func(*screen)
	width, height int
	resized       func(width, height int)
	subscribers   []chan struct{}
	closed        bool
}

// New returns an empty terminal. The caller must close it.
func New(width, height int) *Terminal {
	t := &Terminal{
		wake: make(chan struct{}, 1), ended: make(chan struct{}), input: make(chan []byte, 1024),
	}
	t.width, t.height = usableSize(width, height)
	t.hasRoom.L = &t.mu
	t.snapshot.Store(&Snapshot{})
	s := newScreen(t.width, t.height)
	go t.queueInput(s)
	go t.run(s)
	return t
}

func usableSize(width, height int) (int, int) { return max(width, 10), max(height, 2) }

// Snapshot returns the terminal's latest content.
func (t *Terminal) Snapshot() *Snapshot { return t.snapshot.Load() }

// Subscribe returns a channel that signals at once, and after the content has changed.
func (t *Terminal) Subscribe() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	changed := make(chan struct{}, 1)
	signal(changed)
	t.subscribers = append(t.subscribers, changed)
	return changed
}

// Press sends a key to the program.
func (t *Terminal) Press(key Key) {
	key.Mod &^= uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock
	key.IsRepeat = false
	t.request(func(s *screen) { s.SendKey(uv.KeyPressEvent(key)) })
}

// Paste sends text to the program, marked as a paste if the program has asked for that.
func (t *Terminal) Paste(text string) {
	text = strings.NewReplacer("\x1b", "", "\n", "\r").Replace(text)
	t.request(func(s *screen) { s.Paste(text) })
}

// TypeLine sends a line of text to the program, and then Enter.
func (t *Terminal) TypeLine(line string) {
	t.Paste(line)
	t.Press(Key{Code: uv.KeyEnter})
}

func (t *Terminal) request(do func(*screen)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.requests = append(t.requests, do)
		signal(t.wake)
	}
}

// Resize changes the terminal's size.
func (t *Terminal) Resize(width, height int) {
	width, height = usableSize(width, height)
	t.mu.Lock()
	defer t.mu.Unlock()
	if width != t.width || height != t.height {
		t.width = width
		t.height = height
		signal(t.wake)
	}
}

// OnResize calls resized with the size now, and again whenever that changes. It replaces the
// earlier function, which is not called afterwards.
func (t *Terminal) OnResize(resized func(width, height int)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resized = resized
	resized(t.width, t.height)
}

// Write takes the program's output. It blocks while the emulator is far behind.
func (t *Terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.pending) >= maxPending && !t.closed {
		t.hasRoom.Wait()
	}
	if t.closed {
		return 0, io.ErrClosedPipe
	}
	t.pending = append(t.pending, output...)
	signal(t.wake)
	return len(output), nil
}

// Close waits until all output is in the snapshot, which then has no cursor and no blank lines at its end.
func (t *Terminal) Close() {
	t.mu.Lock()
	t.closed = true
	t.hasRoom.Broadcast()
	t.mu.Unlock()
	signal(t.wake)
	<-t.ended
}

// queueInput keeps the emulator from blocking on a program that does not read. Input is dropped once the queue is full.
func (t *Terminal) queueInput(s *screen) {
	defer close(t.input)
	buffer := make([]byte, 32<<10)
	for {
		n, err := s.Read(buffer)
		if err != nil {
			return
		}
		if n > 0 && len(t.input) < cap(t.input) {
			t.input <- append([]byte(nil), buffer[:n]...)
		}
	}
}

func (t *Terminal) run(s *screen) {
	defer close(t.ended)
	defer s.InputPipe().(io.Closer).Close()
	var output []byte
	for range t.wake {
		t.mu.Lock()
		output, t.pending = t.pending, output[:0]
		requests, closed := t.requests, t.closed
		t.requests = nil
		width, height := t.width, t.height
		resized := width != s.Width() || height != s.Height()
		if resized && t.resized != nil {
			t.resized(width, height)
		}
		if closed {
			t.pending = nil
		}
		t.hasRoom.Broadcast()
		t.mu.Unlock()

		for _, do := range requests {
			do(s)
		}
		survive(s, func() { s.write(output) })
		if resized {
			survive(s, func() { s.resize(width, height) })
		}
		t.publish(s, closed)
		if closed {
			return
		}
		switch {
		case len(output) == 0 || len(output) >= maxPending:
		case len(output) >= floodBytes:
			time.Sleep(floodGatherTime)
		default:
			time.Sleep(gatherTime)
		}
	}
}

// survive resets the emulator if work panics. Some sequences, such as margins beyond the screen,
// make it index out of range, and a program's output must not end Kazma.
func survive(s *screen, work func()) {
	defer func() {
		if recover() != nil {
			s.Resize(s.Width(), s.Height()) // this resets the margins
		}
	}()
	work()
}

func (t *Terminal) publish(s *screen, final bool) {
	rows := s.Height()
	if final {
		rows = s.usedRows()
	}
	shot := s.snapshot(rows)
	shot.CursorShown = shot.CursorShown && !final
	t.snapshot.Store(shot)
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, changed := range t.subscribers {
		signal(changed)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
