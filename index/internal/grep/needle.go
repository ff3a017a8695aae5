package grep

import (
	"bytes"
	"strings"
)

// caseBit is the bit in which upper and lower case differ in ASCII. Setting it in every byte
// makes a comparison ignore case. It also makes a few other bytes compare equal, so each
// candidate is verified afterwards.
const caseBit = 0x20

// shortText is the length, about one line, up to which bytes.Index is quicker than the search for a pair of bytes.
const shortText = 64

// needle is a string to find. A search first looks for its two rarest bytes at the right
// distance from each other, which rules out most positions.
type needle struct {
	text          string // in lower case if fold
	bytes         []byte // the same
	fold          bool   // ASCII letters match in either case
	first, second int    // offsets of the rare bytes
	grams         []uint32
}

func newNeedle(text string, fold bool) needle {
	if fold {
		lowered := []byte(text)
		for i, c := range lowered {
			lowered[i] = lower(c)
		}
		text = string(lowered)
	}
	n := needle{text: text, bytes: []byte(text), fold: fold, grams: gramsOf(text)}
	for i := range len(text) {
		if rarity(text[i]) > rarity(text[n.first]) {
			n.first = i
		}
	}
	// Prefer a second byte that is not next to the first. Adjacent bytes often occur together,
	// as "or" does, and so rule out less.
	best := -1
	for i := range len(text) {
		worth := rarity(text[i]) + 8*min(max(i-n.first, n.first-i), 3)
		if i != n.first && worth > best {
			n.second, best = i, worth
		}
	}
	return n
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | caseBit
	}
	return c
}

// rarity ranks a byte by how seldom source code holds it.
func rarity(c byte) int {
	const commonFirst = " e\tt0rna,sio.clx)(dupf/m1_=g\"h2:vb{}ASETRy34C6OIw8NPM-LkD5*F79U[]VB"
	if i := strings.IndexByte(commonFirst, c); i >= 0 {
		return i
	}
	if c >= 0xC0 {
		return 0 // in text that has lead bytes at all, they are the most common
	}
	return len(commonFirst)
}

// index returns the offset of the first occurrence at or after from, or len(data).
func (n *needle) index(data []byte, from int) int {
	starts := len(data) - len(n.text) + 1
	if !n.fold && from < starts && len(data)-from <= shortText {
		if i := bytes.Index(data[from:], n.bytes); i >= 0 {
			return from + i
		}
		return len(data)
	}
	for from < starts {
		a := data[from+n.first : starts+n.first]
		b := data[from+n.second : starts+n.second]
		var skip int
		if len(n.text) == 1 && !n.fold {
			skip = bytes.IndexByte(a, n.text[0])
		} else {
			skip = indexPair(a, b, n.text[n.first], n.text[n.second], n.fold)
		}
		if skip < 0 {
			break
		}
		from += skip
		if n.matches(data[from : from+len(n.text)]) {
			return from
		}
		from++
	}
	return len(data)
}

func (n *needle) matches(data []byte) bool {
	if !n.fold {
		return string(data) == n.text
	}
	for i, c := range data {
		if lower(c) != n.text[i] {
			return false
		}
	}
	return true
}

// indexPair returns the first i at which a[i] is x and b[i] is y, or -1.
func indexPair(a, b []byte, x, y byte, fold bool) int {
	var mask byte
	if fold {
		mask = caseBit
	}
	x |= mask
	y |= mask
	b = b[:len(a)]
	for i := skipToPair(a, b, x, y, mask); i < len(a); i++ {
		if a[i]|mask == x && b[i]|mask == y {
			return i
		}
	}
	return -1
}

// hasKelvinOrLongS reports whether data holds the Kelvin sign or the long s, the
// only letters outside ASCII that fold to letters inside it.
func hasKelvinOrLongS(data []byte) bool {
	return bytes.Contains(data, []byte("\u212a")) || bytes.Contains(data, []byte("\u017f"))
}
