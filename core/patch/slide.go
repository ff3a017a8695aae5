package patch

import "bytes"

// slide chooses the position of each run of changed lines of s that could equally be shown a
// few lines up or down. Runs that can meet are joined. A run is then lined up with a change on
// the other side if possible, and otherwise put where the diff is easiest to read.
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
			r.to++
			r.kept++
			continue
		}
		r.from = r.to
		r.to = s.runEnd(r.to)
		room := 0
		for size := 0; size != r.to-r.from; {
			size = r.to - r.from
			for r.up() {
			}
			room = 0
			for r.down() {
				room++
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

// maxSlide is how many lines a run may be moved only to make the diff easier to read.
const maxSlide = 100

// A run is the changed lines [from,to) of a side, after kept unchanged ones.
type run struct {
	side
	from, to, kept int
}

// up moves the run up by one line if the text allows it, joins it with a run that it meets, and reports whether it moved.
func (r *run) up() bool {
	if r.from == 0 || r.ids[r.from-1] != r.ids[r.to-1] {
		return false
	}
	r.from--
	r.to--
	r.kept--
	r.changed[r.from] = true
	r.changed[r.to] = false
	for r.from > 0 && r.changed[r.from-1] {
		r.from--
	}
	return true
}

// down is like up, in the other direction.
func (r *run) down() bool {
	if r.to == len(r.ids) || r.ids[r.from] != r.ids[r.to] {
		return false
	}
	r.changed[r.from] = false
	r.changed[r.to] = true
	r.from++
	r.to = r.runEnd(r.to)
	r.kept++
	return true
}

// splitPenalty scores a run that starts at line from and ends before line to. Lower is better.
// A diff is easiest to read if each cut follows a blank line and comes before a line with
// little indentation.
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

// preferInPlace rewrites an addition and a later removal of as many lines as changes in place,
// wherever that does not make the diff longer. Among repeated lines both diffs are equally
// short, but only the second keeps each line at its position.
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
