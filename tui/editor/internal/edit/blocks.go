package edit

import (
	"math"
	"strings"

	"kazma/tui/internal/rope"
)

// Block is a line and the lines below that belong to it, such as a function's body. Lines count from 0.
type Block struct{ Header, Last int }

// Outliner finds the blocks of a text by indentation, or in Markdown by headings.
type Outliner struct {
	Text     *rope.Text
	Markdown bool
	// Quoted reports whether an offset is in a string or comment.
	Quoted func(offset int) bool
}

// depthOf returns a line's indentation, or -1 if the line is blank.
func depthOf(line string) int {
	text := strings.TrimLeftFunc(line, isBlank)
	if text == "" {
		return -1
	}
	indent := line[:len(line)-len(text)]
	return len(indent) + 7*strings.Count(indent, "\t")
}

// headingLevel returns the level of a Markdown heading, or 0 for another line.
func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(line) - len(rest)
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// At returns the block that a line starts, if it starts one.
func (o Outliner) At(header int) (Block, bool) {
	line := o.Text.Line(header)
	text := line.Slice(0, maxScan)
	var last int
	switch {
	case depthOf(text) < 0:
		return Block{}, false
	case o.Markdown && headingLevel(text) > 0:
		last = o.sectionEnd(header, headingLevel(text))
	default:
		last = o.indentedEnd(header, depthOf(text))
		last = max(last, o.bracketedEnd(line, last))
	}
	return Block{header, last}, last > header
}

// indentedEnd returns the last line that is not blank before one that is indented no deeper than depth.
func (o Outliner) indentedEnd(header, depth int) int {
	last := header
	for n := header + 1; n < o.Text.Lines(); n++ {
		switch d := depthOf(o.Text.Line(n).Slice(0, maxScan)); {
		case d > depth:
			last = n
		case d >= 0:
			return last
		}
	}
	return last
}

// bracketedEnd returns the line before the one that closes a bracket at the end of the header,
// or 0. Indentation alone would end such a block at a label or inside a multi-line string.
func (o Outliner) bracketedEnd(header rope.Line, indentedEnd int) int {
	const limit = 64 << 10
	next := strings.TrimLeftFunc(o.Text.Line(indentedEnd+1).Slice(0, maxScan), isBlank)
	opens := strings.ContainsAny(o.Text.Slice(header.End-1, header.End), "{[(")
	if !opens || strings.IndexAny(next, "}])") == 0 {
		return 0
	}
	if _, closer, ok := MatchingBracket(o.Text, header.End-1, limit, o.Quoted); ok {
		return o.Text.LineOf(closer) - 1
	}
	return 0
}

// sectionEnd returns the last line that is not blank before the next heading of the same level or a higher one.
func (o Outliner) sectionEnd(header, level int) int {
	last := header
	fenced := false
	for n := header + 1; n < o.Text.Lines(); n++ {
		line := o.Text.Line(n).Slice(0, maxScan)
		fenced = fenced != isFence(line)
		if other := headingLevel(line); !fenced && other > 0 && other <= level {
			break
		}
		if depthOf(line) >= 0 {
			last = n
		}
	}
	return last
}

// Around returns the block that a line starts, or else the innermost one that holds it.
func (o Outliner) Around(line int) (Block, bool) {
	shallowest := math.MaxInt
	for n := line; n >= 0; n-- {
		text := o.Text.Line(n).Slice(0, maxScan)
		depth := depthOf(text)
		heading := o.Markdown && headingLevel(text) > 0
		if depth < 0 || depth >= shallowest && !heading {
			continue
		}
		shallowest = depth
		if heading && o.isFenced(n) {
			continue
		}
		if block, ok := o.At(n); ok && block.Last >= line {
			return block, true
		}
		if shallowest == 0 && !o.Markdown {
			break
		}
	}
	return Block{}, false
}

// isFenced reports whether a line of Markdown is inside a block of code.
func (o Outliner) isFenced(line int) (fenced bool) {
	for _, text := range lines(o.Text, 0, o.Text.LineStart(line)) {
		fenced = fenced != isFence(text)
	}
	return fenced
}

// Outermost returns the blocks that no other block holds. In place of one that fills
// most of the text, such as a file's only class, it returns the blocks inside that.
func (o Outliner) Outermost() []Block { return o.within(0, o.Text.Lines()-1, 3) }

// within is Outermost for a range of lines. It looks inside at most the given number of levels.
func (o Outliner) within(first, last, levels int) (blocks []Block) {
	fenced := false
	for n := first; n <= last; n++ {
		fenced = o.Markdown && fenced != isFence(o.Text.Line(n).Slice(0, 3))
		block, ok := o.At(n)
		if !ok || fenced {
			continue
		}
		block.Last = min(block.Last, last)
		var inner []Block
		if levels > 0 && 4*(block.Last-n) > 3*o.Text.Lines() {
			inner = o.within(n+1, block.Last, levels-1)
		}
		if len(inner) == 0 {
			inner = []Block{block}
		}
		if block.Last > n {
			blocks = append(blocks, inner...)
		}
		n = block.Last
	}
	return blocks
}
