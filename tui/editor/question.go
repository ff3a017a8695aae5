package editor

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kazma/tui/keymap"
)

// question takes a tab's keys until it is answered. Enter selects the
// first choice, so that one must be safe. Escape cancels.
type question struct {
	text    string
	choices []choice
	// unprompted marks a question that may appear while the user is typing. Any input
	// that is not an answer dismisses it, and is then handled as usual.
	unprompted bool
}

type choice struct {
	key   rune
	label string
	do    func()
}

func (q *question) choiceOf(key tea.KeyPressMsg) (choice, bool) {
	for i, c := range q.choices {
		if slices.Contains(keymap.Spellings(key), string(c.key)) || key.Code == tea.KeyEnter && i == 0 {
			return c, true
		}
	}
	return choice{}, false
}

func (m *Model) answer(v *View, key tea.KeyPressMsg) {
	if c, ok := v.question.choiceOf(key); ok {
		v.question = nil
		c.do()
	} else if key.Code == tea.KeyEscape {
		v.question = nil
	}
}

// Asking reports whether the next key goes to a question.
func (m *Model) Asking() bool { return m.view != nil && m.view.question != nil }

// Answer returns the label of the choice that a key would give, if it gives one.
func (m *Model) Answer(key tea.KeyPressMsg) (label string, ok bool) {
	if !m.Asking() {
		return "", false
	}
	c, ok := m.view.question.choiceOf(key)
	return c.label, ok
}

// DismissUnprompted closes a question that no action of the user caused, so that
// keys go to the text again. It reports whether there was one.
func (m *Model) DismissUnprompted() bool {
	if !m.Asking() || !m.view.question.unprompted {
		return false
	}
	m.view.question = nil
	return true
}
