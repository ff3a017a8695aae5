package pane

import (
	"fmt"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/theme"
)

// Plural returns "1 card" or "2 cards".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Age says in a few cells how long ago something was.
func Age(now, then time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	case age < 365*day:
		return fmt.Sprintf("%dd", age/day)
	default:
		return fmt.Sprintf("%dy", age/(365*day))
	}
}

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

// Intent styles what the agent said as it proposed a card, in one line. It is empty if the agent said nothing.
func Intent(t *theme.Theme, card ide.Card) string {
	return theme.Style{Attr: theme.Italic}.Render(t.Shorten(visible.Line(strings.Join(strings.Fields(card.Intent), " ")), 200))
}
