package stray

import (
	"time"

	"kazma/tui/keymap"
)

// line follows what is typed into a prompt that a plain key has opened. If the
// text follows that key with no pause, it may be a word's other letters:
// "return" in the approvals opens the prompt to reject, and gives it a note.
type line struct {
	// lead is the time from the opening key to the first of the text.
	lead time.Duration
	// keys counts the keys so far, and byHand those that came no faster than a hand can type.
	keys, byHand int
	// refused is set while the last key was an Enter that did not count.
	refused bool
	done    bool
}

func (l *line) judge(k Key, gap, pause time.Duration) Verdict {
	if l.keys == 0 {
		l.lead = gap
		l.done = k.Text == "" || k.Text == "\n" || k.Text == "\b"
	}
	l.keys++
	if gap >= quickestHand {
		l.byHand++
	}
	again := l.refused && gap >= pause
	l.refused = false
	switch {
	case l.done:
	case k.Action == keymap.PickerClose || k.Action.Scope() == keymap.Global:
		l.done = true
	case k.Action != keymap.PickerConfirm:
	case l.lead >= pause, l.byHand*3 <= l.keys: // the second is a program that drives the screen
		l.done = true
	case again:
		return Wait
	default:
		l.refused = true
		return Repeat
	}
	return Pass
}
