// Package typed gives text the form in which a keyboard or a model produces it. Names and files may
// hold no-break spaces and decomposed accents, which look the same and compare as different.
package typed

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// NoBreakSpaces are the spaces that look like an ordinary one.
const NoBreakSpaces = "\u00a0\u2007\u202f"

// Spaces returns text with an ordinary space in place of each no-break one. Bytes that are not UTF-8 stay as they are.
func Spaces(text string) string {
	for _, space := range NoBreakSpaces {
		text = strings.ReplaceAll(text, string(space), " ")
	}
	return text
}

// Form returns text with ordinary spaces and composed accents.
func Form(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return norm.NFC.String(Spaces(text))
}
