package rope

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAgreesWithAString(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	parts := []string{"", "x", "\n", "\r\n", "\r", strings.Repeat("long ", 5000), strings.Repeat("a line\n", 4000)}
	want := ""
	text := New("")
	for range 400 {
		from := rng.IntN(len(want) + 1)
		to := min(from+rng.IntN(1<<rng.IntN(18)), len(want))
		s := parts[rng.IntN(len(parts))]
		old := text
		wantOld := want
		want = want[:from] + s + want[to:]
		text = text.Replace(from, to, s)
		if text.String() != want || string(old.Bytes()) != wantOld || text.Lines() != strings.Count(want, "\n")+1 {
			t.Fatalf("wrong after replacing %d to %d", from, to)
		}
		at := rng.IntN(len(want) + 1)
		start := strings.LastIndexByte(want[:at], '\n') + 1
		content, _, ended := strings.Cut(want[start:], "\n")
		if ended {
			content = strings.TrimSuffix(content, "\r")
		}
		if l := text.LineAt(at); l.Start != start || l.String() != content {
			t.Fatalf("line at %d is %d to %d, want it to start at %d", at, l.Start, l.End, start)
		}
	}
}
