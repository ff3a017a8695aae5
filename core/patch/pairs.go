package patch

import (
	"slices"
	"strings"
)

// Pair is a removed line and the added line that replaces it, as indexes into
// their runs. Where a line has no such partner, the other index is -1.
type Pair struct{ Removed, Added int }

// maxPairings limits the search for similar lines, whose cost is the product of the lengths of the two runs.
const maxPairings = 4096

// Pairs lines up a run of removed lines with the run of added lines that replaces
// it. Similar lines are paired first, and the lines between those are paired in order.
func Pairs(removed, added []Line) []Pair {
	pairs := make([]Pair, 0, max(len(removed), len(added)))
	var next Pair
	fillUpTo := func(end Pair) {
		for next != end {
			pair := Pair{-1, -1}
			if next.Removed < end.Removed {
				pair.Removed = next.Removed
				next.Removed++
			}
			if next.Added < end.Added {
				pair.Added = next.Added
				next.Added++
			}
			pairs = append(pairs, pair)
		}
	}
	for _, similar := range anchors(removed, added) {
		fillUpTo(similar)
		fillUpTo(Pair{similar.Removed + 1, similar.Added + 1})
	}
	fillUpTo(Pair{len(removed), len(added)})
	return pairs
}

// anchors returns, in order, the pairs of lines that are versions of each other. Lines that differ only in the
// blanks around them are matched first, so that a block which was indented lines up however long it is.
func anchors(removed, added []Line) (pairs []Pair) {
	if len(removed)*len(added) <= maxPairings {
		return similarPairs(removed, added)
	}
	var next Pair
	addSimilarUpTo := func(end Pair) {
		for _, pair := range similarPairs(removed[next.Removed:end.Removed], added[next.Added:end.Added]) {
			pairs = append(pairs, Pair{next.Removed + pair.Removed, next.Added + pair.Added})
		}
	}
	for i, j := range matchLines(trimLines(removed), trimLines(added)) {
		if j >= 0 {
			addSimilarUpTo(Pair{i, j})
			pairs = append(pairs, Pair{i, j})
			next = Pair{i + 1, j + 1}
		}
	}
	addSimilarUpTo(Pair{len(removed), len(added)})
	return pairs
}

// trimLines returns the text of lines without the blanks around each.
func trimLines(run []Line) (text []byte) {
	for _, line := range run {
		text = append(append(text, strings.TrimSpace(line.Text)...), '\n')
	}
	return text
}

// similarPairs returns the pairs of similar lines, in order, that have the most text in common.
func similarPairs(removed, added []Line) (pairs []Pair) {
	if size := len(removed) * len(added); size <= 1 || size > maxPairings || editedInOrder(removed, added) {
		return nil
	}
	// best[i*w+j] is the most text that removed[i:] and added[j:] can have in common.
	w := len(added) + 1
	best := make([]int, (len(removed)+1)*w)
	for i := len(removed) - 1; i >= 0; i-- {
		for j := len(added) - 1; j >= 0; j-- {
			best[i*w+j] = max(best[(i+1)*w+j], best[i*w+j+1], best[(i+1)*w+j+1]+Similarity(removed[i].Text, added[j].Text))
		}
	}
	for i, j := 0, 0; i < len(removed) && j < len(added); {
		shared := Similarity(removed[i].Text, added[j].Text)
		switch {
		case shared > 0 && best[i*w+j] == best[(i+1)*w+j+1]+shared:
			pairs = append(pairs, Pair{i, j})
			i++
			j++
		case best[i*w+j] == best[(i+1)*w+j]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// editedInOrder reports whether each added line is similar to the removed line at the same place, which is the usual case.
func editedInOrder(removed, added []Line) bool {
	return slices.EqualFunc(removed, added, func(a, b Line) bool { return Similarity(a.Text, b.Text) > 0 })
}

// Similarity returns how many bytes two lines share at their starts and ends, not counting the
// blanks around them. It returns 0 if that is less than half of their average length.
func Similarity(a, b string) int {
	a = strings.TrimSpace(a)
	b = strings.TrimSpace(b)
	limit := min(len(a), len(b))
	head, tail := 0, 0
	for head < limit && a[head] == b[head] {
		head++
	}
	for head+tail < limit && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	if 4*(head+tail) < len(a)+len(b) {
		return 0
	}
	return head + tail
}

// run returns some lines in the form that Pairs takes.
func (l lines) run(from, to int) []Line {
	run := make([]Line, 0, to-from)
	for text := range strings.Lines(string(l.span(from, to))) {
		run = append(run, Line{Text: text})
	}
	return run
}
