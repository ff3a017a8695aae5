package patch

import "bytes"

// Restore takes back the chosen hunks of Diff(saved, current). If the file's
// line endings were converted since, what comes back takes the new ones, unless
// the conversion is all there is to take back.
func Restore(current, saved []byte, keep func(hunk int) bool) []byte {
	return MatchEndings(Select(saved, current, func(hunk int) bool { return !keep(hunk) }), current)
}

// MatchEndings returns saved with current's line endings, if those were
// converted wholesale and something else changed too. Reviewing and restoring
// from the result shows the real changes, not one hunk of every line.
func MatchEndings(saved, current []byte) []byte {
	was, enc := unwrap(saved)
	now, _ := unwrap(current)
	if binaryText(was) || binaryText(now) {
		return saved
	}
	if eol := convertedTo(was, now); eol != "" {
		if matched := enc.Encode(convert(was, eol)); !bytes.Equal(matched, current) {
			return matched
		}
	}
	return saved
}
