package patch

import (
	"bytes"
	"hash/maphash"
	"math/bits"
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

// A side is one text of a comparison, with its lines as ids.
type side struct {
	ids     []int32
	changed []bool
}

// diffLines returns the edits that turn a into b, in order and never touching.
//
// The go-udiff library is not used because it stops searching after a hundred
// differences and reports the rest of the file as rewritten.
func diffLines(a, b lines) []edit {
	x, y := intern(a, b)
	idLimit := a.len() + b.len()

	// A line that only one side has is changed for certain. Leaving those out
	// makes a rewrite, and most real edits, trivial for the search.
	xs, xFrom := sharedLines(x, y, idLimit)
	ys, yFrom := sharedLines(y, x, idLimit)
	s := search{a: xs, b: ys, idLimit: idLimit, match: func(i, j int) {
		x.changed[xFrom[i]] = false
		y.changed[yFrom[j]] = false
	}}
	s.align(edit{0, len(xs), 0, len(ys)}, anchorDepth)

	slide(x, y, a)
	slide(y, x, b)
	return preferInPlace(collectEdits(x, y), x.ids, y.ids)
}

// intern gives each line of a the index of its first occurrence as an id. A
// line that only b has can match nothing, so it gets an id of its own.
//
// The table is a fraction of the size of a Go map of the lines, which on large
// files outgrows the processor's cache.
func intern(a, b lines) (x, y side) {
	type slot struct {
		hash uint32
		line int32 // from 1
	}
	table := make([]slot, 1<<bits.Len(uint(a.len()*3/2)))
	seed := maphash.MakeSeed()
	// Hashing in a pass of its own lets the processor overlap the table's cache misses.
	hashes := make([]uint64, max(a.len(), b.len()))
	hashAll := func(l lines) {
		for i := range l.len() {
			hashes[i] = maphash.Bytes(seed, l.at(i))
		}
	}
	find := func(line []byte, hash uint64) *slot {
		for i := hash >> 32; ; i++ {
			s := &table[i&uint64(len(table)-1)]
			if s.line == 0 || s.hash == uint32(hash) && bytes.Equal(a.at(int(s.line-1)), line) {
				s.hash = uint32(hash)
				return s
			}
		}
	}
	x = side{make([]int32, a.len()), slices.Repeat([]bool{true}, a.len())}
	hashAll(a)
	for i := range x.ids {
		s := find(a.at(i), hashes[i])
		if s.line == 0 {
			s.line = int32(i + 1)
		}
		x.ids[i] = s.line - 1
	}
	y = side{make([]int32, b.len()), slices.Repeat([]bool{true}, b.len())}
	hashAll(b)
	next := 0 // the line of a that b most likely goes on with
	for j := range y.ids {
		if next < a.len() && bytes.Equal(a.at(next), b.at(j)) {
			y.ids[j], next = x.ids[next], next+1
		} else if s := find(b.at(j), hashes[j]); s.line > 0 {
			y.ids[j] = s.line - 1
			next = int(s.line)
		} else {
			y.ids[j] = int32(a.len() + j)
		}
	}
	return x, y
}

// sharedLines returns the lines of s that other has too, and where each came from.
func sharedLines(s, other side, idLimit int) (ids, from []int32) {
	has := make([]bool, idLimit)
	for _, id := range other.ids {
		has[id] = true
	}
	ids = make([]int32, 0, len(s.ids))
	from = make([]int32, 0, len(s.ids))
	for i, id := range s.ids {
		if has[id] {
			ids = append(ids, id)
			from = append(from, int32(i))
		}
	}
	return ids, from
}

// collectEdits turns the changed marks of two sides into edits.
func collectEdits(x, y side) (edits []edit) {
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
	a, b    []int32
	idLimit int // ids are below this
	match   func(i, j int)
	counts  []lineCount // by id; all zero between calls of anchors
	reach   []int32     // row d, at d*(d+1)/2: how far into a each diagonal gets with d differences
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
		i, j := s.backtrack(r, d, slot)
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

// A tally counts one kind of line in a region.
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
		t.inB = t.inB + 1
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
