package patch

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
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

	// A line that only one side has is certainly changed. Leaving such lines out makes the
	// search trivial for a rewrite and for most real edits.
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
	next := 0 // the line of a that most likely equals the next line of b
	for j := range y.ids {
		if next < a.len() && bytes.Equal(a.at(next), b.at(j)) {
			y.ids[j] = x.ids[next]
			next++
		} else if s := find(b.at(j), hashes[j]); s.line > 0 {
			y.ids[j] = s.line - 1
			next = int(s.line)
		} else {
			y.ids[j] = int32(a.len() + j)
		}
	}
	return x, y
}

// sharedLines returns the ids of the lines of s that other has too, and the index of each in s.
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
