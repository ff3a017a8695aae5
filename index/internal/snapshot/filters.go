package snapshot

import (
	"bytes"
	"slices"

	"kazma/index/internal/grep"
)

// Candidates are the blocks of a snapshot in which a pattern may match.
type Candidates struct {
	snapshot *Snapshot
	mayMatch []bool // by block
}

// Candidates looks a pattern's grams up in the filters of all files.
func (s *Snapshot) Candidates(p *grep.Pattern) (Candidates, error) {
	required := p.Required()
	var byClass [classes][]byte
	for class := range classes {
		if s.columns[class] == 0 {
			continue
		}
		var err error
		byClass[class], err = s.matchClass(class, required)
		if err != nil {
			return Candidates{}, err
		}
	}
	c := Candidates{s, make([]bool, len(s.blocks)/blockSize)}
	var column [classes]int
	for block := range c.mayMatch {
		class := s.class(block)
		c.mayMatch[block] = byClass[class][column[class]] != 0
		column[class]++
	}
	return c, nil
}

// matchClass returns, for each block of a class, 1 if it has what is required and 0 if it does not.
func (s *Snapshot) matchClass(class int, required [][][]uint32) ([]byte, error) {
	buf := make([]byte, s.rowSize(class))
	hasAll := bytes.Repeat([]byte{1}, s.columns[class])
	hasChoice := make([]byte, len(hasAll))
	hasNeedle := make([]byte, len(hasAll))
	for _, choice := range required {
		clear(hasChoice)
		for _, needle := range choice {
			copy(hasNeedle, hasAll)
			for _, hash := range needle {
				row, err := s.readRow(class, int(hash/8)%rowsOf(class), buf)
				if err != nil {
					return nil, err
				}
				for i, bits := range row[:len(hasNeedle)] {
					hasNeedle[i] &= bits >> (hash % 8)
				}
			}
			for i, has := range hasNeedle {
				hasChoice[i] |= has
			}
		}
		copy(hasAll, hasChoice)
	}
	return hasAll, nil
}

// Spans returns the parts of a filtered file that could hold a match.
func (c Candidates) Spans(e *Entry) (spans []grep.Span) {
	for block := int(e.firstBlock); block < int(e.firstBlock+e.blocks); block++ {
		if c.mayMatch[block] {
			spans = append(spans, c.snapshot.span(block))
		}
	}
	return spans
}

// Filters reads all filters into memory, and returns the function that gives an entry's.
func (s *Snapshot) Filters() (func(*Entry) *grep.Filter, error) {
	blocks := make([]grep.Block, len(s.blocks)/blockSize)
	var sets [classes][][]uint64
	for i := range blocks {
		class := s.class(i)
		blocks[i] = grep.Block{Span: s.span(i), Bits: make([]uint64, 1<<class)}
		sets[class] = append(sets[class], blocks[i].Bits)
	}
	for class := range classes {
		buf := make([]byte, s.rowSize(class))
		for n := 0; n < rowsOf(class) && len(buf) > 0; n++ {
			row, err := s.readRow(class, n, buf)
			if err != nil {
				return nil, err
			}
			for column, bits := range row {
				sets[class][column][n/8] |= uint64(bits) << (8 * (n % 8))
			}
		}
	}
	return func(e *Entry) *grep.Filter {
		if !e.Filtered() {
			return nil
		}
		return &grep.Filter{Blocks: slices.Clip(blocks[e.firstBlock : e.firstBlock+e.blocks])}
	}, nil
}
