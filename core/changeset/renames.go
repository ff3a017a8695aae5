package changeset

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
)

// FindRenames returns the set with each deleted file joined to the created one that is most like it, if at
// least half of their text is the same. The order of the other changes is kept.
func (s Set) FindRenames() Set {
	var deleted, created []int
	for i, c := range s {
		switch {
		case c.After == nil && mayBeRenamed(c.Before):
			deleted = append(deleted, i)
		case c.Before == nil && mayBeRenamed(c.After):
			created = append(created, i)
		}
	}
	if len(deleted) == 0 || len(created) == 0 {
		return s
	}
	joined := slices.Clone(s)
	used := map[int]bool{}
	for _, pair := range s.similarPairs(deleted, created) {
		if used[pair.from] || used[pair.to] {
			continue
		}
		used[pair.from] = true
		used[pair.to] = true
		joined[pair.to].From = s[pair.from].Path
		joined[pair.to].Before = s[pair.from].Before
		joined[pair.from].Before = nil
	}
	return slices.DeleteFunc(joined, func(c Change) bool { return c.Before == nil && c.After == nil })
}

func mayBeRenamed(f *File) bool { return f.IsRegular() && len(f.Data) > 0 }

// pair is a deleted and a created file, by their places in a set.
type pair struct {
	from, to int
	// similarity is the share of the larger file that the two have in common.
	similarity float64
}

// similarPairs returns the pairs that may be renames, the best first.
func (s Set) similarPairs(deleted, created []int) []pair {
	// Lines that many files share say little, and comparing by them would take quadratic time.
	const mostFilesPerLine = 8
	seed := maphash.MakeSeed()
	byLine := map[uint64][]int{}
	byContent := map[uint64][]int{}
	lines := map[int]lineSet{}
	for _, i := range deleted {
		content := maphash.Bytes(seed, s[i].Before.Data)
		byContent[content] = append(byContent[content], i)
		lines[i] = newLineSet(seed, s[i].Before.Data)
		for hash := range lines[i].lengths {
			byLine[hash] = append(byLine[hash], i)
		}
	}
	var pairs []pair
	for _, j := range created {
		content := maphash.Bytes(seed, s[j].After.Data)
		if same := byContent[content]; len(same) > 0 {
			const identical = 2 // above any share, so that an unchanged file wins
			pairs = append(pairs, pair{same[0], j, identical})
			byContent[content] = same[1:]
			continue
		}
		own := newLineSet(seed, s[j].After.Data)
		votes := map[int]int{}
		for hash, length := range own.lengths {
			if files := byLine[hash]; len(files) <= mostFilesPerLine {
				for _, i := range files {
					votes[i] += length
				}
			}
		}
		candidates := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
		for _, i := range candidates[:min(len(candidates), 3)] {
			if similarity := own.similarity(lines[i]); similarity >= 0.5 {
				pairs = append(pairs, pair{i, j, similarity})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.similarity, a.similarity) })
	return pairs
}

// lineSet holds the different lines of a text, without the space around them.
type lineSet struct {
	// lengths has the length of each line, by its hash, and total is their sum.
	lengths map[uint64]int
	total   int
}

func newLineSet(seed maphash.Seed, text []byte) lineSet {
	set := lineSet{lengths: map[uint64]int{}}
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		hash := maphash.Bytes(seed, line)
		if len(line) > 0 && set.lengths[hash] == 0 {
			set.lengths[hash] = len(line)
			set.total += len(line)
		}
	}
	return set
}

func (l lineSet) similarity(other lineSet) float64 {
	shared := 0
	for hash := range l.lengths {
		shared += other.lengths[hash]
	}
	return float64(shared) / float64(max(l.total, other.total))
}
