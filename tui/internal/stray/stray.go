// Package stray distinguishes keys that are meant as commands from text that is typed into the wrong pane.
//
// One letter could be either, so the guard looks at the keys around it. A key that
// changes something is delayed until a pause, and is dropped if more of a word comes
// first. Keys that only move, toggle or open something act at once. Toggling and
// opening are undone if the key turns out to have begun a word.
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

// steps reports whether the key moves up or down a row. No word starts
// with those keys followed by one that changes something.
func (k Key) steps() bool {
	return slices.Contains([]keymap.Action{keymap.ListDown, keymap.ListUp, keymap.DiffDown, keymap.DiffUp}, k.Action)
}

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
	// Wait says to delay the key until Deadline, behind any other delayed keys.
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
	// run holds the keys since the last pause. The last few of them are delayed, and waiting says how many.
	run     []Key
	waiting int
	// undos reverses what the keys of the run have done, in case they turn out to be a word.
	undos  []func()
	typing bool
	// inViewerField is set if the last command opened the viewer's search or a comment. AfterLine is set
	// if the run follows the Enter that ended such text with no pause, since that may have been the first
	// line of stray text.
	inViewerField, afterLine bool
	prompt                   *promptInput
}

// Deadline returns when the delayed keys count as commands, unless another key comes first.
func (g *Guard) Deadline() time.Time { return g.last.Add(g.pace.pause()) }

// Reset forgets the current run. Call it after acting on the delayed keys.
func (g *Guard) Reset() {
	g.run = nil
	g.waiting = 0
	g.undos = nil
	g.afterLine = false
}

// Judge says what to do with the next key. If Deadline has passed by the
// key's time, first act on the delayed keys and call Reset.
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

// endWait returns Release or Abandon if k settles what the delayed keys were. Otherwise it returns Pass.
func (g *Guard) endWait(k Key) Verdict {
	switch {
	case g.waiting == 0:
		return Pass
	case k.Text == "" && k.Action == "", k.Typed && k.Text != "":
		return Abandon // for example Ctrl+S from a user who believes that the editor has the focus
	case k.Text == "":
		return Release
	}
	// A sequence such as Space, j, Space is not text. Release it early, so that working down a list is not delayed.
	_, letterWaits := g.waitingLetter()
	if !letterWaits && g.run[len(g.run)-1].steps() && (k.steps() || k.Text == " ") {
		return Release
	}
	return Pass
}

// waitingLetter returns the last delayed letter whose action does more than move.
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
	if k.Action == "" || g.afterLine && k.is(keymap.Changes) && !slices.ContainsFunc(g.run, Key.steps) {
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
	case !previous.letter() || previous.Action.Scope() == keymap.List || previous.steps():
		return false
	case previous.is(keymap.Moves):
		return k.letter() && !k.is(keymap.Moves)
	case previous.is(keymap.Opens) && k.Action == keymap.PickerConfirm:
		return false
	}
	return !k.letter() || !k.is(keymap.Moves)
}

// command handles a key that looks like a command so far.
func (g *Guard) command(k Key) Verdict {
	// A move after a toggle is delayed, because undoing the toggle after the move would toggle the wrong item.
	afterToggle := len(g.run) > 0 && g.run[len(g.run)-1].is(keymap.Toggles)
	g.run = append(g.run, k)
	g.inViewerField = slices.Contains([]keymap.Action{keymap.DiffSearch, keymap.CommentLines, keymap.CommentFile}, k.Action)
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

// typed handles a key in a pane that takes text. The key passes, unless it confirms
// a prompt that may have been opened by the first letter of a word.
func (g *Guard) typed(k Key, gap time.Duration) Verdict {
	g.Reset()
	// If the focus moves in the middle of a word, the rest of that word is stray.
	g.typing = k.Text != "" && k.Text != "\n"
	g.afterLine = g.inViewerField && k.Text == "\n" && gap >= minHumanGap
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
