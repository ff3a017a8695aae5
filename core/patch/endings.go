package patch

import "bytes"

// Resaved detects a patch that an editor or PowerShell saved with CRLF endings, and returns it
// with LF endings. For any other patch it returns nil. A patch that merely changes CRLF files
// is not affected, since its header lines end in LF. Wide is true if the patch was saved as
// UTF-16, which git cannot read.
func Resaved(patch []byte) (clean []byte, wide bool) {
	if text, enc := decodeUnchecked(patch); soleEnding(text) == crlf {
		return convert(text, lf), enc.isUTF16()
	}
	return nil, false
}

// MatchEndings returns saved with current's line endings, if those were
// converted wholesale and something else changed too. Reviewing and restoring
// from the result shows the real changes, not one hunk of every line.
func MatchEndings(saved, current []byte) []byte {
	was, enc := decodeUnchecked(saved)
	now, _ := decodeUnchecked(current)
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
