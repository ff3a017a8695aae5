//go:build !amd64

package grep

import (
	"encoding/binary"
	"math/bits"
)

// skipToPair returns an offset before which no i has a[i]|mask == x and
// b[i]|mask == y: that of the first such i, or one near the end. It compares
// eight bytes at a time. b is at least as long as a.
func skipToPair(a, b []byte, x, y, mask byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	masks := ones * uint64(mask)
	xs := ones * uint64(x)
	ys := ones * uint64(y)
	i := 0
	for ; i+16 <= len(a); i += 16 {
		p, q := (*[16]byte)(a[i:i+16]), (*[16]byte)(b[i:i+16])
		low := (binary.LittleEndian.Uint64(p[:]) | masks ^ xs) | (binary.LittleEndian.Uint64(q[:]) | masks ^ ys)
		high := (binary.LittleEndian.Uint64(p[8:]) | masks ^ xs) | (binary.LittleEndian.Uint64(q[8:]) | masks ^ ys)
		low = (low - ones) &^ low & highs
		high = (high - ones) &^ high & highs
		if low|high != 0 { // marks the first zero byte
			if low != 0 {
				return i + bits.TrailingZeros64(low)/8
			}
			return i + 8 + bits.TrailingZeros64(high)/8
		}
	}
	return i
}
