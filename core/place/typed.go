package place

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// typedPosition matches a position at the end of a query, which may be only half typed.
var typedPosition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?::(\d{0,9})(?::(\d{0,9}))?:?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|#L(\d{1,9})(?:-L?\d+)?|::[\w:\[\]-]+)$`)
})

// Typed returns the ways to read what a person typed or pasted to name a file, the likeliest
// first. The last is the whole text as a path. Line is 0 in a reading that has no position.
func Typed(text string) []Place {
	text = strings.TrimSpace(text)
	var readings []Place
	if match := typedPosition().FindStringSubmatch(text); match != nil {
		found := Place{Path: typedPath(strings.TrimSuffix(text, match[0]))}
		found.Line, _ = strconv.Atoi(match[1] + match[3] + match[5])
		found.Column, _ = strconv.Atoi(match[2] + match[4])
		readings = append(readings, found)
	}
	for _, found := range InLine(text) {
		readings = append(readings, Place{Path: typedPath(found.Path), Line: found.Line, Column: found.Column})
	}
	return append(readings, Place{Path: typedPath(text)})
}

// typedPath removes the quotes and escapes that a path gets when it is copied, and separates its parts by slashes.
func typedPath(text string) string {
	text = strings.Trim(text, "\"'`")
	if rest, isURL := strings.CutPrefix(text, "file://"); isURL {
		return pathOfURL(rest)
	}
	return strings.NewReplacer(`\ `, " ", `\`, "/").Replace(text)
}
