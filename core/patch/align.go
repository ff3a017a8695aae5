package patch

import (
	"slices"
	"sort"
)

// An edit replaces lines [a0,a1) of one text with lines [b0,b1) of another.
type edit struct{ a0, a1, b0, b1 int }

// growth is the number of lines by which the edit lengthens the text.
func (e edit) growth() int { return (e.b1 - e.b0) - (e.a1 - e.a0) }

// cost is the number of lines that the edits remove or add.
func cost(edits ...edit) (n int) {
	for _, e := range edits {
		n += e.a1 - e.a0 + e.b1 - e.b0
	}
	return n
}

// A side is one text of a comparison: equal lines have equal ids.
type side struct {
	ids     []int32
	changed []bool
}

// diffLines returns the edits that turn a into b, in order and never touching.
//
// The go-udiff library is not used because it stops searching after a hundred
// differences and reports the rest of the file as rewritten.
func diffLines(a, b lines) []edit {
	known := make(map[string]int32)
	x, y := intern(a, known), intern(b, known)

	// A line that only one side has is changed for certain. Leaving those out
	// makes a rewrite, and most real edits, trivial for the search.
	xs, xFrom := shared(x, y, len(known))
	ys, yFrom := shared(y, x, len(known))
	s := search{a: xs, b: ys, match: func(i, j int) {
		x.changed[xFrom[i]], y.changed[yFrom[j]] = false, false
	}}
	s.align(edit{0, len(xs), 0, len(ys)}, anchorDepth)

	slide(x, y, a)
	slide(y, x, b)
	return straighten(collect(x, y), x.ids, y.ids)
}

func intern(l lines, known map[string]int32) side {
	s := side{make([]int32, l.len()), make([]bool, l.len())}
	text := string(l.text) // one copy, so that no key needs its own
	for i := range s.ids {
		line := text[l.starts[i]:l.starts[i+1]]
		id, ok := known[line]
		if !ok {
			id = int32(len(known))
			known[line] = id
		}
		s.ids[i], s.changed[i] = id, true
	}
	return s
}

// shared returns the lines of s that other has too, and where each came from.
func shared(s, other side, kinds int) (ids, from []int32) {
	has := make([]bool, kinds)
	for _, id := range other.ids {
		has[id] = true
	}
	ids, from = make([]int32, 0, len(s.ids)), make([]int32, 0, len(s.ids))
	for i, id := range s.ids {
		if has[id] {
			ids, from = append(ids, id), append(from, int32(i))
		}
	}
	return ids, from
}

// collect turns the changed marks of two sides into edits.
func collect(x, y side) (edits []edit) {
	for i, j := 0, 0; i < len(x.ids) || j < len(y.ids); i, j = i+1, j+1 {
		e := edit{i, x.runEnd(i), j, y.runEnd(j)}
		if cost(e) > 0 {
			edits = append(edits, e)
		}
		i, j = e.a1, e.b1
	}
	return edits
}

// runEnd returns the first unchanged line at or after i.
func (s side) runEnd(i int) int {
	for i < len(s.changed) && s.changed[i] {
		i++
	}
	return i
}

// These bounds keep the search linear in the length of the texts.
const (
	exactCost   = 512 // differences up to which a region is aligned optimally
	anchorDepth = 4   // times a region may be cut at rare lines
	rareCount   = 16  // occurrences up to which a line may serve as an anchor
)

// A search finds a long common subsequence of a and b and reports its pairs.
type search struct {
	a, b  []int32
	match func(i, j int)
	reach []int32 // row d, at d*(d+1)/2: how far into a each diagonal gets with d differences
}

func (s *search) align(r edit, depth int) {
	for ; r.a0 < r.a1 && r.b0 < r.b1 && s.a[r.a0] == s.b[r.b0]; r.a0, r.b0 = r.a0+1, r.b0+1 {
		s.match(r.a0, r.b0)
	}
	for ; r.a0 < r.a1 && r.b0 < r.b1 && s.a[r.a1-1] == s.b[r.b1-1]; r.a1, r.b1 = r.a1-1, r.b1-1 {
		s.match(r.a1-1, r.b1-1)
	}
	for r.a0 < r.a1 && r.b0 < r.b1 {
		d, slot, done := s.explore(r)
		if !done && depth > 0 {
			if anchors := s.anchors(r); len(anchors) > 0 {
				for _, p := range anchors {
					s.align(edit{r.a0, p.i, r.b0, p.j}, depth-1)
					s.match(p.i, p.j)
					r.a0, r.b0 = p.i+1, p.j+1
				}
				s.align(r, depth-1)
				return
			}
			depth = 0
		}
		i, j := s.retrace(r, d, slot)
		r.a0, r.b0 = r.a0+i, r.b0+j
	}
}

// explore runs Myers's greedy search from the start of r. It returns the path
// that reaches the end of r, or failing that the one that got furthest. Slot n
// of row d is the path with n removals and d-n additions.
func (s *search) explore(r edit) (d, slot int, done bool) {
	a, b := s.a[r.a0:r.a1], s.b[r.b0:r.b1]
	s.reach = s.reach[:0]
	furthest := -1
	for row := 0; row <= exactCost; row++ {
		for n := 0; n <= row; n++ {
			i, _ := s.step(row, n)
			j := i - (2*n - row)
			if i < 0 || i > len(a) || j > len(b) {
				s.reach = append(s.reach, -1)
				continue
			}
			for i < len(a) && j < len(b) && a[i] == b[j] {
				i, j = i+1, j+1
			}
			s.reach = append(s.reach, int32(i))
			if i == len(a) && j == len(b) {
				return row, n, true
			}
			if i+j > furthest {
				furthest, d, slot = i+j, row, n
			}
		}
	}
	return d, slot, false
}

// step returns where in a the path in slot n of row d stands after its last
// difference (-1 if there is no such path), and its slot in the row before.
func (s *search) step(d, n int) (i, from int) {
	if d == 0 {
		return 0, 0
	}
	before := s.reach[d*(d-1)/2:]
	i = -1
	if n < d {
		i, from = int(before[n]), n
	}
	if n > 0 && before[n-1] >= 0 && int(before[n-1]) >= i {
		i, from = int(before[n-1])+1, n-1
	}
	return i, from
}

// retrace reports the matches on an explored path and returns its length on each side.
func (s *search) retrace(r edit, d, n int) (int, int) {
	end := int(s.reach[d*(d+1)/2+n])
	endB := end - (2*n - d)
	for ; d >= 0; d-- {
		start, from := s.step(d, n)
		for i := start; i < int(s.reach[d*(d+1)/2+n]); i++ {
			s.match(r.a0+i, r.b0+i-(2*n-d))
		}
		n = from
	}
	return end, endB
}

type pairing struct{ i, j int }

// anchors pairs up the rare lines that both sides of r have equally often, and
// returns the longest series of pairs that is in order on both.
func (s *search) anchors(r edit) []pairing {
	inA, inB := map[int32]int{}, map[int32][]int{}
	for _, id := range s.a[r.a0:r.a1] {
		inA[id]++
	}
	for j := r.b0; j < r.b1; j++ {
		if id := s.b[j]; inA[id] <= rareCount {
			inB[id] = append(inB[id], j)
		}
	}
	var pairs []pairing
	for i := r.a0; i < r.a1; i++ {
		if id := s.a[i]; len(inB[id]) == inA[id] {
			pairs = append(pairs, pairing{i, inB[id][0]})
			inA[id], inB[id] = inA[id]-1, inB[id][1:]
		}
	}
	var tails []int // tails[n] ends the best series of n+1 pairs
	previous := make([]int, len(pairs))
	for k, p := range pairs {
		n := sort.Search(len(tails), func(t int) bool { return pairs[tails[t]].j > p.j })
		if n > 0 {
			previous[k] = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, k)
		}
		tails[n] = k
	}
	// A few stray lines say little about a large region, and one that moved
	// would drag everything it passed into the diff.
	if len(tails) == 0 || len(tails)*exactCost < min(r.a1-r.a0, r.b1-r.b0) {
		return nil
	}
	series := make([]pairing, 0, len(tails))
	for k := tails[len(tails)-1]; len(series) < len(tails); k = previous[k] {
		series = append(series, pairs[k])
	}
	slices.Reverse(series)
	return series
}
