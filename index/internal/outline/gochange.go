package outline

import (
	"bytes"
	"hash/maphash"
)

// AddsNoErrors reports whether a quick check proves that an edit brings no syntax error into a file.
// For Go it parses only the top-level declarations that differ. False proves nothing.
func AddsNoErrors(name string, before, after []byte) bool {
	if languageOf(name) != golang {
		return false
	}
	old, edited := splitGoFile(before), splitGoFile(after)
	if old == nil || edited == nil {
		return false
	}
	if !bytes.Equal(edited[0], old[0]) && len(goErrors(edited[0])) > 0 {
		return false
	}
	seed := maphash.MakeSeed()
	kept := make(map[uint64][]byte, len(old))
	for _, piece := range old[1:] {
		kept[maphash.Bytes(seed, piece)] = piece
	}
	for _, piece := range edited[1:] {
		hash := maphash.Bytes(seed, piece)
		if !bytes.Equal(piece, kept[hash]) && len(goErrors(append([]byte(goClause), piece...))) > 0 {
			return false
		}
		delete(kept, hash) // a second copy would repeat its errors
	}
	return true
}

// splitGoFile cuts Go source into pieces that can be parsed apart. The first has the package clause. Each
// other one begins a line with a top-level declaration, and follows a closing bracket, which always ends
// the declaration before it. It returns nil if a bracket, string or comment is left open.
func splitGoFile(text []byte) (pieces [][]byte) {
	var start, depth int
	var afterBracket bool
	nests := [256]bool{'(': true, ')': true, '[': true, ']': true, '{': true, '}': true, '/': true, '"': true, '\'': true, '`': true}
	for i := 0; i < len(text); i++ {
		if depth > 0 && !nests[text[i]] {
			continue
		}
		switch text[i] {
		case ' ', '\t', '\r':
		case '\n':
			if afterBracket && startsGoDeclaration(text[i+1:lineEnd(text, i+1)]) {
				pieces = append(pieces, text[start:i+1])
				start = i + 1
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
			afterBracket = true
			if depth < 0 {
				return nil
			}
		case '/', '"', '\'', '`':
			length, comment := measureGoToken(text[i:])
			if length == 0 {
				return nil
			}
			i += length - 1
			afterBracket = afterBracket && comment
		default:
			afterBracket = false
		}
	}
	if depth > 0 {
		return nil
	}
	return append(pieces, text[start:])
}

// measureGoToken returns the length of the comment, literal or slash with which text begins, or 0 if it has no end.
func measureGoToken(text []byte) (length int, comment bool) {
	through := func(opening int, closing string) int {
		at := bytes.Index(text[opening:], []byte(closing))
		if at < 0 {
			return 0
		}
		return opening + at + len(closing)
	}
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		return lineEnd(text, 0), true
	case bytes.HasPrefix(text, []byte("/*")):
		return through(len("/*"), "*/"), true
	case text[0] == '/':
		return 1, false
	case text[0] == '`':
		return through(1, "`"), false
	}
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case text[0]:
			return i + 1, false
		case '\\':
			i++
		}
	}
	return 0, false
}
