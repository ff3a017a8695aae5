package difflayout

import (
	"encoding/hex"
	"strings"

	"kazma/core/patch"
)

// equalButForWhitespace returns the removed and added lines, in order, that differ only in whitespace.
func equalButForWhitespace(removed, added []patch.Line) (pairs []patch.Pair) {
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}
	var next patch.Pair
	keep := func() {
		pairs = append(pairs, next)
		next.Removed++
		next.Added++
	}
	for _, hunk := range patch.Diff(withoutWhitespace(removed), withoutWhitespace(added)) {
		for next.Removed < hunk.OldStart-1 {
			keep()
		}
		for _, line := range hunk.Lines {
			switch line.Kind {
			case patch.Removed:
				next.Removed++
			case patch.Added:
				next.Added++
			default:
				keep()
			}
		}
	}
	for next.Removed < len(removed) && next.Added < len(added) {
		keep()
	}
	return pairs
}

// withoutWhitespace returns one line for each of the lines, which is equal for lines that differ only in
// whitespace. It is written in hexadecimal, so that patch.Diff takes no text for binary or for another encoding.
func withoutWhitespace(lines []patch.Line) (text []byte) {
	for _, line := range lines {
		for word := range strings.FieldsSeq(line.Text) {
			text = hex.AppendEncode(text, []byte(word))
		}
		text = append(text, '\n')
	}
	return text
}
