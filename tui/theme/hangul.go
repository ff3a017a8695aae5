package theme

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

var hangulRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Hangul}+`) })

// ComposeHangul joins the separate letters of each Korean syllable, as macOS stores them in file names,
// into one character. Terminals disagree on how wide the letters are, but not on the syllable.
func ComposeHangul(s string) string {
	const firstByte = 0xe1 // of every such letter, in UTF-8
	if strings.IndexByte(s, firstByte) < 0 {
		return s
	}
	return hangulRun().ReplaceAllStringFunc(s, norm.NFC.String)
}
