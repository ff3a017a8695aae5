package stray

import (
	"time"

	"kazma/tui/keymap"
)

// promptInput tracks what is typed into a prompt that a plain key has opened. If text follows
// that key with no pause, it may be the rest of a word. For example, typing "return" in the
// approvals opens the prompt to reject a card, and fills in "eturn" as the note.
type promptInput struct {
	// firstGap is the time from the opening key to the first of the text.
	firstGap time.Duration
	// keys counts the keys so far, and humanKeys those that came slowly enough to be typed by a person.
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
	case l.firstGap >= pause, l.humanKeys*3 <= l.keys: // keys that come too fast for a person are from a program, and are trusted
		l.done = true
	case again:
		return Wait
	default:
		l.refused = true
		return Repeat
	}
	return Pass
}
