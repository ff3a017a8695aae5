package edit

import (
	"strings"

	"kazma/tui/internal/rope"
)

// MatchingBracket finds the bracket at or just before an offset, and its partner within
// limit bytes. Two brackets pair only if quoted gives the same answer for both, so
// brackets in strings and comments do not pair with those in code.
func MatchingBracket(t *rope.Text, at, limit int, quoted func(offset int) bool) (bracket, partner int, ok bool) {
	const pairs = "()[]{}"
	for _, bracket = range []int{at, at - 1} {
		s := t.Slice(bracket, bracket+1)
		kind := strings.Index(pairs, s)
		if s == "" || kind < 0 {
			continue
		}
		start, i, dir := bracket, 0, 1
		window := t.Slice(start, bracket+limit)
		if kind%2 == 1 {
			start = max(bracket-limit, 0)
			window = t.Slice(start, bracket+1)
			i = bracket - start
			dir = -1
		}
		inQuotes := quoted(bracket)
		for depth := 0; i >= 0 && i < len(window); i += dir {
			c := window[i]
			if c != pairs[kind] && c != pairs[kind^1] || quoted(start+i) != inQuotes {
				continue
			}
			if c == pairs[kind] {
				depth++
			} else {
				depth--
			}
			if depth == 0 {
				return bracket, start + i, true
			}
		}
	}
	return 0, 0, false
}
