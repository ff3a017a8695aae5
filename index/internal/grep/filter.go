package grep

import (
	"bytes"
	"io"
	"math/bits"
	"slices"
)

const (
	// blockSize is roughly how much text one bit set covers. A large file contains nearly every
	// trigram somewhere, but each of its blocks contains few.
	blockSize = 8 << 10
	hashBits  = 16
	// maxFiltered is the size past which a file is always read: one that large
	// is mostly a log, and would be filtered again at each append.
	maxFiltered = 32 << 20
)

// Filter records which trigrams each block of a file may hold, ignoring case.
type Filter struct {
	blocks  []block
	decoded bool // offsets do not apply to the file's bytes
}

type block struct {
	// bits has one bit for each trigram's hash, modulo its length, which is a power of two.
	bits               []uint64
	offset, size, line uint32
}

func hash(gram uint32) uint32 { return (gram<<8 | caseBit*0x01010100) * 0x9E3779B1 >> (32 - hashBits) }

func trigrams(text string) []uint32 {
	var grams []uint32
	var gram uint32
	for i := range len(text) {
		gram = gram<<8 | uint32(text[i])
		if i >= 2 {
			grams = append(grams, hash(gram))
		}
	}
	return grams
}

// Filter summarises a file. It returns nil for one that is always to be read.
func (s *Scanner) Filter(file io.ReaderAt, size int64) *Filter {
	if size > maxFiltered {
		return nil
	}
	f := &Filter{}
	line := 1
	s.chunks(file, size, func(c chunk) bool {
		f.decoded = c.offset < 0
		for data := c.data; len(data) > 0; {
			n := len(data)
			if n > blockSize*3/2 {
				if i := bytes.IndexByte(data[blockSize:], '\n'); i >= 0 {
					n = blockSize + i + 1
				}
			}
			f.blocks = append(f.blocks, block{s.summarise(data[:n]), uint32(c.offset), uint32(n), uint32(line)})
			line += bytes.Count(data[:n], newline())
			c.offset += int64(n)
			data = data[n:]
		}
		return true
	})
	return f
}

// summarise sets a bit for each trigram. It then halves the set, by combining its two halves
// with OR, for as long as few bits are set.
func (s *Scanner) summarise(data []byte) []uint64 {
	if hasKelvinOrLongS(data) {
		return []uint64{^uint64(0)} // these match ASCII letters, but share no trigram with them
	}
	if s.bits == nil {
		s.bits = make([]uint64, 1<<hashBits/64)
	}
	set := s.bits[:min(len(s.bits), 1<<bits.Len(uint(len(data)/8)))]
	clear(set)
	mask := uint32(len(set) - 1)
	var gram uint32
	for _, c := range data {
		gram = gram<<8 | uint32(c)
		h := hash(gram)
		set[h>>6&mask] |= 1 << (h & 63)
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

// MayMatch reports whether the file could hold a match. A nil filter rules nothing out.
func (f *Filter) MayMatch(p *Pattern) bool {
	if f == nil {
		return true
	}
	for i := range f.blocks {
		if f.blocks[i].mayMatch(p) {
			return true
		}
	}
	return false
}

func (b *block) mayMatch(p *Pattern) bool {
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

func (b *block) hasAll(grams []uint32) bool {
	mask := uint32(len(b.bits) - 1)
	for _, h := range grams {
		if b.bits[h>>6&mask]&(1<<(h&63)) == 0 {
			return false
		}
	}
	return true
}
