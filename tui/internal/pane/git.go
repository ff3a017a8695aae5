package pane

import (
	"kazma/tui/theme"
)

// GitMark styles one of git's status letters.
func GitMark(t *theme.Theme, letter byte) string {
	style := t.Warning
	switch letter {
	case 'A', '?':
		style = t.Success
	case 'D', 'U':
		style = t.Error
	}
	return style.Render(string(rune(letter)))
}
