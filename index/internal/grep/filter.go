package grep

import (
	"bytes"
	"io"
	"math/bits"
	"slices"
)

const (
	// blockSize is roughly how much text one bit set covers. A large file contains nearly every
	// gram somewhere, but each of its blocks contains few.
	blockSize = 8 << 10
	hashBits  = 16
	// MaxWords is the length of the largest bit set.
	MaxWords = 1 << hashBits / 64
	// maxGramPlaces is at how many places in a needle grams are looked up. More would rule out little else.
	maxGramPlaces = 20
	// maxFiltered is the size past which a file is always read: one that large
	// is mostly a log, and would be filtered again at each append.
	maxFiltered = 32 << 20
)

// Filter records which grams each block of a file may hold, ignoring case. That of a binary file has no blocks.
type Filter struct{ Blocks []Block }

// Span is a run of whole lines in a file. Line is the number of the first.
type Span struct{ Offset, Size, Line uint32 }

// Block is a part of a file with its grams.
type Block struct {
	Span
	// Bits has one bit for each gram's hash, modulo its length, which is a power of two up to MaxWords.
	Bits []uint64
}

// A gram is any three bytes in a row, or four ASCII letters in a row. Each trigram of a word such as
// "context" is in most blocks, so trigrams alone would rule out few. Both hashes ignore case.
func hashOfThree(last uint32) uint32 {
	return (last<<8 | caseBit*0x01010100) * 0x9E3779B1 >> (32 - hashBits)
}

func hashOfFour(last uint32) uint32 {
	return (last | caseBit*0x01010101) * 0x85EBCA6B >> (32 - hashBits)
}

func isLetter(c byte) bool { return c|caseBit-'a' < 26 }

// gramsOf returns the hashes of the grams of a text, or of an even sample of them.
func gramsOf(text string) (hashes []uint32) {
	stride := 1 + len(text)/maxGramPlaces
	var last uint32
	letters := 0
	for i := range len(text) {
		last = last<<8 | uint32(text[i])
		letters++
		if !isLetter(text[i]) {
			letters = 0
		}
		if i >= 2 && i%stride == 0 {
			hashes = append(hashes, hashOfThree(last))
		}
		if letters >= 4 && i%stride == 0 {
			hashes = append(hashes, hashOfFour(last))
		}
	}
	return hashes
}

// Filter summarises a file. It returns nil for one that is always to be read.
func (s *Scanner) Filter(file io.ReaderAt, size int64) *Filter {
	if size > maxFiltered {
		return nil
	}
	f := &Filter{}
	line := 1
	decoded := false // then offsets do not apply to the file's bytes
	err := s.chunks(file, size, func(c chunk) bool {
		decoded = c.offset < 0
		for data := c.data; len(data) > 0; {
			n := len(data)
			if n > blockSize*3/2 {
				if i := bytes.IndexByte(data[blockSize:], '\n'); i >= 0 {
					n = blockSize + i + 1
				}
			}
			f.Blocks = append(f.Blocks, Block{Span{uint32(c.offset), uint32(n), uint32(line)}, s.summarise(data[:n])})
			line += bytes.Count(data[:n], newline())
			c.offset += int64(n)
			data = data[n:]
		}
		return !decoded
	})
	if decoded || err != nil {
		return nil
	}
	return f
}

// summarise sets a bit for each gram. It then halves the set, by combining its two halves
// with OR, for as long as few bits are set.
func (s *Scanner) summarise(data []byte) []uint64 {
	if hasKelvinOrLongS(data) {
		return []uint64{^uint64(0)} // these match ASCII letters, but share no gram with them
	}
	if s.bits == nil {
		s.bits = make([]uint64, MaxWords)
	}
	set := s.bits[:min(len(s.bits), 1<<bits.Len(uint(len(data)/8)))]
	clear(set)
	mask := uint32(len(set) - 1)
	var last uint32
	letters := 0
	for _, c := range data {
		last = last<<8 | uint32(c)
		letters++
		if !isLetter(c) {
			letters = 0
		}
		three, four := hashOfThree(last), hashOfFour(last)
		if letters < 4 { // Setting one bit twice is quicker than a branch that cannot be predicted.
			four = three
		}
		set[three>>6&mask] |= 1 << (three & 63)
		set[four>>6&mask] |= 1 << (four & 63)
	}
	count := 0
	for _, word := range set {
		count += bits.OnesCount64(word)
	}
	for len(set) > 1 && count*3 < len(set)/2*64 {
		half := len(set) / 2
		for i, word := range set[half:] {
			set[i] |= word
		}
		set = set[:half]
	}
	return slices.Clone(set)
}

// Spans returns the parts of the file that could hold a match.
func (f *Filter) Spans(p *Pattern) (spans []Span) {
	for i := range f.Blocks {
		if b := &f.Blocks[i]; p.mayMatch(b) {
			spans = append(spans, b.Span)
		}
	}
	return spans
}

// Required returns the hashes of the grams that any match has: from each choice, all those of some needle.
func (p *Pattern) Required() (choices [][][]uint32) {
	for _, either := range p.required {
		var needles [][]uint32
		for i := range either {
			needles = append(needles, either[i].grams)
		}
		choices = append(choices, needles)
	}
	return choices
}

func (p *Pattern) mayMatch(b *Block) bool {
choices:
	for _, either := range p.required {
		for i := range either {
			if b.hasAll(either[i].grams) {
				continue choices
			}
		}
		return false
	}
	return true
}

func (b *Block) hasAll(grams []uint32) bool {
	mask := uint32(len(b.Bits) - 1)
	for _, h := range grams {
		if b.Bits[h>>6&mask]&(1<<(h&63)) == 0 {
			return false
		}
	}
	return true
}
