// Package fuzzy grades how well a few typed letters match a name or a path.
//
// It grades by kind of match first, because a finder must put every match on
// word starts (LAS for ListenAndServe) ahead of every scattered one, which a
// single additive score cannot promise.
package fuzzy

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Grade is a kind of match. Lower is better.
type Grade uint8

// The grades, all of which ignore case and accents.
const (
	Words     Grade = iota // each run of matched letters starts a word
	Substring              // one run, inside a word
	Scattered              // the letters in order
	None
)

// Letters has a bit for each ASCII letter and digit in s, in the low 36 bits.
// A text can match a query only if it has all of the query's bits.
func Letters(s string) uint64 {
	var set uint64
	for _, r := range s {
		r = fold(r)
		if 'a' <= r && r <= 'z' {
			set |= 1 << (r - 'a')
		} else if '0' <= r && r <= '9' {
			set |= 1 << (r - '0' + 26)
		}
	}
	return set
}

// Matcher matches one query against many texts. It is not safe for concurrent use.
type Matcher struct {
	query  []rune
	ascii  []byte // the query as bytes, or nil if it is not all ASCII
	text   []letter
	chosen []int // an index into text for each letter of the query
	budget int   // how many more placements words may try
}

type letter struct {
	folded    rune
	offset    int32
	wordStart bool
}

// New returns a matcher for query. Any characters of the query that are in ignore are left out.
func New(query, ignore string) *Matcher {
	m := &Matcher{}
	for _, r := range query {
		if !strings.ContainsRune(ignore, r) && !isAccent(r) {
			m.query = append(m.query, fold(r))
		}
	}
	if text := string(m.query); len(text) == len(m.query) {
		m.ascii = []byte(text)
	}
	m.chosen = make([]int, len(m.query))
	return m
}

func fold(r rune) rune {
	if r >= utf8.RuneSelf {
		return foldWide(r)
	}
	if 'A' <= r && r <= 'Z' {
		return r | 0x20
	}
	return r
}

func foldWide(r rune) rune {
	var encoded [utf8.UTFMax]byte
	if parts := norm.NFD.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition(); len(parts) > 1 {
		base, size := utf8.DecodeRune(parts)
		if mark, _ := utf8.DecodeRune(parts[size:]); isAccent(mark) {
			r = base
		}
	}
	return unicode.ToLower(r)
}

// isAccent reports whether r is an accent written as a character of its own.
func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36f }

// Match grades text. Within a grade, a lower cost is a better match.
func (m *Matcher) Match(text string) (grade Grade, cost int) {
	if len(m.query) == 0 {
		return Words, 0
	}
	if !m.inOrder(text) {
		return None, 0
	}
	m.split(text)
	m.budget = 200
	switch {
	case m.run(true), m.words(0, 0):
		grade = Words
	case m.run(false):
		grade = Substring
	default:
		grade = Scattered
		m.scatter()
	}
	if m.chosen[0] > 0 {
		cost = 1
	}
	for i := 1; i < len(m.chosen); i++ {
		if gap := m.chosen[i] - m.chosen[i-1] - 1; gap > 0 {
			cost += 2
			if !m.text[m.chosen[i]].wordStart {
				cost += min(gap, 4)
			}
		}
	}
	return grade, cost
}

// MatchRun is like Match, but accepts the query only as one unbroken run of
// letters. The grade is Words, Substring or None.
func (m *Matcher) MatchRun(text string) Grade {
	if len(m.query) == 0 {
		return Words
	}
	m.split(text)
	switch {
	case m.run(true):
		return Words
	case m.run(false):
		return Substring
	}
	return None
}

// Offsets returns the byte offsets of the letters that the last successful Match or MatchRun chose.
func (m *Matcher) Offsets() []int {
	offsets := make([]int, len(m.chosen))
	for i, at := range m.chosen {
		offsets[i] = int(m.text[at].offset)
	}
	return offsets
}

func (m *Matcher) inOrder(text string) bool {
	if m.ascii != nil {
		q, bits := 0, byte(0)
		for i := 0; i < len(text) && q < len(m.ascii); i++ {
			c := text[i]
			bits |= c
			if c-'A' < 26 {
				c |= 0x20
			}
			if c == m.ascii[q] {
				q++
			}
		}
		if q == len(m.ascii) || bits < utf8.RuneSelf {
			return q == len(m.ascii)
		}
	}
	rest := m.query
	for _, r := range text {
		if fold(r) == rest[0] {
			rest = rest[1:]
			if len(rest) == 0 {
				return true
			}
		}
	}
	return false
}

// split folds text and marks where its words start, in camelCase, snake_case and paths.
func (m *Matcher) split(text string) {
	const other, lower, upper, digit = 0, 1, 2, 3
	m.text = m.text[:0]
	before := other
	for offset, r := range text {
		folded, class := fold(r), other
		switch {
		case isAccent(r):
			continue
		case folded != r && (r < utf8.RuneSelf || unicode.IsUpper(r)):
			class = upper
		case 'a' <= r && r <= 'z', r >= utf8.RuneSelf:
			class = lower
		case '0' <= r && r <= '9':
			class = digit
		}
		if class == lower && before == upper {
			m.text[len(m.text)-1].wordStart = true // the S of HTTPServer
		}
		start := class == other || class != before && (class != lower || before != upper)
		m.text = append(m.text, letter{folded, int32(offset), start})
		before = class
	}
}

// run looks for the query as one unbroken run of letters.
func (m *Matcher) run(atWordStart bool) bool {
	for at := range len(m.text) - len(m.query) + 1 {
		if m.text[at].folded != m.query[0] || atWordStart && !m.text[at].wordStart {
			continue
		}
		if slices.EqualFunc(m.text[at:at+len(m.query)], m.query, func(l letter, r rune) bool { return l.folded == r }) {
			for i := range m.chosen {
				m.chosen[i] = at + i
			}
			return true
		}
	}
	return false
}

// words matches query[q:] in text[from:]. Each letter must either follow the
// previous match directly or start a word.
func (m *Matcher) words(q, from int) bool {
	if q == len(m.query) {
		return true
	}
	for at := from; at < len(m.text) && m.budget > 0; at++ {
		if l := m.text[at]; l.folded == m.query[q] && (l.wordStart || at == from) {
			m.budget-- // repetitive text could otherwise take exponential time
			m.chosen[q] = at
			if m.words(q+1, at+1) {
				return true
			}
		}
	}
	return false
}

// scatter finds where the earliest match ends, then searches backwards from
// there, so that the chosen letters are as close together as possible.
func (m *Matcher) scatter() {
	end := 0
	for q := 0; q < len(m.query); end++ {
		if m.text[end].folded == m.query[q] {
			q++
		}
	}
	for q := len(m.query) - 1; q >= 0; {
		end--
		if m.text[end].folded == m.query[q] {
			m.chosen[q] = end
			q--
		}
	}
}
