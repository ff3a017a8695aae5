package grep

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// The lengths straddle the 16 and 32 bytes that are compared at once.
func TestNeedleAgreesWithIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(n int) string {
		data := make([]byte, n)
		for i := range data {
			data[i] = "aAbB@`\x00 "[random.IntN(8)] // the last two pairs differ in the case bit too
		}
		return string(data)
	}
	for range 20_000 {
		data := text(random.IntN(130))
		sought := text(1 + random.IntN(4))
		fold := random.IntN(2) == 0
		from := random.IntN(len(data) + 1)
		n := newNeedle(sought, fold)
		got := n.index([]byte(data), from)
		if fold {
			data = strings.ToLower(data)
			sought = strings.ToLower(sought)
		}
		want := len(data)
		if i := strings.Index(data[from:], sought); i >= 0 {
			want = from + i
		}
		if got != want {
			t.Fatalf("%q in %q from %d, fold %v: got %d, want %d", sought, data, from, fold, got, want)
		}
	}
}
