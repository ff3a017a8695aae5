package patch

import "bytes"

// slide settles each run of changed lines of s that could equally stand a few
// lines up or down. Runs that can meet are joined. A run then goes opposite a
// change on the other side if it can, or else to where it reads best.
func slide(s, other side, text lines) {
	// opposite[k] says whether the other side has a change after k unchanged lines.
	opposite := make([]bool, 1, len(other.changed)+1)
	for _, changed := range other.changed {
		if changed {
			opposite[len(opposite)-1] = true
		} else {
			opposite = append(opposite, false)
		}
	}
	r := run{side: s}
	for r.to < len(s.ids) {
		if !s.changed[r.to] {
			r.to, r.kept = r.to+1, r.kept+1
			continue
		}
		r.from, r.to = r.to, s.runEnd(r.to)
		room := 0
		for size := 0; size != r.to-r.from; {
			size = r.to - r.from
			for r.up() {
			}
			for room = 0; r.down(); room++ {
			}
		}
		best := 0
		for up := 1; up <= room && !opposite[r.kept-best]; up++ {
			if opposite[r.kept-up] || up <= maxSlide &&
				splitPenalty(text, r.from-up, r.to-up) < splitPenalty(text, r.from-best, r.to-best) {
				best = up
			}
		}
		for range best {
			r.up()
		}
	}
}

// maxSlide is how far a run is moved merely to read better.
const maxSlide = 100

// A run is the changed lines [from,to) of a side, after kept unchanged ones.
type run struct {
	side
	from, to, kept int
}

func (r *run) up() bool {
	if r.from == 0 || r.ids[r.from-1] != r.ids[r.to-1] {
		return false
	}
	r.from = r.from - 1
	r.to = r.to - 1
	r.kept = r.kept - 1
	r.changed[r.from] = true
	r.changed[r.to] = false
	for r.from > 0 && r.changed[r.from-1] {
		r.from--
	}
	return true
}

func (r *run) down() bool {
	if r.to == len(r.ids) || r.ids[r.from] != r.ids[r.to] {
		return false
	}
	r.changed[r.from] = false
	r.changed[r.to] = true
	r.from, r.to, r.kept = r.from+1, r.runEnd(r.to), r.kept+1
	return true
}

// splitPenalty rates cutting text before lines from and to. A block reads best
// when it starts at a shallow line, after a blank one.
func splitPenalty(text lines, from, to int) (score int) {
	isBlank := func(i int) bool { return len(bytes.TrimSpace(text.at(i))) == 0 }
	for _, cut := range [2]int{from, to} {
		switch {
		case cut == 0 || cut == text.len() || isBlank(cut-1):
		case isBlank(cut):
			score++
		default:
			score += 2
		}
		if cut < text.len() {
			line := text.at(cut)
			score += 3 * (len(line) - len(bytes.TrimLeft(line, blanks)))
		}
	}
	return score
}

// preferInPlace turns additions that later removals make up for into changes in
// place, wherever that costs no more. Among repeated lines both readings are
// equally short, but only the second keeps each line where it was.
func preferInPlace(edits []edit, a, b []int32) []edit {
	closer := make([]int, len(edits)) // the next edit that ends at the shift this one starts from
	spent := make([]int, len(edits)+1)
	nextAt := map[int]int{}
	for k := len(edits) - 1; k >= 0; k-- {
		e := edits[k]
		nextAt[e.b1-e.a1] = k
		closer[k] = nextAt[e.b0-e.a0]
		spent[k] = spent[k+1] + cost(e)
	}
	var out []edit
	budget := 8 * len(a)
	for k := 0; k < len(edits); k++ {
		e, last := edits[k], closer[k]
		if last <= k || budget < 0 {
			out = append(out, e)
			continue
		}
		start, allowed := len(out), spent[k]-spent[last+1]
		for i, j := e.a0, e.b0; i < edits[last].a1 && allowed >= 0; i, j = i+1, j+1 {
			budget--
			if a[i] == b[j] {
				continue
			}
			allowed -= 2
			if n := len(out) - 1; n >= start && out[n].a1 == i {
				out[n].a1, out[n].b1 = i+1, j+1
			} else {
				out = append(out, edit{i, i + 1, j, j + 1})
			}
		}
		if allowed >= 0 {
			k = last
		} else {
			out = append(out[:start], e)
		}
	}
	return out
}
