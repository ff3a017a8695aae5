package index

import (
	"cmp"
	"math"
	"slices"
)

// candidate is a result before it is known to be among the best.
type candidate struct {
	rank     uint64 // lower is better
	file, at int32
}

// rankOf packs up to six measures into one number that sorts by the first measure, then by the second, and so on.
func rankOf(measures ...int) uint64 {
	var rank uint64
	for _, m := range measures {
		rank = rank<<10 | uint64(min(m, 1<<10-1))
	}
	return rank
}

// topCandidates keeps the candidates with the lowest ranks. They must be added in the order that decides ties.
type topCandidates struct {
	limit  int // 0 keeps all
	kept   []candidate
	cutoff uint64
}

func newTopCandidates(limit int) *topCandidates {
	return &topCandidates{limit: max(limit, 0), cutoff: math.MaxUint64}
}

func (p *topCandidates) add(c candidate) {
	if c.rank >= p.cutoff {
		return
	}
	p.kept = append(p.kept, c)
	if p.limit > 0 && len(p.kept)/2 >= p.limit {
		p.cutoff = p.best()[p.limit-1].rank
	}
}

func (p *topCandidates) full() bool { return p.limit > 0 && len(p.kept) >= p.limit }

func (p *topCandidates) best() []candidate {
	slices.SortFunc(p.kept, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), int(a.file-b.file), int(a.at-b.at))
	})
	if p.full() {
		p.kept = p.kept[:p.limit]
	}
	return p.kept
}
