// Package difflayout decides how a diff reads: which lines are shown and which are
// folded, which line replaces which, what only moved, and which words changed. It
// draws nothing, so that every front end can share it.
package difflayout

import (
	"math"
	"slices"

	"kazma/core/patch"
)

// Side is one of the two versions of a file.
type Side int

// The sides. They index the arrays that hold something for each side.
const (
	Old Side = iota
	New
)

// Kind says what a row shows.
type Kind uint8

// The kinds of row.
const (
	// Unchanged is a line that both sides have.
	Unchanged Kind = iota
	// Changed is a removed line, an added line, or in a side-by-side layout one of each.
	Changed
	// Respaced is a line whose only change is its whitespace, in a layout that hides such changes.
	Respaced
	// Heading starts a hunk. It also stands for the lines that are folded just before it.
	Heading
	// Fold stands for lines that are not shown.
	Fold
)

// Row is one row of a file's diff, before any wrapping.
type Row struct {
	Kind Kind
	// Has says which sides have a line in this row.
	Has [2]bool
	// Hunk is an index into the file's hunks, or -1 between hunks.
	Hunk int
	// Number is the line's number on each side, from 1. On a side that has no line
	// in this row, it is the number of the next line, folded lines included.
	Number [2]int
	// Index is an index into the hunk's Lines for each side, or -1. In a Changed row
	// with one line, the other side's index is that of the line that it is paired with.
	Index [2]int
	// Folded counts the lines that a Fold or a Heading stands for.
	Folded int
}

// Range is the lines from First to Last, both included.
type Range struct{ First, Last int }

// Options are the reader's choices for one file.
type Options struct {
	SideBySide     bool
	HideWhitespace bool
	// Unfolded lists lines of each side that are shown however far they are from a change.
	Unfolded [2][]Range
}

// contextLines is how many unchanged lines are shown around a change.
const contextLines = 3

// Rows lays out a file's hunks. OldLines is the number of lines on the old side.
func Rows(hunks []patch.Hunk, oldLines int, options Options) []Row {
	size := 1
	for _, hunk := range hunks {
		size += len(hunk.Lines) + 1
	}
	b := builder{Options: options, rows: make([]Row, 0, size), next: [2]int{1, 1}}
	for i, hunk := range hunks {
		b.addGap(hunk.OldStart - b.next[Old])
		b.next = [2]int{hunk.OldStart, hunk.NewStart}
		b.addHeading(i)
		start := len(b.rows)
		b.addHunk(i, hunk.Lines)
		if options.HideWhitespace {
			b.foldFarFromChanges(start)
		}
	}
	b.addGap(oldLines + 1 - b.next[Old])
	return b.rows
}

type builder struct {
	Options
	rows []Row
	next [2]int // the number of the next line on each side
}

func (b *builder) advance(lines int) {
	b.next[Old] += lines
	b.next[New] += lines
}

// addGap adds the unchanged lines between two hunks.
func (b *builder) addGap(count int) {
	for count > 0 {
		lines := min(b.linesToUnfolded(b.next), count)
		if lines > 0 {
			b.addFold(b.next, lines)
		} else {
			lines = 1
			b.rows = append(b.rows, Row{Has: [2]bool{true, true}, Hunk: -1, Number: b.next, Index: [2]int{-1, -1}})
		}
		b.advance(lines)
		count -= lines
	}
}

// linesToUnfolded returns the distance from an unchanged line to the next unfolded one, which is 0 if it is unfolded itself.
func (b *builder) linesToUnfolded(number [2]int) int {
	distance := math.MaxInt
	for side, ranges := range b.Unfolded {
		for _, r := range ranges {
			if r.Last >= number[side] {
				distance = min(distance, max(r.First-number[side], 0))
			}
		}
	}
	return distance
}

func (b *builder) lastIsFold() bool { return len(b.rows) > 0 && b.rows[len(b.rows)-1].Kind == Fold }

func (b *builder) addFold(number [2]int, lines int) {
	if !b.lastIsFold() {
		b.rows = append(b.rows, Row{Kind: Fold, Hunk: -1, Number: number, Index: [2]int{-1, -1}})
	}
	b.rows[len(b.rows)-1].Folded += lines
}

func (b *builder) addHeading(hunk int) {
	b.addFold(b.next, 0)
	heading := &b.rows[len(b.rows)-1]
	heading.Kind = Heading
	heading.Hunk = hunk
}

func (b *builder) addHunk(hunk int, lines []patch.Line) {
	for at := 0; at < len(lines); {
		if lines[at].Kind == patch.Context {
			b.addBoth(Unchanged, hunk, [2]int{at, at})
			at++
			continue
		}
		middle := endOfRun(lines, at, patch.Removed)
		end := endOfRun(lines, middle, patch.Added)
		from := [2]int{at, middle}
		if b.HideWhitespace {
			for _, same := range equalButForWhitespace(lines[at:middle], lines[middle:end]) {
				index := [2]int{at + same.Removed, middle + same.Added}
				b.addChange(hunk, lines, from, index)
				b.addBoth(Respaced, hunk, index)
				from = [2]int{index[Old] + 1, index[New] + 1}
			}
		}
		b.addChange(hunk, lines, from, [2]int{middle, end})
		at = end
	}
}

func endOfRun(lines []patch.Line, at int, kind patch.Kind) int {
	for at < len(lines) && lines[at].Kind == kind {
		at++
	}
	return at
}

func (b *builder) addBoth(kind Kind, hunk int, index [2]int) {
	b.rows = append(b.rows, Row{Kind: kind, Has: [2]bool{true, true}, Hunk: hunk, Number: b.next, Index: index})
	b.advance(1)
}

// addChange adds removed lines and the added lines that replace them. From and to are indexes into lines, for each side.
func (b *builder) addChange(hunk int, lines []patch.Line, from, to [2]int) {
	pairs := patch.Pairs(lines[from[Old]:to[Old]], lines[from[New]:to[New]])
	passes := [][]Side{{Old}, {New}}
	if b.SideBySide {
		passes = [][]Side{{Old, New}}
	}
	for _, sides := range passes {
		for _, pair := range pairs {
			row := Row{Kind: Changed, Hunk: hunk, Number: b.next, Index: [2]int{pair.Removed, pair.Added}}
			for side, offset := range row.Index {
				if offset < 0 {
					continue
				}
				row.Index[side] = from[side] + offset
				if slices.Contains(sides, Side(side)) {
					row.Has[side] = true
					b.next[side]++
				}
			}
			if row.Has[Old] || row.Has[New] {
				b.rows = append(b.rows, row)
			}
		}
	}
}

// foldFarFromChanges folds those rows from start on that are not near a changed one.
func (b *builder) foldFarFromChanges(start int) {
	rows := slices.Clone(b.rows[start:])
	b.rows = b.rows[:start]
	for i, row := range rows {
		near := rows[max(i-contextLines, 0):min(i+contextLines+1, len(rows))]
		if slices.ContainsFunc(near, func(r Row) bool { return r.Kind == Changed }) || b.linesToUnfolded(row.Number) == 0 {
			b.rows = append(b.rows, row)
		} else {
			b.addFold(row.Number, 1)
		}
	}
}
