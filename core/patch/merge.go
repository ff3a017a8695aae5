package patch

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// ConflictError says where two changes to a file cannot both be kept.
type ConflictError struct {
	// Lines holds the first and last line of each conflict in the current file,
	// from 1. It is empty when the files cannot be merged by lines at all.
	Lines [][2]int
}

func (e *ConflictError) Error() string {
	if len(e.Lines) == 0 {
		return "conflict: both sides changed a file that is binary or differs in encoding"
	}
	return "conflict: both sides changed " + listRanges(e.Lines)
}

// Merge returns current with the change from base to proposed made in it, or a
// *ConflictError. Changes to different lines merge even when adjacent, and one
// made on both sides is made once. Where repeated lines leave it open which of
// them a change belongs to, that is a conflict.
//
// The encoding, the final newline and a wholesale conversion of line endings
// each count as one change of their own.
func Merge(base, current, proposed []byte) ([]byte, error) {
	merged, _, err := merge(base, current, proposed)
	return merged, err
}

// merge is Merge, and also returns the changes that it compared, if it came to that.
func merge(base, current, proposed []byte) ([]byte, *threeWay, error) {
	switch {
	case bytes.Equal(base, current):
		return proposed, nil, nil
	case bytes.Equal(base, proposed), bytes.Equal(current, proposed):
		return current, nil, nil
	}
	in, err := newMergeInput(base, current, proposed)
	if err != nil {
		return nil, nil, err
	}
	compared := in.compare()
	merged, err := compared.result()
	return merged, compared, err
}

// mergeInput is the three texts of a merge, decoded, with the same line endings, and each with a final newline.
type mergeInput struct {
	base, current, proposed []byte
	// encoding is that of the result, and open says that the result has no final newline.
	encoding Encoding
	open     bool
	// eol is the ending that was added to the texts that had no final newline.
	eol string
}

func newMergeInput(base, current, proposed []byte) (mergeInput, error) {
	o, encO := decodeUnchecked(base)
	a, enc := decodeUnchecked(current)
	b, encB := decodeUnchecked(proposed)
	if binaryText(o) || binaryText(a) || binaryText(b) || enc != encO && encB != encO && enc != encB {
		return mergeInput{}, &ConflictError{}
	}
	if enc == encO {
		enc = encB
	}
	if eol := convertedTo(o, a); eol != "" {
		o = convert(o, eol)
		b = convert(b, eol)
	} else if eol := convertedTo(o, b); eol != "" {
		o = convert(o, eol)
		a = convert(a, eol)
	}
	open := unterminated(a)
	if open == unterminated(o) {
		open = unterminated(b)
	}
	eol := cmp.Or(endingAt(a, len(a)), endingAt(b, len(b)), endingAt(o, len(o)), lf)
	return mergeInput{terminated(o, eol), terminated(a, eol), terminated(b, eol), enc, open, eol}, nil
}

// restoreEnd takes the final newline off the end of a result that should have none.
func (in mergeInput) restoreEnd(text []byte) []byte {
	if !in.open {
		return text
	}
	if rest, found := bytes.CutSuffix(text, []byte(in.eol)); found {
		return rest
	}
	return chomp(text)
}

// convertedTo returns the ending that all of text's lines were given since it
// was base, or "" if they were not converted.
func convertedTo(base, text []byte) string {
	was, eol := soleEnding(base), soleEnding(text)
	if eol == "" || eol == was || countLF(base) == 0 {
		return ""
	}
	// Mixed endings also become uniform when the odd lines are merely deleted.
	if was == "" && cost(compareTexts(convert(base, eol), text).edits...) >= cost(compareTexts(base, text).edits...) {
		return ""
	}
	return eol
}

// A change is one side's edit, in the line numbers of the whole base.
type change struct {
	edit
	lo, hi int    // the range of base over which repeated lines make its position ambiguous
	text   []byte // the text that it inserts
}

// threeWay holds the changes of both sides of a merge, and the ranges of the base in which they conflict.
type threeWay struct {
	mergeInput
	original     lines
	ours, theirs []change
	conflicts    [][2]int
}

func (in mergeInput) compare() *threeWay {
	original := splitLines(in.base)
	ours, theirs := changes(original, in.current), changes(original, in.proposed)
	ours, theirs = splitOverlaps(ours, theirs), splitOverlaps(theirs, ours)
	return &threeWay{in, original, ours, theirs, findConflicts(ours, theirs)}
}

// result returns the merged file, or a *ConflictError.
func (m *threeWay) result() ([]byte, error) {
	if len(m.conflicts) > 0 {
		return nil, &ConflictError{linesInCurrent(slices.Clone(m.conflicts), m.ours, countLF(m.current))}
	}
	merged := m.restoreEnd(applyChanges(m.original, 0, m.original.len(), slices.Concat(m.ours, m.theirs)))
	if m.encoding.isUTF16() && !utf8.Valid(merged) {
		return nil, &ConflictError{}
	}
	return m.encoding.Encode(merged), nil
}

// applyChanges returns the lines of base from one index up to another, with changes that lie there made.
// A change that is listed twice is made once. It sorts the list.
func applyChanges(base lines, from, to int, all []change) []byte {
	slices.SortStableFunc(all, func(x, y change) int { return cmp.Or(x.a0-y.a0, x.a1-y.a1) })
	out := make([]byte, 0, len(base.span(from, to)))
	for i, c := range all {
		if i == 0 || !c.same(all[i-1]) {
			out = append(out, base.span(from, c.a0)...)
			out = append(out, c.text...)
			from = c.a1
		}
	}
	return append(out, base.span(from, to)...)
}

// changes lists the edits from base to text. One that alters the number of
// lines is widened over the repeated lines beside it: a diff cannot know which
// of several equal lines went, or where among them the new ones came.
func changes(base lines, text []byte) []change {
	c := compareTexts(base.text, text)
	list := make([]change, len(c.edits))
	for k, e := range c.edits {
		e = edit{e.a0 + c.skipped, e.a1 + c.skipped, e.b0 + c.skipped, e.b1 + c.skipped}
		list[k] = change{e, e.a0, e.a1, c.b.span(e.b0-c.skipped, e.b1-c.skipped)}
	}
	for k := range list {
		ch := &list[k]
		if ch.growth() == 0 {
			continue
		}
		floor, ceiling := 0, base.len()
		if k > 0 {
			floor = list[k-1].a1
		}
		if k+1 < len(list) {
			ceiling = list[k+1].a0
		}
		// line reads the longer of the two texts, counting from the edit's start.
		size := max(ch.a1-ch.a0, ch.b1-ch.b0)
		added := splitLines(ch.text)
		line := func(i int) []byte {
			switch {
			case i < 0 || ch.growth() < 0:
				return base.at(ch.a0 + i)
			case i < size:
				return added.at(i)
			}
			return base.at(ch.a1 + i - size)
		}
		for _, period := range [2]int{size, max(ch.growth(), -ch.growth())} {
			up, down := 0, 0
			for ch.a0-up > floor && bytes.Equal(line(-up-1), line(period-up-1)) {
				up++
			}
			for ch.a1+down < ceiling && bytes.Equal(line(size+down), line(size+down-period)) {
				down++
			}
			ch.lo = min(ch.lo, ch.a0-up)
			ch.hi = max(ch.hi, ch.a1+down)
		}
	}
	return list
}

// splitOverlaps cuts into single lines each line-for-line change that overlaps
// one of the other side, so that the lines both changed alike are seen to agree.
func splitOverlaps(list, other []change) (out []change) {
	for _, c := range list {
		for len(other) > 0 && other[0].a1 <= c.a0 {
			other = other[1:]
		}
		if len(other) == 0 || other[0].a0 >= c.a1 || c.growth() != 0 || other[0].growth() != 0 {
			out = append(out, c)
			continue
		}
		i, j := c.a0, c.b0
		for line := range bytes.Lines(c.text) {
			out = append(out, change{edit{i, i + 1, j, j + 1}, i, i + 1, line})
			i++
			j++
		}
	}
	return out
}

func (c change) same(d change) bool {
	return c.a0 == d.a0 && c.a1 == d.a1 && bytes.Equal(c.text, d.text)
}

func (c change) conflictsWith(d change) bool {
	switch {
	case c.hi < d.lo || d.hi < c.lo || c.same(d):
		return false
	case c.lo < d.hi && d.lo < c.hi:
		return true
	case c.a0 == c.a1 && d.a0 == d.a1:
		return true // two additions at one place have no right order
	}
	// The changes are adjacent. If both add the same line, keeping both would duplicate it.
	if c.growth() <= 0 && d.growth() <= 0 {
		return false
	}
	brought := map[string]bool{}
	for line := range bytes.Lines(c.text) {
		brought[string(line)] = bytes.ContainsFunc(line, unicode.IsLetter) || bytes.ContainsFunc(line, unicode.IsDigit)
	}
	for line := range bytes.Lines(d.text) {
		if brought[string(line)] {
			return true
		}
	}
	return false
}

// findConflicts returns the ranges of base, in order, in which the two sides conflict.
func findConflicts(ours, theirs []change) (conflicts [][2]int) {
	for _, c := range ours {
		for len(theirs) > 0 && theirs[0].hi < c.lo {
			theirs = theirs[1:]
		}
		for i := 0; i < len(theirs) && theirs[i].lo <= c.hi; i++ {
			if d := theirs[i]; c.conflictsWith(d) {
				from, to := min(c.a0, d.a0), max(c.a1, d.a1)
				for n := len(conflicts) - 1; n >= 0 && from <= conflicts[n][1]; n-- {
					from = min(from, conflicts[n][0])
					to = max(to, conflicts[n][1])
					conflicts = conflicts[:n]
				}
				conflicts = append(conflicts, [2]int{from, to})
			}
		}
	}
	return conflicts
}

// linesInCurrent renumbers ranges of base as lines of the current text, which has total lines.
func linesInCurrent(ranges [][2]int, ours []change, total int) [][2]int {
	shift := 0
	for i, r := range ranges {
		for ; len(ours) > 0 && ours[0].a0 < r[0]; ours = ours[1:] {
			shift += ours[0].growth()
		}
		first := max(1, min(r[0]+shift+1, total))
		for ; len(ours) > 0 && ours[0].a1 <= r[1]; ours = ours[1:] {
			shift += ours[0].growth()
		}
		ranges[i] = [2]int{first, max(first, min(r[1]+shift, total))}
	}
	return ranges
}
