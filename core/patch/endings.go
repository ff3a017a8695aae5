package patch

import "bytes"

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
