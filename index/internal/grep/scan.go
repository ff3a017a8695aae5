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
}

// Scan calls each for the matching lines of a file, until each returns false. If filter is not
// nil, it must describe this version of the file, and Scan reads only the blocks that it
// allows.
func (s *Scanner) Scan(p *Pattern, file io.ReaderAt, size int64, filter *Filter, each func(Match) bool) {
	if filter == nil || filter.decoded {
		line := 1
		s.chunks(file, size, func(c chunk) bool {
			more := s.scan(p, c.data, line, each)
			if !c.last {
				line += bytes.Count(c.data, newline())
			}
			return more
		})
		return
	}
	for blocks := filter.blocks; len(blocks) > 0; blocks = blocks[1:] {
		first := blocks[0]
		if !first.mayMatch(p) {
			continue
		}
		size := int(first.size)
		for len(blocks) > 1 && size < chunkSize/2 && blocks[1].mayMatch(p) {
			blocks = blocks[1:]
			size += int(blocks[0].size)
		}
		buf := s.buffer(size)
		n, _ := file.ReadAt(buf, int64(first.offset)) // a file cut short has fewer lines
		if !s.scan(p, buf[:n], int(first.line), each) {
			return
		}
	}
}

// ScanLines is Scan for when only the given lines, in rising order, can match.
func (s *Scanner) ScanLines(p *Pattern, file io.ReaderAt, size int64, only []int, each func(Match) bool) {
	line := 0
	s.chunks(file, size, func(c chunk) bool {
		for text := range bytes.Lines(c.data) {
			if len(only) == 0 {
				return false
			}
			line++
			if line == only[0] {
				only = only[1:]
				if !s.matchLine(p, bytes.TrimSuffix(text, newline()), line, false, each) {
					return false
				}
			}
		}
		return true
	})
}

func newline() []byte { return []byte{'\n'} }

// scan searches whole lines, of which the first has the given number.
func (s *Scanner) scan(p *Pattern, data []byte, line int, each func(Match) bool) bool {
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
