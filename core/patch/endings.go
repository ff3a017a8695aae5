package patch

import "bytes"

// Resaved returns a patch as it was before an editor or PowerShell saved it
// with CRLF endings, or nil if it was not. A patch that is merely about CRLF
// files has LF on its header lines. Wide says UTF-16, which git does not read.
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
