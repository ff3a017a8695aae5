package pane

import (
	"kazma/gitread"
	"kazma/tui/theme"
)

// GitLetter is the letter for the staged or the unstaged change of a file, or 0 if it has none.
func GitLetter(e gitread.Entry, staged bool) byte {
	switch {
	case staged:
		return e.Staged
	case e.Conflicted:
		return 'U'
	case e.Untracked:
		return '?'
	}
	return e.Unstaged
}

// GitMark styles such a letter.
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
