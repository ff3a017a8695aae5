package display

import (
	"bytes"
	"io"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// File is a terminal's file, such as os.Stdout.
type File interface {
	io.ReadWriteCloser
	Fd() uintptr
}

// terminal draws frames. It is also Bubble Tea's output, so that it knows when the alternate
// screen is entered and left, and so that the writes of the two never interleave.
type terminal struct {
	File

	mu sync.Mutex
	// onAltScreen is false at the start, at the end, and while another program has the terminal.
	onAltScreen  bool
	synchronized bool

	// content and cursor are what the screen is to show.
	content string
	cursor  *tea.Cursor

	grid        *grid
	cursorShown bool
	out         []byte
}

func newTerminal(file File, environ []string) *terminal {
	return &terminal{File: file, grid: newGrid(environ)}
}

// Write passes on Bubble Tea's output. If that enters the alternate screen, the frame is drawn there.
func (t *terminal) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n, err := t.File.Write(data)
	entered := bytes.LastIndex(data, []byte(ansi.SetModeAltScreenSaveCursor))
	left := bytes.LastIndex(data, []byte(ansi.ResetModeAltScreenSaveCursor))
	switch {
	case left > entered:
		t.onAltScreen = false
	case entered > left:
		t.onAltScreen = true
		t.cursorShown = false // Bubble Tea hides it there
		t.grid.invalidate()
		t.draw()
	}
	return n, err
}

// show draws a frame, and reports whether anything had to be written. A nil cursor is hidden.
func (t *terminal) show(content string, cursor *tea.Cursor) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.content = content
	t.cursor = cursor
	return t.draw()
}

// resize takes effect with the next frame.
func (t *terminal) resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.grid.resize(width, height)
}

func (t *terminal) setProfile(profile colorprofile.Profile) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.grid.setProfile(profile)
}

// synchronize has the terminal show each later frame at once.
func (t *terminal) synchronize() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.synchronized = true
}

// measureGraphemes has both the terminal and the grid measure whole grapheme
// clusters. Bubble Tea turns that mode off when it leaves the screen, and on when it returns.
func (t *terminal) measureGraphemes() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.grid.setMethod(ansi.GraphemeWidth)
	_, _ = t.File.Write([]byte(ansi.SetModeUnicodeCore)) // as in draw
}

func (t *terminal) draw() bool {
	if !t.onAltScreen {
		return false
	}
	update := t.grid.update(t.content, t.cursor)
	showCursor := t.cursor != nil
	if len(update) == 0 && showCursor == t.cursorShown {
		return false
	}
	out := t.out[:0]
	if t.synchronized {
		out = append(out, ansi.SetModeSynchronizedOutput...)
	}
	// Without synchronized output, the cursor would be seen moving across the screen.
	if t.cursorShown && (!showCursor || !t.synchronized) {
		out = append(out, ansi.HideCursor...)
		t.cursorShown = false
	}
	out = append(out, update...)
	if showCursor && !t.cursorShown {
		out = append(out, ansi.ShowCursor...)
		t.cursorShown = true
	}
	if t.synchronized {
		out = append(out, ansi.ResetModeSynchronizedOutput...)
	}
	_, _ = t.File.Write(out) // if the terminal is gone, Bubble Tea reports that
	t.out = out
	return true
}
