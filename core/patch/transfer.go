package patch

import (
	"bytes"
	"cmp"
	"slices"
)

// Part is some changed lines of the difference between two versions of a file. It holds their numbers,
// counted from 1: Removed in the first version, and Added in the second.
type Part struct {
	Removed, Added map[int]bool
}

// Reverse returns the same lines as a part of the opposite difference.
func (p Part) Reverse() Part { return Part{Removed: p.Added, Added: p.Removed} }

// Transfer makes a part of the change from before to after in current, which may hold other parts of that
// change already. Merge reports a conflict there if the two parts are adjacent.
//
// Current may have lines of its own beside the part, which are in neither version. With overwrite,
// the added lines take their place. Without it, they are a *ConflictError.
func Transfer(before, after, current []byte, part Part, overwrite bool) ([]byte, error) {
	was, _ := decodeUnchecked(before)
	goal, goalEncoding := decodeUnchecked(after)
	now, encoding := decodeUnchecked(current)
	if binaryText(now) || binaryText(goal) || encoding != goalEncoding && len(after) > 0 {
		return nil, &ConflictError{}
	}
	// A last line with no ending must still match itself where other lines follow it.
	eol := cmp.Or(endingAt(now, len(now)), endingAt(goal, len(goal)), lf)
	out, err := transferLines(terminated(was, eol), terminated(goal, eol), terminated(now, eol), part, overwrite)
	if err != nil {
		return nil, err
	}
	// The result ends as the text does from which its last line comes.
	sources := [][]byte{now, goal, was}
	if part.Added[CountLines(goal)] {
		sources = [][]byte{goal, now, was}
	}
	at := slices.IndexFunc(sources, func(text []byte) bool { return bytes.Equal(lastLine(text), lastLine(out)) })
	if at >= 0 && unterminated(sources[at]) {
		out = chomp(out)
	}
	return encoding.Encode(out), nil
}

// lastLine returns the last line of a text, without its ending.
func lastLine(text []byte) []byte {
	text = chomp(text)
	return text[lineStart(text, len(text)):]
}

// transferLines is Transfer for decoded texts whose every line has an ending.
func transferLines(before, after, current []byte, part Part, overwrite bool) ([]byte, error) {
	c := compareTexts(current, after)
	lineInBefore := matchLines(current, before)
	out := slices.Clone(c.head)
	next := 0
	for _, e := range c.edits {
		out = append(out, c.a.span(next, e.a0)...)
		next = e.a1
		origins := lineInBefore[c.skipped+e.a0 : c.skipped+e.a1]
		added := make([]bool, e.b1-e.b0)
		for n := range added {
			added[n] = part.Added[c.skipped+e.b0+n+1]
		}
		touched := slices.Contains(added, true) || slices.ContainsFunc(origins, func(i int) bool { return part.Removed[i+1] })
		if touched && !overwrite && slices.Contains(origins, -1) {
			return nil, &ConflictError{Lines: [][2]int{{c.skipped + e.a0 + 1, c.skipped + e.a1}}}
		}
		whole := touched && !slices.Contains(added, false)
		decide := func(pair Pair) (stays, adds bool) {
			adds = pair.Added >= 0 && added[pair.Added]
			if pair.Removed < 0 {
				return false, adds
			}
			origin := origins[pair.Removed]
			replaced := origin < 0 && (adds || whole)
			return !replaced && !part.Removed[origin+1], adds
		}
		for _, o := range arrange(c.a.run(e.a0, e.a1), c.b.run(e.b0, e.b1), decide) {
			if o.stays {
				out = append(out, c.a.at(e.a0+o.Removed)...)
			}
			if o.adds {
				out = append(out, c.b.at(e.b0+o.Added)...)
			}
		}
	}
	return slices.Concat(out, c.a.span(next, c.a.len()), c.tail), nil
}
