package grep

import (
	"bytes"
	"io"
	"strings"
)

// slabSize is how much text is allocated at once. A hit that is kept holds on to that much.
const slabSize = 8 << 10

// Match is one matching line.
type Match struct {
	Line int
	// Text is the line without its ending.
	Text string
	// Ranges are the byte offsets of the matches in Text.
	Ranges [][2]int
}

// Scanner holds the buffers of one goroutine. The zero value is ready to use.
type Scanner struct {
	buf    []byte
	ranges [][2]int        // Each match gets a slice of this, to save an allocation for each line.
	texts  strings.Builder // Each match gets a slice of this too.
	bits   []uint64
	lanes  [lanes]lane
}

// Scan calls each for the matching lines of a file, until each returns false. If spans is not
// nil, it must come from a filter of this version of the file, and only those parts are read.
func (s *Scanner) Scan(p *Pattern, file io.ReaderAt, size int64, spans []Span, each func(Match) bool) {
	if spans == nil {
		line := 1
		_ = s.chunks(file, size, func(c chunk) bool { // a file that cannot be read to its end has fewer lines
			more := s.scan(p, c.data, line, each)
			if !c.last {
				line += bytes.Count(c.data, newline())
			}
			return more
		})
		return
	}
	for ; len(spans) > 0; spans = spans[1:] {
		joined := spans[0]
		for len(spans) > 1 && joined.Size < chunkSize/2 && spans[1].Offset == joined.Offset+joined.Size {
			spans = spans[1:]
			joined.Size += spans[0].Size
		}
		buf := s.buffer(int(joined.Size))
		n, _ := file.ReadAt(buf, int64(joined.Offset)) // a file cut short has fewer lines
		if !s.scan(p, buf[:n], int(joined.Line), each) {
			return
		}
	}
}

func newline() []byte { return []byte{'\n'} }

// scan searches whole lines, of which the first has the given number.
func (s *Scanner) scan(p *Pattern, data []byte, line int, each func(Match) bool) bool {
	if p.automaton != nil {
		return s.scanWithAutomaton(p, data, line, each)
	}
	if p.prefilter == nil || p.foldsOutsideASCII && hasKelvinOrLongS(data) {
		for text := range bytes.Lines(data) {
			if !s.matchLine(p, bytes.TrimSuffix(text, newline()), line, false, each) {
				return false
			}
			line++
		}
		return true
	}
	var next [maxAlternatives]int // one past where each needle is next known to be
	for from := 0; ; line++ {
		at := len(data)
		for i := range p.prefilter {
			if next[i] <= from {
				next[i] = p.prefilter[i].index(data, from) + 1
			}
			at = min(at, next[i]-1)
		}
		if at == len(data) {
			return true
		}
		start := from + bytes.LastIndexByte(data[from:at], '\n') + 1
		line += bytes.Count(data[from:start], newline())
		end := len(data)
		if i := bytes.IndexByte(data[at:], '\n'); i >= 0 {
			end = at + i
		}
		if !s.matchLine(p, data[start:end], line, true, each) {
			return false
		}
		from = end + 1
	}
}

func (s *Scanner) scanWithAutomaton(p *Pattern, data []byte, line int, each func(Match) bool) bool {
	p.automaton.findLines(data, &s.lanes)
	counted := 0
	for _, lane := range s.lanes {
		for _, at := range lane.found {
			start := bytes.LastIndexByte(data[:at], '\n') + 1
			line += bytes.Count(data[counted:start], newline())
			counted = start
			if !s.matchLine(p, bytes.TrimSuffix(data[start:endOfLine(data, at)], newline()), line, false, each) {
				return false
			}
		}
	}
	return true
}

// matchLine reports the line if it matches, and returns whether to go on.
func (s *Scanner) matchLine(p *Pattern, text []byte, line int, plain bool, each func(Match) bool) bool {
	text = bytes.TrimSuffix(text, []byte{'\r'})
	if cap(s.ranges) == 0 {
		s.ranges = make([][2]int, 0, 256)
	}
	ranges := p.ranges(s.ranges, text, plain)
	n := len(ranges)
	if n == 0 {
		return true
	}
	s.ranges = ranges[n:]
	if s.texts.Cap()-s.texts.Len() < len(text) {
		s.texts.Reset()
		s.texts.Grow(max(len(text), slabSize))
	}
	s.texts.Write(text)
	return each(Match{Line: line, Text: s.texts.String()[s.texts.Len()-len(text):], Ranges: ranges[:n:n]})
}
