package patch

import (
	"slices"
	"sort"
)

// These bounds keep the search linear in the length of the texts.
const (
	exactCost   = 512 // differences up to which a region is aligned optimally
	anchorDepth = 4   // times a region may be cut at rare lines
	rareCount   = 16  // occurrences up to which a line may serve as an anchor
)

// A search finds a long common subsequence of a and b and reports its pairs.
type search struct {
	a, b    []int32
	idLimit int // every id is less than this
	match   func(i, j int)
	counts  []lineCount // by id; all zero between calls of anchors
	reach   []int32     // row d, at d*(d+1)/2: how far into a each diagonal gets with d differences
}

func (s *search) align(r edit, depth int) {
	for r.a0 < r.a1 && r.b0 < r.b1 && s.a[r.a0] == s.b[r.b0] {
		s.match(r.a0, r.b0)
		r.a0++
		r.b0++
	}
	for r.a0 < r.a1 && r.b0 < r.b1 && s.a[r.a1-1] == s.b[r.b1-1] {
		r.a1--
		r.b1--
		s.match(r.a1, r.b1)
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
		i, j := s.backtrack(r, d, slot)
		r.a0 += i
		r.b0 += j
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
				i++
				j++
			}
			s.reach = append(s.reach, int32(i))
			if i == len(a) && j == len(b) {
				return row, n, true
			}
			if i+j > furthest {
				furthest = i + j
				d = row
				slot = n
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
		i = int(before[n])
		from = n
	}
	if n > 0 && before[n-1] >= 0 && int(before[n-1]) >= i {
		i = int(before[n-1]) + 1
		from = n - 1
	}
	return i, from
}

// backtrack reports the matches on an explored path and returns its length on each side.
func (s *search) backtrack(r edit, d, n int) (int, int) {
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

// A lineCount counts how often one line occurs on each side of a region.
type lineCount struct{ inA, inB, nextInB int32 }

// anchors pairs up the rare lines that both sides of r have equally often, and
// returns the longest series of pairs that is in order on both.
func (s *search) anchors(r edit) []pairing {
	if s.counts == nil {
		s.counts = make([]lineCount, s.idLimit)
	}
	later := make([]int32, r.b1-r.b0) // for each line of b, the next one equal to it
	for j := r.b1 - 1; j >= r.b0; j-- {
		t := &s.counts[s.b[j]]
		later[j-r.b0] = t.nextInB
		t.nextInB = int32(j)
		t.inB++
	}
	for _, id := range s.a[r.a0:r.a1] {
		s.counts[id].inA++
	}
	var pairs []pairing
	for i := r.a0; i < r.a1; i++ {
		if t := &s.counts[s.a[i]]; t.inA == t.inB && t.inA <= rareCount {
			pairs = append(pairs, pairing{i, int(t.nextInB)})
			t.nextInB = later[int(t.nextInB)-r.b0]
		}
	}
	for _, id := range slices.Concat(s.a[r.a0:r.a1], s.b[r.b0:r.b1]) {
		s.counts[id] = lineCount{}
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
	// A few anchors are weak evidence in a large region. If one of them is a moved line, every
	// line that it moved past would show as changed.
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
