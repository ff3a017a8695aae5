package patch

import (
	"bytes"
	"sync"
	"unicode"
)

// matchLines returns, for each line of a, the index of that line in b, or -1 if b does not have it.
func matchLines(a, b []byte) []int {
	matches := make([]int, CountLines(a))
	c := compareTexts(a, b)
	i, j := 0, 0
	for _, e := range c.edits {
		for ; i < e.a0+c.skipped; i, j = i+1, j+1 {
			matches[i] = j
		}
		for ; i < e.a1+c.skipped; i++ {
			matches[i] = -1
		}
		j = e.b1 + c.skipped
	}
	for ; i < len(matches); i, j = i+1, j+1 {
		matches[i] = j
	}
	return matches
}

// CountLines counts the lines of a decoded text, a last one with no ending included.
func CountLines(text []byte) int {
	if unterminated(text) {
		return countLF(text) + 1
	}
	return countLF(text)
}

// Fate says what became of some lines in a later version of their file.
type Fate int

// The values of Fate.
const (
	// Kept lines are all there, though they may have moved or been indented differently.
	Kept Fate = iota
	// Changed lines are there in part.
	Changed
	// Gone lines have been removed or rewritten.
	Gone
)

// LineMap finds the lines of one version of a file in another. It ignores line endings and the encoding.
type LineMap struct {
	before, after lines
	matches       []int
	// added holds the lines of after that match no line of before, by their text without the space around it.
	added func() map[string][]int
}

// NewLineMap compares two versions of a file.
func NewLineMap(before, after []byte) *LineMap {
	plain := func(raw []byte) []byte {
		text, _ := decodeUnchecked(raw)
		return terminated(convert(text, lf), lf)
	}
	m := &LineMap{before: splitLines(plain(before)), after: splitLines(plain(after))}
	m.matches = matchLines(m.before.text, m.after.text)
	m.added = sync.OnceValue(m.indexAdded)
	return m
}

func (m *LineMap) indexAdded() map[string][]int {
	matched := make([]bool, m.after.len())
	for _, j := range m.matches {
		if j >= 0 {
			matched[j] = true
		}
	}
	added := map[string][]int{}
	for j := range matched {
		if !matched[j] {
			text := string(bytes.TrimSpace(m.after.at(j)))
			added[text] = append(added[text], j)
		}
	}
	return added
}

// Follow returns where the lines first to last, counted from 1, are in the later version. For lines
// that are gone it returns the line that is nearest to where they were, or 0 if no line is left.
func (m *LineMap) Follow(first, last int) (newFirst, newLast int, fate Fate) {
	from := first - 1
	var kept []int
	hasWords, keptWords := false, false
	for i := from; i < last; i++ {
		words := hasWord(m.before.at(i))
		hasWords = hasWords || words
		if m.matches[i] >= 0 {
			kept = append(kept, i)
			keptWords = keptWords || words
		}
	}
	if len(kept) == last-from && m.matches[last-1]-m.matches[from] == last-first {
		return m.matches[from] + 1, m.matches[last-1] + 1, Kept
	}
	if at, found := m.findMoved(from, last); found {
		return at + 1, at + last - from, Kept
	}
	// A blank line or a bracket that is still there does not mean that the code around it is.
	if len(kept) == 0 || hasWords && !keptWords {
		line := min(m.nearest(from)+1, m.after.len())
		return line, line, Gone
	}
	top, bottom := kept[0], kept[len(kept)-1]
	floor, _ := m.gap(from)
	_, ceiling := m.gap(last - 1)
	return max(floor, m.matches[top]-(top-from)) + 1, min(ceiling, m.matches[bottom]+last-bottom), Changed
}

func hasWord(line []byte) bool {
	return bytes.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// gap returns the range of lines of after that lie between the kept lines around line i of before.
func (m *LineMap) gap(i int) (from, to int) {
	to = m.after.len()
	for above := i - 1; above >= 0; above-- {
		if m.matches[above] >= 0 {
			from = m.matches[above] + 1
			break
		}
	}
	for below := i + 1; below < len(m.matches); below++ {
		if m.matches[below] >= 0 {
			to = m.matches[below]
			break
		}
	}
	return from, to
}

// nearest returns the line of after that has taken the place of line i of before.
func (m *LineMap) nearest(i int) int {
	start := i
	for start > 0 && m.matches[start-1] < 0 {
		start--
	}
	from, to := m.gap(i)
	return max(from, min(from+i-start, to-1))
}

// findMoved looks for the one other place in after that holds the lines from to to of before.
func (m *LineMap) findMoved(from, to int) (at int, found bool) {
	lost := from
	for lost < to && (m.matches[lost] >= 0 || !hasWord(m.before.at(lost))) {
		lost++
	}
	if lost == to {
		return 0, false
	}
	for _, j := range m.added()[string(bytes.TrimSpace(m.before.at(lost)))] {
		start := j - (lost - from)
		if !m.holdsAt(start, from, to) {
			continue
		}
		if found {
			return 0, false
		}
		at, found = start, true
	}
	return at, found
}

func (m *LineMap) holdsAt(start, from, to int) bool {
	if start < 0 || start+to-from > m.after.len() {
		return false
	}
	for i := from; i < to; i++ {
		if !bytes.Equal(bytes.TrimSpace(m.before.at(i)), bytes.TrimSpace(m.after.at(start+i-from))) {
			return false
		}
	}
	return true
}
