package difflayout

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"kazma/core/patch"
)

// maxEnclosingDistance is how many bytes above a hunk are searched for the definition that it is in.
const maxEnclosingDistance = 32 << 10

// Enclosing returns the first line of the definition that a hunk's first change is in, judged by indentation,
// or "" if there is none or the hunk itself shows it. Above is the old text before the hunk.
func Enclosing(above []byte, hunk patch.Hunk) string {
	first := slices.IndexFunc(hunk.Lines, func(l patch.Line) bool { return l.Kind != patch.Context && strings.TrimSpace(l.Text) != "" })
	if first < 0 {
		return ""
	}
	depth := len(indentation(hunk.Lines[first].Text))
	encloses := func(line string) bool {
		indent := len(indentation(line))
		if indent >= depth || !startsWithLetter(strings.TrimSpace(line)) {
			return false
		}
		depth = indent
		return !isControlFlow(line)
	}
	for _, line := range slices.Backward(hunk.Lines[:first]) {
		if encloses(line.Text) {
			return ""
		}
	}
	for stop := max(len(above)-maxEnclosingDistance, 0); len(above) > stop && depth > 0; {
		start := bytes.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := string(above[start:min(len(above), start+200)])
		if encloses(line) {
			return strings.TrimSpace(line)
		}
		above = above[:start]
	}
	return ""
}

func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(r)
}

func isControlFlow(line string) bool {
	line = strings.TrimSpace(line)
	switch strings.TrimSuffix(line, strings.TrimLeftFunc(line, func(r rune) bool { return r == '_' || unicode.IsLetter(r) })) {
	case "if", "else", "elif", "for", "while", "do", "loop", "switch", "select", "match", "case", "default",
		"try", "catch", "except", "finally", "with", "return":
		return true
	}
	return false
}
