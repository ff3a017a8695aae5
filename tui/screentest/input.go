//go:build unix

package screentest

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kazma/tui/internal/stray"
	"kazma/tui/keymap"
)

// Type sends text as keystrokes, with Enter for each line feed.
func (a *App) Type(text string) *App {
	a.t.Helper()
	a.pause()
	if _, err := a.term.pty.WriteString(strings.ReplaceAll(text, "\n", "\r")); err != nil {
		a.fail(fmt.Sprintf("cannot type %q: %v", text, err))
	}
	return a
}

// Press presses keys, spelled as in the config file: "ctrl+s", "f5", "space",
// "a". After a letter it pauses before any more text, so that the screen
// takes the letter as a command and not as stray typing.
func (a *App) Press(keys ...string) *App {
	a.t.Helper()
	for _, name := range keys {
		key, err := keymap.Parse(name)
		a.check(err)
		if key.Text != "" || key.Code == tea.KeyEnter || key.Code == tea.KeyTab {
			a.pause()
		}
		a.letterPressedAt = time.Time{}
		if key.Text != "" && !strings.Contains("jk ", key.Text) {
			a.letterPressedAt = time.Now()
		}
		_, err = a.term.pty.WriteString(encode(key))
		if err != nil {
			a.fail(fmt.Sprintf("cannot press %s: %v", name, err))
		}
	}
	return a
}

// pause waits until a letter that was just pressed counts as a command, with a margin for a loaded machine.
func (a *App) pause() {
	time.Sleep(time.Until(a.letterPressedAt.Add(2*stray.DefaultPause + 200*time.Millisecond)))
	a.letterPressedAt = time.Time{}
}

// encode returns what xterm sends for a key. Keys that xterm cannot tell apart are sent as CSI u. So
// is Escape, because it would otherwise combine with the next key into an Alt chord.
func encode(key tea.KeyPressMsg) string {
	const shift, alt, ctrl = tea.ModShift, tea.ModAlt, tea.ModCtrl
	mods := 1 + int(key.Mod&(shift|alt|ctrl))
	letters := map[rune]byte{
		tea.KeyUp: 'A', tea.KeyDown: 'B', tea.KeyRight: 'C', tea.KeyLeft: 'D', tea.KeyHome: 'H', tea.KeyEnd: 'F',
		tea.KeyF1: 'P', tea.KeyF2: 'Q', tea.KeyF3: 'R', tea.KeyF4: 'S',
	}
	numbers := map[rune]int{
		tea.KeyInsert: 2, tea.KeyDelete: 3, tea.KeyPgUp: 5, tea.KeyPgDown: 6, tea.KeyF5: 15, tea.KeyF6: 17,
		tea.KeyF7: 18, tea.KeyF8: 19, tea.KeyF9: 20, tea.KeyF10: 21, tea.KeyF11: 23, tea.KeyF12: 24,
	}
	letter, number := letters[key.Code], numbers[key.Code]
	switch {
	case key.Text != "":
		return key.Text
	case letter != 0 && key.Mod == 0:
		return fmt.Sprintf("\x1bO%c", letter)
	case letter != 0:
		return fmt.Sprintf("\x1b[1;%d%c", mods, letter)
	case number != 0 && key.Mod == 0:
		return fmt.Sprintf("\x1b[%d~", number)
	case number != 0:
		return fmt.Sprintf("\x1b[%d;%d~", number, mods)
	case key.Code == tea.KeyTab && key.Mod == shift:
		return "\x1b[Z"
	case key.Mod == 0 && key.Code != tea.KeyEscape:
		return string(key.Code)
	case key.Mod == alt:
		return "\x1b" + string(key.Code)
	case key.Mod == ctrl && (key.Code == ' ' || key.Code >= '\\' && key.Code <= 'z'):
		return string(key.Code & 0x1f)
	}
	return fmt.Sprintf("\x1b[%d;%du", key.Code, mods)
}

// Paste pastes text as a terminal does: bracketed, with carriage returns for line feeds.
func (a *App) Paste(text string) *App {
	a.t.Helper()
	return a.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// The buttons as mouse reports number them.
const (
	leftButton = 0
	leftDrag   = 32
	wheelUp    = 64
	wheelDown  = 65
)

// Click clicks the cell at column x of row y, both from 0.
func (a *App) Click(x, y int) *App {
	a.t.Helper()
	return a.Type(ansi.MouseSgr(leftButton, x, y, false) + ansi.MouseSgr(leftButton, x, y, true))
}

// ClickOn waits for text and clicks its first cell.
func (a *App) ClickOn(text string) *App {
	a.t.Helper()
	return a.Click(a.Find(text))
}

// Drag drags with the left button from one cell to another.
func (a *App) Drag(x, y, toX, toY int) *App {
	a.t.Helper()
	return a.Type(ansi.MouseSgr(leftButton, x, y, false) + ansi.MouseSgr(leftDrag, toX, toY, false) + ansi.MouseSgr(leftButton, toX, toY, true))
}

// Wheel turns the wheel over a cell by some notches, downwards if positive.
func (a *App) Wheel(x, y, notches int) *App {
	a.t.Helper()
	if notches < 0 {
		return a.Type(strings.Repeat(ansi.MouseSgr(wheelUp, x, y, false), -notches))
	}
	return a.Type(strings.Repeat(ansi.MouseSgr(wheelDown, x, y, false), notches))
}
