//go:build unix

package screentest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// timeout is long enough for a loaded machine. Only a failing test reaches it.
const timeout = time.Minute

// Screen returns the text on the screen now, without styles or trailing blanks.
func (a *App) Screen() (text string) {
	if a.term != nil {
		a.Inspect(func(screen *vt.Emulator) { text = screen.String() })
	}
	return strings.TrimRight(text, " \n")
}

func (a *App) fail(why string) {
	a.t.Helper()
	if a.term != nil && a.term.ended() {
		why += fmt.Sprintf(" (the program has ended: %v)", a.term.cmd.ProcessState)
	}
	a.t.Fatalf("%s\n%s\n%s", why, strings.Repeat("─", a.width), a.Screen())
}

// wait reports whether holds became true before the timeout. Unlike waittest.Poll, it checks again
// as soon as the program writes anything, so a benchmark can time a response with it.
func (a *App) wait(holds func() bool) bool {
	var changed chan struct{}
	if a.term != nil {
		changed = a.term.changed
	}
	for deadline := time.Now().Add(timeout); !holds(); {
		if time.Now().After(deadline) {
			return false
		}
		select {
		case <-changed:
		case <-time.After(20 * time.Millisecond):
		}
	}
	return true
}

// Until waits for a condition, which what names in a failure.
func (a *App) Until(what string, holds func() bool) *App {
	a.t.Helper()
	if !a.wait(holds) {
		a.fail("timed out waiting for " + what)
	}
	return a
}

// Sees waits until all the texts are on the screen at once.
func (a *App) Sees(texts ...string) *App {
	a.t.Helper()
	return a.Until(fmt.Sprintf("%q", texts), func() bool {
		screen := a.Screen()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// NotSees waits until none of the texts is on the screen. To show that
// something never appears, first wait with Sees for what would come after it.
func (a *App) NotSees(texts ...string) *App {
	a.t.Helper()
	return a.Until(fmt.Sprintf("%q to go", texts), func() bool {
		screen := a.Screen()
		return !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(screen, text) })
	})
}

// Find waits for text and returns the column and row where it first starts.
func (a *App) Find(text string) (x, y int) {
	a.t.Helper()
	a.Until(fmt.Sprintf("%q", text), func() bool {
		before, _, found := strings.Cut(a.Screen(), text)
		x = ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:])
		y = strings.Count(before, "\n")
		return found
	})
	return x, y
}

// CursorAt waits until the cursor shows at column x of row y.
func (a *App) CursorAt(x, y int) *App {
	a.t.Helper()
	return a.Until(fmt.Sprintf("the cursor at %d,%d", x, y), func() (there bool) {
		a.Inspect(func(screen *vt.Emulator) {
			at := screen.CursorPosition()
			there = at.X == x && at.Y == y && !screen.CursorHidden()
		})
		return there
	})
}

// FileIs waits until a file of the workspace holds exactly want.
func (a *App) FileIs(name, want string) *App {
	a.t.Helper()
	var got []byte
	var err error
	if !a.wait(func() bool {
		got, err = os.ReadFile(filepath.Join(a.Dir, name))
		return err == nil && string(got) == want
	}) {
		a.fail(fmt.Sprintf("%s holds %q (%v), want %q", name, got, err, want))
	}
	return a
}

// NoFile waits until a path of the workspace does not exist.
func (a *App) NoFile(name string) *App {
	a.t.Helper()
	return a.Until(name+" to go", func() bool {
		_, err := os.Lstat(filepath.Join(a.Dir, name))
		return errors.Is(err, fs.ErrNotExist)
	})
}
