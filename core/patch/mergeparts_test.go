package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestMergePartsLeaveOnlyTheConflictsOpen(t *testing.T) {
	_, parts, err := MergeOrParts([]byte("a\r\nb\r\nc\r\nd\r\ne"), []byte("A\r\nb\r\nc1\r\nd\r\ne1"), []byte("a\r\nb\r\nc2\r\nd\r\ne2"))
	want := []MergePart{{false, "A\r\nb\r\n", "A\r\nb\r\n"}, {true, "c1\r\n", "c2\r\n"}, {false, "d\r\n", "d\r\n"}, {true, "e1", "e2"}}
	if err != nil || !slices.Equal(parts, want) {
		t.Errorf("got %+v, %v", parts, err)
	}
}

func TestMergePartsLoseNoNewLine(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var base strings.Builder
		var sides [2]strings.Builder
		for i := range 30 {
			line := fmt.Sprintf("line %d\n", i%(3+int(seed%40)))
			base.WriteString(line)
			for side := range sides {
				kind := rng.IntN(14)
				if kind > 1 {
					sides[side].WriteString(line)
				}
				if kind == 1 || kind == 2 {
					fmt.Fprintf(&sides[side], "new %d %d\n", side, i)
				}
			}
		}
		texts := [3][]byte{[]byte(base.String()), []byte(sides[0].String()), []byte(sides[1].String())}
		whole, parts, err := MergeOrParts(texts[0], texts[1], texts[2])
		settled := [2]string{string(whole), string(whole)}
		for _, part := range parts {
			settled[0] += part.Current
			settled[1] += part.Proposed
		}
		merged, conflict := Merge(texts[0], texts[1], texts[2])
		hasConflict := slices.ContainsFunc(parts, func(p MergePart) bool { return p.Conflict })
		if err != nil || hasConflict != (conflict != nil) || conflict == nil && string(merged) != settled[0] {
			t.Fatalf("seed %d: %+v, %v; Merge gives %q, %v", seed, parts, err, merged, conflict)
		}
		for side := range sides {
			for line := range strings.Lines(sides[side].String()) {
				if strings.HasPrefix(line, "new") && strings.Count(settled[side], line) != 1 {
					t.Fatalf("seed %d: %q is not once in %q", seed, line, settled[side])
				}
			}
		}
	}
}
