// Package visible makes text safe to show. Whatever could hide text, reorder
// it or steer a terminal is replaced by a mark that a reader can see:
//
//	control characters   ␛ ␍ ␀ ␡
//	invisible characters <U+202E>
//	bytes outside UTF-8  <E9>
//
// Joiners, selectors and tags stay only where they are part of an emoji.
package visible

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Line makes s safe to show on one row. Line feeds and tabs are replaced by marks too.
func Line(s string) string { return replace(s, false) }

// Text returns s with its line feeds and tabs kept.
func Text(s string) string { return replace(s, true) }

func replace(s string, layout bool) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f && (i+1 == len(s) || s[i+1] < utf8.RuneSelf) || layout && (c == '\n' || c == '\t') {
			i++
			continue
		}
		n, mark := Next(s[i:])
		if mark != "" {
			out.WriteString(s[copied:i])
			out.WriteString(mark)
			copied = i + n
		}
		i += n
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// maxCluster bounds the work spent on one character, however many combining
// marks are piled on it.
const maxCluster = 128

// Next measures the first character of s, as a reader counts characters: a
// letter with its accents, or a whole emoji. It returns the length in bytes,
// and the mark to draw in its place, or "" if it is safe as it stands.
func Next(s string) (n int, mark string) {
	if s == "" {
		return 0, ""
	}
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r < ' ':
		return 1, string(0x2400 + r)
	case r == 0x7f:
		return 1, "␡"
	case r == utf8.RuneError && size == 1:
		return 1, fmt.Sprintf("<%02X>", s[0])
	case hidden(r):
		return size, fmt.Sprintf("<U+%04X>", r)
	case size == len(s) || size == 1 && s[1] < utf8.RuneSelf:
		return size, ""
	}
	it := graphemes.FromString(s[:min(len(s), maxCluster)])
	it.Next()
	return safePrefix(it.Value(), r, size), ""
}

// safePrefix returns the length of a cluster up to its first hidden character that is not a
// valid part of an emoji. Base is the cluster's first rune, and at is the offset after it.
func safePrefix(cluster string, base rune, at int) int {
	const joiner, blackFlag = 0x200d, 0x1f3f4
	prev := base
	for at < len(cluster) {
		rest := cluster[at:]
		r, size := utf8.DecodeRuneInString(rest)
		next, _ := utf8.DecodeRuneInString(rest[size:])
		switch {
		case r == utf8.RuneError && size == 1, r < ' ':
			return at
		case !hidden(r):
		case r == joiner && pictograph(base) && pictograph(next):
		case (r == 0xfe0f || r == 0xfe0e) && (pictograph(prev) || next == 0x20e3):
		case prev == blackFlag && regionTags(rest):
			return len(cluster)
		default:
			return at
		}
		prev = r
		at += size
	}
	return at
}

// regionTags reports whether s spells one of the three flags that are written with tag
// characters. Any other run of tag characters could hide text.
func regionTags(s string) bool {
	switch strings.Map(func(r rune) rune { return r - 0xe0000 }, s) {
	case "gbeng\x7f", "gbsct\x7f", "gbwls\x7f":
		return utf8.RuneCountInString(s) == 6
	}
	return false
}

func pictograph(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x203c && r <= 0x3299 && !unicode.IsLetter(r) && !hidden(r) ||
		r == '©' || r == '®' || r == 'ℹ'
}

func hidden(r rune) bool {
	if r < 0x300 {
		return r >= 0x80 && r < 0xa0 || r == 0xad
	}
	return unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
