package difflayout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"kazma/core/patch"
)

const (
	// minMovedLetters is how many letters and digits a block needs to count as moved. Shorter ones match by chance.
	minMovedLetters = 30
	// maxCandidates is how many equal removed lines are tried as the origin of an added one. It keeps the time linear.
	maxCandidates = 8
	// maxEditedLines is how many lines in a row may differ within a moved block.
	maxEditedLines = 4
)

// Move is a block of lines that was removed in one place and added in another.
type Move struct {
	// File and Line say where it starts on each side. File is an index into the files given to FindMoves.
	File, Line [2]int
	// Edited counts the lines that were changed, added or removed on the way.
	Edited int
}

// MovedLine is one line of a Move, on one side.
type MovedLine struct {
	*Move
	// OtherLine is the number of the same line at the other end of the move.
	OtherLine int
	// Other is the text of that line. If it was indented or outdented along with the rest of the block, it has this line's indentation.
	Other string
	// Edited says that the line was changed on the way.
	Edited bool
}

// Moves says which changed lines of some files belong to moved blocks. The zero value has none.
type Moves struct {
	// lines holds the removed lines and the added lines, each in the order of files and line numbers.
	lines [2][]changedLine
}

type changedLine struct {
	text string
	move *Move
	// unchangedBefore counts the unchanged lines of the file above this one. Lines of one run have the same count.
	file, number, unchangedBefore int32
	other                         int32 // the index of its partner on the other side, if move is set
	shift                         int32 // how much the block's indentation grew
}

func (l *changedLine) key() string { return strings.TrimSpace(l.text) }

// At returns the move that a changed line belongs to, if there is one.
func (m Moves) At(file int, side Side, number int) (MovedLine, bool) {
	at, found := slices.BinarySearchFunc(m.lines[side], 0, func(l changedLine, _ int) int {
		return cmp.Or(int(l.file)-file, int(l.number)-number)
	})
	if !found || m.lines[side][at].move == nil {
		return MovedLine{}, false
	}
	line := &m.lines[side][at]
	other := &m.lines[1-side][line.other]
	moved := MovedLine{Move: line.move, OtherLine: int(other.number), Other: other.text}
	before, after := line, other
	if side == New {
		before, after = other, line
	}
	if shiftOf(before, after) == line.shift {
		moved.Other = indentation(line.text) + strings.TrimLeft(other.text, " \t")
	}
	moved.Edited = isEdited(before, after, line.shift)
	return moved, true
}

func shiftOf(before, after *changedLine) int32 {
	return int32(len(indentation(after.text)) - len(indentation(before.text)))
}

// isEdited reports whether a moved line changed in more than the indentation that its whole block gained or lost.
func isEdited(before, after *changedLine, shift int32) bool {
	return before.key() != after.key() || before.key() != "" && shiftOf(before, after) != shift
}

// FindMoves finds the blocks that moved within or between files, given the hunks of each file. A block
// may have been indented differently, and a few of its lines changed. The time is linear in the number of changed lines.
func FindMoves(files [][]patch.Hunk) Moves {
	m := Moves{lines: changedLines(files)}
	if len(m.lines[Old]) == 0 || len(m.lines[New]) == 0 {
		return Moves{}
	}
	// first maps a text to the first removed line that has it, and next links each such line to the following one.
	first := make(map[string]int32, len(m.lines[Old]))
	next := make([]int32, len(m.lines[Old]))
	for i := len(next) - 1; i >= 0; i-- {
		key := m.lines[Old][i].key()
		following, found := first[key]
		if !found {
			following = -1
		}
		next[i] = following
		first[key] = int32(i)
	}
	for i := range m.lines[New] {
		added := &m.lines[New][i]
		origin, found := first[added.key()]
		if !found || added.move != nil || countLetters(added.text) == 0 {
			continue
		}
		for origin >= 0 && m.lines[Old][origin].move != nil {
			origin = next[origin]
		}
		first[added.key()] = origin
		var best []patch.Pair
		var seed patch.Pair
		for tried := 0; origin >= 0 && tried < maxCandidates; tried++ {
			candidate := patch.Pair{Removed: int(origin), Added: i}
			if block := m.blockAround(candidate); len(block) > len(best) {
				best = block
				seed = candidate
			}
			origin = next[origin]
		}
		if best != nil {
			m.record(best, seed)
		}
	}
	return m
}

func changedLines(files [][]patch.Hunk) (lines [2][]changedLine) {
	var counts [2]int
	for _, hunks := range files {
		for _, hunk := range hunks {
			added, removed := hunk.Counts()
			counts[Old] += removed
			counts[New] += added
		}
	}
	if counts[Old] == 0 || counts[New] == 0 {
		return lines
	}
	lines = [2][]changedLine{make([]changedLine, 0, counts[Old]), make([]changedLine, 0, counts[New])}
	for file, hunks := range files {
		var changed [2]int32
		for _, hunk := range hunks {
			number := [2]int32{int32(hunk.OldStart), int32(hunk.NewStart)}
			for _, line := range hunk.Lines {
				side := Old
				switch line.Kind {
				case patch.Context:
					number[Old]++
					number[New]++
					continue
				case patch.Added:
					side = New
				}
				lines[side] = append(lines[side], changedLine{text: line.Text, file: int32(file), number: number[side], unchangedBefore: number[side] - 1 - changed[side]})
				number[side]++
				changed[side]++
			}
		}
	}
	return lines
}

func countLetters(text string) (n int) {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// blockAround returns the pairs of the moved block that holds two equal lines, in order, or nil if they are not part of one.
func (m Moves) blockAround(seed patch.Pair) []patch.Pair {
	removed, added := &m.lines[Old][seed.Removed], &m.lines[New][seed.Added]
	distance := max(removed.unchangedBefore-added.unchangedBefore, added.unchangedBefore-removed.unchangedBefore)
	indentedInPlace := removed.file == added.file && (distance == 0 || distance <= contextLines && removed.text != added.text)
	if removed.move != nil || indentedInPlace {
		return nil
	}
	block := m.extend(seed, -1)
	slices.Reverse(block)
	block = append(block, seed)
	block = append(block, m.extend(seed, 1)...)
	letters, lines := 0, 0
	for _, pair := range block {
		n := countLetters(m.lines[New][pair.Added].text)
		letters += n
		lines += min(n, 1)
		if letters >= minMovedLetters && lines >= 2 {
			return block
		}
	}
	return nil
}

// free returns the line at an index if it is not part of a move yet, and is in the same run as the line at from.
func (m Moves) free(side Side, from, index int) *changedLine {
	lines := m.lines[side]
	if index < 0 || index >= len(lines) {
		return nil
	}
	line := &lines[index]
	if line.move != nil || line.file != lines[from].file || line.unchangedBefore != lines[from].unchangedBefore {
		return nil
	}
	return line
}

// extend follows a block from a pair, downwards if step is 1 and upwards if it is -1. It returns the pairs in the order found.
func (m Moves) extend(at patch.Pair, step int) (pairs []patch.Pair) {
	for edited := 0; edited <= maxEditedLines; {
		next, found := m.nextPair(at, step)
		if !found {
			break
		}
		at = next
		pairs = append(pairs, at)
		edited++
		if m.lines[Old][at.Removed].key() == m.lines[New][at.Added].key() {
			edited = 0
		}
	}
	return pairs
}

// nextPair returns the nearest pair after at whose lines are equal or similar. It may skip a few lines on either side.
func (m Moves) nextPair(at patch.Pair, step int) (patch.Pair, bool) {
	for skipped := range 2*maxEditedLines + 1 {
		var best patch.Pair
		bestScore := 0
		for removedSkipped := max(skipped-maxEditedLines, 0); removedSkipped <= min(skipped, maxEditedLines); removedSkipped++ {
			pair := patch.Pair{Removed: at.Removed + step*(1+removedSkipped), Added: at.Added + step*(1+skipped-removedSkipped)}
			removed := m.free(Old, at.Removed, pair.Removed)
			added := m.free(New, at.Added, pair.Added)
			if removed == nil || added == nil {
				continue
			}
			if skipped == 0 && removed.key() == added.key() {
				return pair, true
			}
			if score := patch.Similarity(removed.text, added.text); score > bestScore && !m.hasEqualNearby(pair, step) {
				best = pair
				bestScore = score
			}
		}
		if bestScore > 0 {
			return best, true
		}
	}
	return patch.Pair{}, false
}

// hasEqualNearby reports whether two lines differ although one of them has an equal partner a little further on.
func (m Moves) hasEqualNearby(pair patch.Pair, step int) bool {
	removed, added := m.lines[Old][pair.Removed].key(), m.lines[New][pair.Added].key()
	for n := 1; n <= maxEditedLines && removed != added; n++ {
		if line := m.free(New, pair.Added, pair.Added+n*step); line != nil && line.key() == removed {
			return true
		}
		if line := m.free(Old, pair.Removed, pair.Removed+n*step); line != nil && line.key() == added {
			return true
		}
	}
	return false
}

// record marks the lines of a block as moved. The seed's change of indentation counts as that of the block.
func (m Moves) record(block []patch.Pair, seed patch.Pair) {
	shift := shiftOf(&m.lines[Old][seed.Removed], &m.lines[New][seed.Added])
	move := &Move{}
	previous := patch.Pair{Removed: block[0].Removed - 1, Added: block[0].Added - 1}
	for _, pair := range block {
		removed, added := &m.lines[Old][pair.Removed], &m.lines[New][pair.Added]
		removed.move, removed.other, removed.shift = move, int32(pair.Added), shift
		added.move, added.other, added.shift = move, int32(pair.Removed), shift
		if move.Line[New] == 0 && added.key() != "" {
			move.File = [2]int{int(removed.file), int(added.file)}
			move.Line = [2]int{int(removed.number), int(added.number)}
		}
		move.Edited += max(pair.Removed-previous.Removed, pair.Added-previous.Added) - 1
		if isEdited(removed, added, shift) {
			move.Edited++
		}
		previous = pair
	}
}
