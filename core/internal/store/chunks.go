package store

import "iter"

// Content above maxChunk is cut where its own bytes say, not at fixed offsets,
// so an edit changes the chunk around it and shares the rest with the version
// before. The cuts are not part of the format: any cuts read back alike.
const (
	minChunk = 4 << 10
	maxChunk = 64 << 10
	cutBits  = 14 // one cut in 16 KiB, on average, after minChunk
)

func chunks(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(data) > 0 {
			n := nextCut(data[:min(len(data), maxChunk)])
			if !yield(data[:n]) {
				return
			}
			data = data[n:]
		}
	}
}

// nextCut rolls a hash of the last 64 bytes over data and stops where its top
// bits are zero.
func nextCut(data []byte) int {
	const spread = 0x9e3779b97f4a7c15
	var hash uint64
	for i := minChunk; i < len(data); i++ {
		mixed := (uint64(data[i]) + 1) * spread
		hash = hash<<1 + (mixed ^ mixed>>29)
		if hash>>(64-cutBits) == 0 {
			return i + 1
		}
	}
	return len(data)
}
