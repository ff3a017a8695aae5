package queue

import (
	"slices"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/keymap"
)

// sandboxOf returns the sandbox whose change a card holds, and reports whether there is one.
func (m *Model) sandboxOf(card ide.ID) (ide.SandboxInfo, bool) {
	at := slices.IndexFunc(m.sandboxes, func(box ide.SandboxInfo) bool { return box.Card == card })
	if at < 0 {
		return ide.SandboxInfo{}, false
	}
	return m.sandboxes[at], true
}

// showsSandbox reports whether the selected card waits, and holds a sandbox's change.
func (m *Model) showsSandbox() bool {
	return m.detail != nil && m.detail.Sandbox != nil && m.detail.Status == ide.CardPending
}

// sandboxStateChanged reports whether work in the selected card's sandbox has begun or ended since the card was read.
func (m *Model) sandboxStateChanged() bool {
	box, found := m.sandboxOf(m.selected)
	return found && m.showsSandbox() && m.detail.Sandbox.Working != (box.State == ide.SandboxWorking)
}

// describeSandboxes returns a line for each sandbox in which something works. They are shown while there is no card.
func (m *Model) describeSandboxes() (lines []string) {
	for _, box := range m.sandboxes {
		if box.State == ide.SandboxWorking {
			lines = append(lines, "Sandbox "+visible.Line(box.Name)+": no change yet")
		}
	}
	if len(lines) > 2 {
		lines = []string{"No change yet in the sandboxes"}
	}
	if len(lines) > 0 {
		lines = append(lines, m.Keys.Key(keymap.ListSandboxes)+" lists sandboxes")
	}
	return lines
}
