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
			removed := e.a1 - e.a0
			added := e.b1 - e.b0
			decide := func(pair Pair) (stays, adds bool) {
				return pair.Removed >= 0 && !keep(hunk, line+pair.Removed), pair.Added >= 0 && keep(hunk, line+removed+pair.Added)
			}
			for _, o := range arrange(c.a.run(e.a0, e.a1), c.b.run(e.b0, e.b1), decide) {
				if o.stays {
					add(c.a.at(e.a0 + o.Removed))
				}
				if o.adds {
					add(c.b.at(e.b0 + o.Added))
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

// Divisible reports whether Select can take single lines of the change between two files.
func Divisible(before, after []byte) bool {
	a, encA := decodeUnchecked(before)
	b, encB := decodeUnchecked(after)
	return !binaryText(a) && !binaryText(b) && (encA == encB || !encA.isUTF16() && !encB.isUTF16())
}

// Select returns the hunk with only some of its changed lines, in the order in which Select writes them.
// Keep is given an index into Lines. A line that is not removed becomes context.
func (h Hunk) Select(keep func(line int) bool) Hunk {
	chosen := h
	chosen.Lines = nil
	var added []Line // they follow the removed lines that they replace
	addContext := func(text string) {
		chosen.Lines = append(append(chosen.Lines, added...), Line{Context, text})
		added = nil
	}
	run := func(from int, kind Kind) (length int) {
		for from+length < len(h.Lines) && h.Lines[from+length].Kind == kind {
			length++
		}
		return length
	}
	for i := 0; i < len(h.Lines); {
		if h.Lines[i].Kind == Context {
			addContext(h.Lines[i].Text)
			i++
			continue
		}
		minus := run(i, Removed)
		plus := run(i+minus, Added)
		decide := func(pair Pair) (stays, adds bool) {
			return pair.Removed >= 0 && !keep(i+pair.Removed), pair.Added >= 0 && keep(i+minus+pair.Added)
		}
		for _, o := range arrange(h.Lines[i:i+minus], h.Lines[i+minus:i+minus+plus], decide) {
			if o.stays {
				addContext(h.Lines[i+o.Removed].Text)
			} else if o.Removed >= 0 {
				chosen.Lines = append(chosen.Lines, h.Lines[i+o.Removed])
			}
			if o.adds {
				added = append(added, h.Lines[i+minus+o.Added])
			}
		}
		i += minus + plus
	}
	chosen.Lines = append(chosen.Lines, added...)
	plus, minus := chosen.Counts()
	chosen.NewLines = h.OldLines + plus - minus
	return chosen
}
