package regex

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A machine runs a program over one line. It follows every way through the
// program at once, in order of preference (a Pike VM), so one search takes time
// in proportion to the line. It differs from Go's engine only in what a word is.
type machine struct {
	program *syntax.Prog
	line    []byte
	word    bool
	// first is the instruction that every match starts with, or nil if there are several.
	first *syntax.Inst

	now, next threads
	// visited holds, for each instruction, the last step that reached it.
	visited []int
	step    int
	// offsets is scratch space for the start and end of a match and of its groups.
	offsets, best []int
}

// threads are the instructions that wait for a character, each with its offsets.
type threads struct {
	waiting []uint32
	offsets []int
}

func (t *threads) clear() {
	t.waiting = t.waiting[:0]
	t.offsets = t.offsets[:0]
}

// A position is a place between two characters, which are -1 past the ends of the line.
type position struct {
	offset        int
	before, after rune
	size          int // of after
}

func newMachine(program *syntax.Prog, line []byte, groups int, word bool) *machine {
	m := &machine{program: program, line: line, word: word, visited: make([]int, len(program.Inst)), offsets: make([]int, 2+2*groups)}
	inst := &program.Inst[program.Start]
	for inst.Op == syntax.InstNop || inst.Op == syntax.InstCapture || inst.Op == syntax.InstEmptyWidth {
		inst = &program.Inst[inst.Out]
	}
	if inst.Op == syntax.InstRune || inst.Op == syntax.InstRune1 {
		m.first = inst
	}
	return m
}

func (m *machine) positionAt(offset int, before rune) position {
	if offset == len(m.line) {
		return position{offset, before, -1, 0}
	}
	after, size := utf8.DecodeRune(m.line[offset:])
	return position{offset, before, after, size}
}

// find returns the offsets of the leftmost match from an offset on, or nil.
// They hold until the next call.
func (m *machine) find(from int) []int {
	before := rune(-1)
	if from > 0 {
		before, _ = utf8.DecodeLastRune(m.line[:from])
	}
	m.now.clear()
	m.step++
	found := false
	for here := m.positionAt(from, before); ; {
		mayStart := !found && (m.first == nil || m.first.MatchRune(here.after))
		if mayStart && (!m.word || !isWordChar(here.before)) {
			for i := range m.offsets {
				m.offsets[i] = -1
			}
			m.offsets[0] = here.offset
			m.add(&m.now, uint32(m.program.Start), m.offsets, here)
		}
		there := m.positionAt(here.offset+here.size, here.after)
		m.step++
		if len(m.now.waiting) > 0 && m.advance(here, there) {
			found = true
		}
		switch {
		case found && len(m.now.waiting) == 0:
			return m.best
		case here.size == 0:
			return nil
		}
		here = there
	}
}

// advance moves the threads over the character between two positions, and
// reports whether one of them had matched before it.
func (m *machine) advance(here, there position) (matched bool) {
	m.next.clear()
	width := len(m.offsets)
	for i, pc := range m.now.waiting {
		inst := &m.program.Inst[pc]
		offsets := m.now.offsets[i*width : (i+1)*width]
		if inst.Op == syntax.InstMatch {
			m.best = append(m.best[:0], offsets...)
			m.best[1] = here.offset
			matched = true
			break // the threads after it are less preferred
		}
		if here.size > 0 && inst.MatchRune(here.after) {
			m.add(&m.next, inst.Out, offsets, there)
		}
	}
	m.now, m.next = m.next, m.now
	return matched
}

// add follows the instructions from pc that read no character, and lists those that it comes to.
func (m *machine) add(list *threads, pc uint32, offsets []int, at position) {
	if m.visited[pc] == m.step {
		return
	}
	m.visited[pc] = m.step
	switch inst := &m.program.Inst[pc]; inst.Op {
	case syntax.InstFail:
	case syntax.InstAlt, syntax.InstAltMatch:
		m.add(list, inst.Out, offsets, at)
		m.add(list, inst.Arg, offsets, at)
	case syntax.InstNop:
		m.add(list, inst.Out, offsets, at)
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(inst.Arg)&^at.conditions() == 0 {
			m.add(list, inst.Out, offsets, at)
		}
	case syntax.InstCapture:
		if int(inst.Arg) < len(offsets) {
			offsets = slices.Clone(offsets)
			offsets[inst.Arg] = at.offset
		}
		m.add(list, inst.Out, offsets, at)
	default:
		if inst.Op == syntax.InstMatch && m.word && isWordChar(at.after) {
			return
		}
		list.waiting = append(list.waiting, pc)
		list.offsets = append(list.offsets, offsets...)
	}
}

// conditions returns the assertions, such as ^ and \b, that hold at a position.
func (p position) conditions() syntax.EmptyOp {
	holds := syntax.EmptyOpContext(p.before, p.after) &^ (syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary)
	if isWordChar(p.before) != isWordChar(p.after) {
		return holds | syntax.EmptyWordBoundary
	}
	return holds | syntax.EmptyNoWordBoundary
}
