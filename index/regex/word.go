package regex

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordClass is the inside of a class for \w, as Unicode Technical Standard #18
// defines it: letters, marks, digits, connectors such as _, and the two joiners.
// The ranges are the circled and squared letters.
const wordClass = `\p{L}\p{M}\p{Nd}\p{Nl}\x{200C}\x{200D}\x{24B6}-\x{24E9}\x{1F130}-\x{1F149}\x{1F150}-\x{1F169}\x{1F170}-\x{1F189}\p{Pc}`

func isWordChar(r rune) bool {
	if r < utf8.RuneSelf {
		return syntax.IsWordChar(r)
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// IsWhole reports whether line[start:end] has no word character just before or after it.
func IsWhole(line []byte, start, end int) bool {
	before, _ := utf8.DecodeLastRune(line[:start])
	after, _ := utf8.DecodeRune(line[end:])
	return !isWordChar(before) && !isWordChar(after)
}

// expandWordClasses rewrites the \w and \W of a valid pattern as Unicode classes, and
// reports whether it has a \b or \B.
func expandWordClasses(pattern string) (wide string, hasBoundary bool) {
	var out strings.Builder
	inClass := false
	for pattern != "" {
		token := nextToken(pattern, inClass)
		pattern = pattern[len(token):]
		switch {
		case token == `\w` && inClass:
			token = wordClass
		case token == `\W` && inClass:
			token = nonWordRanges()
		case token == `\w`:
			token = `(?-i:[` + wordClass + `])`
		case token == `\W`:
			token = `(?-i:[^` + wordClass + `])`
		case token == `\b` || token == `\B`:
			hasBoundary = true
		case token == "]":
			inClass = false
		case token[0] == '[':
			inClass = true
		}
		out.WriteString(token)
	}
	return out.String(), hasBoundary
}

// nextToken returns the start of a pattern that must be read as one piece.
func nextToken(pattern string, inClass bool) string {
	upTo := func(end string) string {
		if i := strings.Index(pattern[2:], end); i >= 0 {
			return pattern[:2+i+len(end)]
		}
		return ""
	}
	switch {
	case strings.HasPrefix(pattern, `\Q`):
		if quoted := upTo(`\E`); quoted != "" {
			return quoted
		}
		return pattern
	case pattern[0] == '\\':
		return pattern[:2]
	case inClass && strings.HasPrefix(pattern, "[:") && upTo(":]") != "":
		return upTo(":]")
	case !inClass && strings.HasPrefix(pattern, "[^]"): // a bracket that comes first is a member
		return "[^]"
	case !inClass && strings.HasPrefix(pattern, "[]"):
		return "[]"
	}
	return pattern[:1]
}

// nonWordRanges spells out \W, since a class cannot hold a negated one.
func nonWordRanges() string {
	class, _ := syntax.Parse(`[^`+wordClass+`]`, syntax.Perl) // the text is constant
	var out strings.Builder
	for i := 0; i < len(class.Rune); i += 2 {
		fmt.Fprintf(&out, `\x{%X}-\x{%X}`, class.Rune[i], class.Rune[i+1])
	}
	return out.String()
}
