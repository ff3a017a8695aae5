package patch

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestReplaceEachGivesWhatReplaceGivesInTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	made := 0
	for range 2000 {
		var text strings.Builder
		ending := []string{"\n", "\r\n"}[random.IntN(2)]
		for i := range 30 {
			fmt.Fprintf(&text, "<%d>%s", i, ending)
		}
		piece := func() string { return fmt.Sprintf("<%d>", random.IntN(34)) + []string{"", "\n"}[random.IntN(2)] }
		edits := make([]Replacement, 1+random.IntN(4))
		for i := range edits {
			edits[i] = Replacement{Old: piece(), New: []string{"", "new\nlines\n", piece()}[random.IntN(3)]}
		}
		got, ok := ReplaceEach([]byte(text.String()), edits)
		if !ok {
			continue
		}
		made++
		want := Result{Data: []byte(text.String())}
		for _, edit := range edits {
			var err error
			want, err = Replace(want.Data, edit.Old, edit.New, false)
			if err != nil {
				t.Fatalf("%q: %v", edits, err)
			}
		}
		if !bytes.Equal(got, want.Data) {
			t.Fatalf("%q gives\n%q, want\n%q", edits, got, want.Data)
		}
	}
	if made < 1000 {
		t.Errorf("only %d sets were made at once", made)
	}
}
