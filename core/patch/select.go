package patch

import "cmp"

// Select returns before with only some changed lines of Diff(before, after) applied.
// Keep is given the index of a hunk and an index into its Lines. A change that
// cannot be divided, such as a binary one, is asked for as line -1 of hunk 0.
func Select(before, after []byte, keep func(hunk, line int) bool) []byte {
	c := compare(before, after)
	if c.indivisible {
		if keep(0, -1) {
			return after
		}
		return before
	}
	out := append(make([]byte, 0, max(len(before), len(after))), c.head...)
	// A last line that has no ending needs one if another line now follows it.
	add := func(text []byte) {
		if len(text) > 0 && unterminated(out) {
			out = append(out, c.ending()...)
		}
		out = append(out, text...)
	}
	next := 0 // the first line of c.a that has not been dealt with
	for hunk, group := range c.groups() {
		line := min(contextLines, group[0].a0)
		for i, e := range group {
			if i > 0 {
				line += e.a0 - next
			}
			add(c.a.span(next, e.a0))
			// Old and new lines alternate, so that a chosen line takes the place of the one that it replaces.
			removed := e.a1 - e.a0
			added := e.b1 - e.b0
			for n := range max(removed, added) {
				if n < removed && !keep(hunk, line+n) {
					add(c.a.at(e.a0 + n))
				}
				if n < added && keep(hunk, line+removed+n) {
					add(c.b.at(e.b0 + n))
				}
			}
			line += removed + added
			next = e.a1
		}
	}
	add(c.a.span(next, c.a.len()))
	add(c.tail)
	return c.enc.Encode(out)
}

// ending returns the line ending that the texts use near their ends.
func (c comparison) ending() string {
	return cmp.Or(endingAt(c.b.text, len(c.b.text)), endingAt(c.a.text, len(c.a.text)), lf)
}
