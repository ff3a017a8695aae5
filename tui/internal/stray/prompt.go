package stray

import (
	"time"

	"kazma/tui/keymap"
)

// promptInput follows what is typed into a prompt that a plain key has opened. If the
// text follows that key with no pause, it may be a word's other letters:
// "return" in the approvals opens the prompt to reject, and gives it a note.
type promptInput struct {
	// firstGap is the time from the opening key to the first of the text.
	firstGap time.Duration
	// keys counts the keys so far, and humanKeys those that came no faster than a hand can type.
	keys, humanKeys int
	// refused is set while the last key was an Enter that did not count.
	refused bool
	done    bool
}

func (l *promptInput) judge(k Key, gap, pause time.Duration) Verdict {
	if l.keys == 0 {
		l.firstGap = gap
		l.done = k.Text == "" || k.Text == "\n" || k.Text == "\b"
	}
	l.keys++
	if gap >= minHumanGap {
		l.humanKeys++
	}
	again := l.refused && gap >= pause
	l.refused = false
	switch {
	case l.done:
	case k.Action == keymap.PickerClose || k.Action.Scope() == keymap.Global:
		l.done = true
	case k.Action != keymap.PickerConfirm:
	case l.firstGap >= pause, l.humanKeys*3 <= l.keys: // the second is a program that drives the screen
		l.done = true
	case again:
		return Wait
	default:
		l.refused = true
		return Repeat
	}
	return Pass
}
