package tui

import (
	"cmp"
	"regexp"
	"strconv"

	tea "charm.land/bubbletea/v2"
)

// controlKey matches Ctrl with a letter, as xterm's modifyOtherKeys and as CSI u spell it.
var controlKey = regexp.MustCompile(`\x1b\[(?:27;5;(\d+)~|(\d+);5u)`)

// repairPaste restores the control characters in a paste. With extended keys on, tmux 3.5
// sends them as the keys that would type them, such as Ctrl+J for a line feed.
func repairPaste(paste tea.PasteMsg) tea.PasteMsg {
	paste.Content = controlKey.ReplaceAllStringFunc(paste.Content, func(sequence string) string {
		groups := controlKey.FindStringSubmatch(sequence)
		code, _ := strconv.Atoi(cmp.Or(groups[1], groups[2]))
		if code < '@' || code > 'z' {
			return sequence
		}
		return string(rune(code & 0x1f))
	})
	return paste
}
