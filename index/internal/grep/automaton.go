package grep

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// An automaton is a DFA over bytes that finds the lines on which a regular expression may match. It
// is many times quicker than Go's engine, which then decides on those lines.
//
// It never misses a line, but it may report one that does not match. It tells characters outside
// ASCII apart only by their first byte, and it takes whatever lies past its limit on size as a match.
type automaton struct {
	// next holds, at state+byte, the state after that byte. Each state is a multiple of 256.
	next []uint32
}

const (
	// matched is the state in which a line has been found, and lineStart that at the start of each line.
	matched   = 0
	lineStart = 256

	// maxStates and maxSteps bound the memory and the time that building an automaton takes.
	maxStates = 2000
	maxSteps  = 2_000_000
)

// charKind is what an assertion such as ^ or \b needs to know of a character.
type charKind byte

const (
	lineEdge charKind = iota
	wordChar
	otherChar
	wideChar // outside ASCII; it may or may not be part of a word
)

func kindOf(c byte) charKind {
	switch {
	case c == '\n':
		return lineEdge
	case c >= utf8.RuneSelf:
		return wideChar
	case syntax.IsWordChar(rune(c)):
		return wordChar
	}
	return otherChar
}

// assertionsBetween returns the assertions that may hold between two characters.
func assertionsBetween(before, after charKind) syntax.EmptyOp {
	var holds syntax.EmptyOp
	if before == lineEdge {
		holds |= syntax.EmptyBeginLine | syntax.EmptyBeginText
	}
	if after == lineEdge {
		holds |= syntax.EmptyEndLine | syntax.EmptyEndText
	}
	switch {
	case before == wideChar || after == wideChar:
		return holds | syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary
	case (before == wordChar) != (after == wordChar):
		return holds | syntax.EmptyWordBoundary
	}
	return holds | syntax.EmptyNoWordBoundary
}

// state is the meaning of one state of an automaton.
type state struct {
	// threads are the instructions at which matches that have begun go on, sorted.
	threads []uint32
	before  charKind
}

// automatonBuilder makes the states of an automaton, the nearest to the start first.
type automatonBuilder struct {
	program *syntax.Prog
	// reads holds, for each instruction, the bytes that may start a character that it matches.
	reads   [][256]bool
	states  []state
	numbers map[string]uint32
	steps   int
	visited []bool
}

// newAutomaton returns nil if the expression is too large.
func newAutomaton(re *syntax.Regexp) *automaton {
	program, err := syntax.Compile(re.Simplify())
	if err != nil || len(program.Inst) > maxStates {
		return nil
	}
	b := &automatonBuilder{program: program, numbers: map[string]uint32{}, visited: make([]bool, len(program.Inst))}
	for i := range program.Inst {
		b.reads = append(b.reads, firstBytes(&program.Inst[i]))
	}
	b.states = []state{{}} // the place of matched
	b.number(state{before: lineEdge})
	alike := b.alikeBytes()
	next := make([]uint32, lineStart)
	for i := 1; i < len(b.states); i++ {
		row := len(next)
		for c, first := range alike {
			if int(first) < c {
				next = append(next, next[row+int(first)])
			} else {
				next = append(next, b.step(b.states[i], first))
			}
		}
	}
	return &automaton{next}
}

// firstBytes returns the bytes that may start a character that an instruction matches.
func firstBytes(inst *syntax.Inst) (set [256]bool) {
	if !readsChar(inst) {
		return set
	}
	for c := range rune(utf8.RuneSelf) {
		set[c] = inst.MatchRune(c)
	}
	ranges := inst.Rune
	if inst.MatchRune(utf8.RuneError) { // Go reads any byte that is not UTF-8 as this character.
		for c := utf8.RuneSelf; c < len(set); c++ {
			set[c] = true
		}
	}
	if len(ranges) == 1 {
		first := ranges[0]
		ranges = []rune{first, first}
		for r := unicode.SimpleFold(first); r != first && syntax.Flags(inst.Arg)&syntax.FoldCase != 0; r = unicode.SimpleFold(r) {
			ranges = append(ranges, r, r)
		}
	}
	for pair := range slices.Chunk(ranges, 2) {
		for c := leadByte(max(pair[0], utf8.RuneSelf)); c <= leadByte(pair[1]); c++ {
			set[c] = true
		}
	}
	return set
}

func readsChar(inst *syntax.Inst) bool {
	return inst.Op == syntax.InstRune || inst.Op == syntax.InstRune1 || inst.Op == syntax.InstRuneAny || inst.Op == syntax.InstRuneAnyNotNL
}

// leadByte returns the first byte of a character in UTF-8. Unlike an encoder, it keeps surrogates in order.
func leadByte(r rune) int {
	switch {
	case r < utf8.RuneSelf:
		return int(r)
	case r < 0x800:
		return 0xC0 | int(r>>6)
	case r < 0x10000:
		return 0xE0 | int(r>>12)
	}
	return 0xF0 | int(r>>18)
}

// alikeBytes maps each byte to the lowest one that leads from every state to the same state as it does.
func (b *automatonBuilder) alikeBytes() (alike [256]byte) {
	lowest := map[string]byte{}
	for c := range alike {
		key := []byte{byte(kindOf(byte(c))), bit(c == '\r'), bit(utf8.RuneStart(byte(c)))}
		for i := range b.reads {
			key = append(key, bit(b.reads[i][c]))
		}
		if _, known := lowest[string(key)]; !known {
			lowest[string(key)] = byte(c)
		}
		alike[c] = lowest[string(key)]
	}
	return alike
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// step returns the state after a byte.
func (b *automatonBuilder) step(from state, c byte) uint32 {
	if c == '\r' { // It may be the start of the line's ending.
		if _, match := b.follow(from, lineEdge); match {
			return matched
		}
	}
	to := state{before: kindOf(c)}
	waiting, match := b.follow(from, to.before)
	if match {
		return matched
	}
	if c == '\n' {
		return lineStart
	}
	if !utf8.RuneStart(c) { // Unless it is a stray byte, the threads have passed its character already.
		to.threads = slices.Clone(from.threads)
	}
	for _, pc := range waiting {
		if b.reads[pc][c] {
			to.threads = append(to.threads, b.program.Inst[pc].Out)
		}
	}
	slices.Sort(to.threads)
	to.threads = slices.Compact(to.threads)
	return b.number(to)
}

// follow runs a state's threads, and a new one, up to the instructions that read a character.
// It reports whether one of them comes to the end of the expression instead.
func (b *automatonBuilder) follow(from state, after charKind) (waiting []uint32, match bool) {
	holds := assertionsBetween(from.before, after)
	clear(b.visited)
	for pending := append([]uint32{uint32(b.program.Start)}, from.threads...); len(pending) > 0; b.steps++ {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if b.visited[pc] {
			continue
		}
		b.visited[pc] = true
		switch inst := &b.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			waiting = append(waiting, pc)
		}
	}
	return waiting, false
}

// number returns the number of a state, which it adds if it is new.
func (b *automatonBuilder) number(s state) uint32 {
	key := []byte{byte(s.before)}
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	number, known := b.numbers[string(key)]
	if known {
		return number
	}
	if len(b.states) == maxStates || b.steps > maxSteps {
		return matched
	}
	number = uint32(len(b.states)) * 256
	b.numbers[string(key)] = number
	b.states = append(b.states, s)
	return number
}
