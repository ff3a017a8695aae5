// Package regex matches RE2 expressions within a line. It defines \w, \b and whole words as
// ripgrep does: a word is made of the letters, marks and digits of any script. Go's regexp
// knows only ASCII words, so it is used only for lines on which both definitions agree.
package regex

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// Options says how to read a pattern.
type Options struct {
	// Literal takes the pattern as plain text.
	Literal    bool
	IgnoreCase bool
	// Word keeps only matches with no word character just before or after them.
	Word bool
}

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	ascii   *regexp.Regexp // the pattern as written
	unicode *regexp.Regexp // with \w widened; the same as ascii if it has none
	// program is set if the pattern looks at the edges of words.
	program *syntax.Prog
	word    bool
}

// Compile prepares a pattern. Its error says what to do about a bad one, and wraps a [*syntax.Error].
func Compile(pattern string, options Options) (*Regexp, error) {
	if options.Literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	re, err := compile(pattern, options)
	if bad := new(syntax.Error); errors.As(err, &bad) {
		return nil, &Error{bad}
	}
	return re, err
}

// Error is a pattern that is no regular expression.
type Error struct{ Cause *syntax.Error }

func (e *Error) Error() string {
	return fmt.Sprintf("bad regex: %s in `%s`; escape it with \\ or search for literal text (the syntax is RE2: no look-around or back-references)", e.Cause.Code, e.Cause.Expr)
}

func (e *Error) Unwrap() error { return e.Cause }

func compile(pattern string, options Options) (*Regexp, error) {
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return nil, err // before the flag is added, which the user did not type
	}
	if options.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	ascii, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	re := &Regexp{ascii: ascii, unicode: ascii, word: options.Word}
	wide, hasBoundary := expandWordClasses(pattern)
	if wide != pattern {
		re.unicode, err = regexp.Compile(wide)
	}
	if err == nil && (hasBoundary || options.Word) {
		re.program, err = syntax.Compile(re.Syntax().Simplify())
	}
	return re, err
}

// Syntax returns the pattern's tree. It leaves out [Options.Word].
func (re *Regexp) Syntax() *syntax.Regexp {
	tree, _ := syntax.Parse(re.unicode.String(), syntax.Perl) // it has compiled
	return tree
}

// engine returns the standard engine that gives the right matches in a line, or nil if none does.
func (re *Regexp) engine(line []byte) *regexp.Regexp {
	switch {
	case re.word:
		return nil
	case re.program == nil && re.ascii == re.unicode, !hasNonASCIIWordChar(line):
		return re.ascii
	case re.program == nil:
		return re.unicode
	}
	return nil
}

// FindAll returns the start and end of the first n matches in a line, or of all if n is negative.
func (re *Regexp) FindAll(line []byte, n int) [][]int {
	if engine := re.engine(line); engine != nil {
		return engine.FindAllIndex(line, n)
	}
	return re.run(line, n, 0)
}

// FindAllGroups returns every match in a line, each as the offsets of itself and its groups.
func (re *Regexp) FindAllGroups(line []byte) [][]int {
	if engine := re.engine(line); engine != nil {
		return engine.FindAllSubmatchIndex(line, -1)
	}
	return re.run(line, -1, re.ascii.NumSubexp())
}

// Expand appends template to dst, with $1 and ${name} filled in from a match of FindAllGroups.
func (re *Regexp) Expand(dst, template, line []byte, match []int) []byte {
	return re.ascii.Expand(dst, template, line, match)
}

// AppendReplaced appends line to out, with each match replaced by the template
// as Expand reads it. It stops early once out is longer than most bytes.
func (re *Regexp) AppendReplaced(out, line, template []byte, most int64) []byte {
	done := 0
	for _, match := range re.FindAllGroups(line) {
		if int64(len(out)) > most {
			return out
		}
		out = append(out, line[done:match[0]]...)
		out = re.Expand(out, template, line, match)
		done = match[1]
	}
	return append(out, line[done:]...)
}

// run finds matches with this package's own engine, one after another as the standard one does.
func (re *Regexp) run(line []byte, n, groups int) (matches [][]int) {
	if re.word && !hasNonASCIIWordChar(line) && !re.ascii.Match(line) {
		return nil
	}
	m := newMachine(re.program, line, groups, re.word)
	previousEnd := -1
	for from := 0; from <= len(line) && len(matches) != n; {
		match := m.find(from)
		if match == nil {
			break
		}
		if match[1] != previousEnd { // an empty match does not count right after another match
			matches = append(matches, slices.Clone(match))
		}
		from, previousEnd = match[1], match[1]
		if match[0] == match[1] {
			_, size := utf8.DecodeRune(line[from:])
			from += max(size, 1)
		}
	}
	return matches
}

// hasNonASCIIWordChar reports whether a line has a word character that is not ASCII.
func hasNonASCIIWordChar(line []byte) bool {
	for len(line) > 0 {
		if len(line) >= 8 && binary.LittleEndian.Uint64(line)&0x8080808080808080 == 0 {
			line = line[8:]
			continue
		}
		r, size := utf8.DecodeRune(line)
		if size > 1 && isWordChar(r) {
			return true
		}
		line = line[size:]
	}
	return false
}
