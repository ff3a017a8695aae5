// Package stray tells keys that are meant as commands from text that is typed
// into the wrong pane.
//
// A letter does not show which it is, but the keys around it do. So a key that
// changes something waits for a pause, and is dropped if more of a word comes
// first. Keys that only move, toggle or open act at once, and the last two
// kinds are taken back if they turn out to have begun a word.
package stray

import (
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"kazma/tui/keymap"
)

// Key is a key press, and what it means where the focus is.
type Key struct {
	At time.Time
	// Text is what it would type in the editor, with "\n", "\t" and "\b" for
	// Enter, Tab and Backspace. It is "" for any other key, a click or a paste.
	Text string
	// Typed is set where the pane takes text.
	Typed bool
	// Action is "" for a key that means nothing in the pane. Each answer to a question counts as keymap.PickerConfirm.
	Action keymap.Action
	// Undo reverses a key that toggles or opens.
	Undo func()
}

func (k Key) is(effect keymap.Effect) bool { return k.Action != "" && k.Action.Effect() == effect }

// steps reports whether the key moves by a row. No word begins with those keys and goes on with one that acts.
func (k Key) steps() bool { return k.Action == keymap.ListDown || k.Action == keymap.ListUp }

func (k Key) letter() bool {
	r, _ := utf8.DecodeRuneInString(k.Text)
	return unicode.IsLetter(r)
}

// Verdict says what to do with a key.
type Verdict int

// The verdicts.
const (
	// Pass says to act on the key now.
	Pass Verdict = iota
	// Wait says to keep the key, behind any others that wait, until Due.
	Wait
	// Drop says that the key, and those that wait, are stray typing.
	Drop
	// Release says to act on the keys that wait, and then to ask about this one again.
	Release
	// Abandon says to drop the keys that wait, and then to ask about this one again.
	Abandon
	// Repeat says that this Enter may have ended a stray line, and must be pressed again.
	Repeat
)

// Guard follows the keys of one keyboard. The zero value is ready for use.
type Guard struct {
	pace pace
	last time.Time
	// run holds the keys since the last pause, of which the final ones may wait.
	run     []Key
	waiting int
	// undos reverses what the run has done, should it be a word.
	undos  []func()
	typing bool
	prompt *promptInput
}

// Deadline returns when the keys that wait count as meant, unless another comes first.
func (g *Guard) Deadline() time.Time { return g.last.Add(g.pace.pause()) }

// Reset says that the keys that waited have been acted on.
func (g *Guard) Reset() {
	g.run = nil
	g.waiting = 0
	g.undos = nil
}

// Judge takes the next key. Keys that were due by its time must have been settled.
func (g *Guard) Judge(k Key) Verdict {
	if verdict := g.endWait(k); verdict != Pass {
		g.Reset()
		return verdict
	}
	gap := k.At.Sub(g.last)
	g.last = k.At
	if k.Text == "" || gap >= g.pace.idleTime() {
		g.typing = false
	}
	if g.typing && k.Text != "\n" {
		g.pace.add(gap)
	}
	if k.Text == "" || gap >= g.pace.pause() {
		g.Reset()
	}
	if k.Typed {
		return g.typed(k, gap)
	}
	g.prompt = nil
	switch {
	case k.Text == "":
		return Pass
	case g.typing || g.readsAsText(k):
		for _, undo := range slices.Backward(g.undos) {
			undo()
		}
		g.Reset()
		g.typing = true
		return Drop
	}
	return g.command(k)
}

// endWait decides the keys that wait, if k shows what they were. Otherwise it returns Pass.
func (g *Guard) endWait(k Key) Verdict {
	switch {
	case g.waiting == 0:
		return Pass
	case k.Text == "" && k.Action == "", k.Typed && k.Text != "":
		return Abandon // as by Ctrl+S from someone who thinks that they are in the editor
	case k.Text == "":
		return Release
	}
	// Space, j, Space is no text, and whoever works down a list should not wait for the end of it.
	_, letterWaits := g.waitingLetter()
	if !letterWaits && g.run[len(g.run)-1].steps() && (k.steps() || k.Text == " ") {
		return Release
	}
	return Pass
}

// waitingLetter returns the last letter that waits to do more than move.
func (g *Guard) waitingLetter() (Key, bool) {
	for _, k := range slices.Backward(g.run[len(g.run)-g.waiting:]) {
		if k.letter() && !k.is(keymap.Moves) {
			return k, true
		}
	}
	return Key{}, false
}

// readsAsText reports whether k makes the run read as text.
func (g *Guard) readsAsText(k Key) bool {
	if k.Action == "" {
		return true
	}
	if len(g.run) == 0 {
		return false
	}
	previous := g.run[len(g.run)-1]
	if previous.Text == k.Text && previous.Action == k.Action {
		return false
	}
	if first, waits := g.waitingLetter(); waits {
		return !first.Action.OftenPrecedes(k.Action)
	}
	switch {
	case !previous.letter() || previous.Action.Scope() == keymap.List:
		return false
	case previous.is(keymap.Moves):
		return k.letter() && !k.is(keymap.Moves)
	case previous.is(keymap.Opens) && k.Action == keymap.PickerConfirm:
		return false
	}
	return !k.letter() || !k.is(keymap.Moves)
}

// command takes a key that reads as a command so far.
func (g *Guard) command(k Key) Verdict {
	// After a move, a toggle would be taken back in the wrong place.
	afterToggle := len(g.run) > 0 && g.run[len(g.run)-1].is(keymap.Toggles)
	g.run = append(g.run, k)
	if g.waiting > 0 || k.is(keymap.Changes) || afterToggle && k.is(keymap.Moves) && k.letter() && !k.steps() {
		g.waiting++
		return Wait
	}
	switch {
	case k.is(keymap.Opens):
		g.prompt = &promptInput{}
		g.undos = append(g.undos, k.Undo)
	case k.is(keymap.Toggles):
		g.undos = append(g.undos, k.Undo)
	case afterToggle:
		g.undos = nil
	}
	return Pass
}

// typed takes a key for a pane that takes text. It is always passed on, unless
// it confirms a prompt that a word's first letter may have opened.
func (g *Guard) typed(k Key, gap time.Duration) Verdict {
	g.Reset()
	// If the focus moves in the middle of a word, the rest of that word is stray.
	g.typing = k.Text != "" && k.Text != "\n"
	if g.prompt == nil {
		return Pass
	}
	verdict := g.prompt.judge(k, gap, g.pace.pause())
	if verdict == Wait {
		g.run = []Key{k}
		g.waiting = 1
	}
	if g.prompt.done {
		g.prompt = nil
	}
	return verdict
}
