package patch

import "slices"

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
	c := compare(current, after)
	was, _ := decodeUnchecked(before)
	now, enc := decodeUnchecked(current)
	if c.indivisible || c.enc != enc {
		return nil, &ConflictError{}
	}
	origins := matchLines(now, was)
	out := slices.Clone(c.head)
	next := 0
	for _, e := range c.edits {
		out = c.appendLines(out, c.a.span(next, e.a0))
		next = e.a1
		origins := origins[c.skipped+e.a0 : c.skipped+e.a1]
		added := make([]bool, e.b1-e.b0)
		for n := range added {
			added[n] = part.Added[c.skipped+e.b0+n+1]
		}
		touched := slices.Contains(added, true) || slices.ContainsFunc(origins, func(i int) bool { return part.Removed[i+1] })
		if touched && !overwrite && slices.Contains(origins, -1) {
			return nil, &ConflictError{Lines: [][2]int{{c.skipped + e.a0 + 1, c.skipped + e.a1}}}
		}
		whole := touched && !slices.Contains(added, false)
		for _, pair := range Pairs(c.a.run(e.a0, e.a1), c.b.run(e.b0, e.b1)) {
			adds := pair.Added >= 0 && added[pair.Added]
			if n := pair.Removed; n >= 0 {
				replaced := origins[n] < 0 && (adds || whole)
				if !replaced && !part.Removed[origins[n]+1] {
					out = c.appendLines(out, c.a.at(e.a0+n))
				}
			}
			if adds {
				out = c.appendLines(out, c.b.at(e.b0+pair.Added))
			}
		}
	}
	out = c.appendLines(out, c.a.span(next, c.a.len()))
	return c.enc.Encode(c.appendLines(out, c.tail)), nil
}
