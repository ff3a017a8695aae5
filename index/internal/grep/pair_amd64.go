package grep

// skipToPair returns an offset before which no i has a[i]|mask == x and
// b[i]|mask == y: that of the first such i, or one near the end. It compares 32
// bytes at a time with SSE2, which every amd64 has. b is at least as long as a.
//
//go:noescape
func skipToPair(a, b []byte, x, y, mask byte) int
