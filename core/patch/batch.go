package patch

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"strings"
)

// Replacement is one edit for ReplaceEach.
type Replacement struct{ Old, New string }

// ReplaceEach makes many edits at once, in time proportional to the size of the file plus that
// of the edits. It returns false unless the result equals that of calling Replace for each edit
// in turn. So each Old must match exactly once, the matches must not overlap, and no edit may
// create a new match of another's Old.
func ReplaceEach(content []byte, edits []Replacement) ([]byte, bool) {
	text, enc := Decode(content)
	if binaryText(text) {
		return nil, false
	}
	type match struct {
		edit int
		span [2]int
	}
	flat := convert(text, lf)
	before := suffixarray.New(flat)
	matches := make([]match, len(edits))
	for i, edit := range edits {
		old := toLF(edit.Old)
		found := before.Lookup([]byte(old), 2)
		if len(found) != 1 || old == toLF(edit.New) || strings.HasPrefix(edit.Old, bom) || strings.HasPrefix(edit.New, bom) {
			return nil, false
		}
		matches[i] = match{i, [2]int{found[0], found[0] + len(old)}}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(a.span[0], b.span[0]) })
	spans := make([][2]int, len(matches))
	for i, m := range matches {
		if i > 0 && m.span[0] < spans[i-1][1] {
			return nil, false
		}
		spans[i] = m.span
	}
	out := splice(text, len(flat) != len(text), spans, func(i int) []byte { return []byte(edits[matches[i].edit].New) })

	// If an Old occurs in the result outside its own New, another edit created that match.
	after := suffixarray.New(convert(out, lf))
	for _, edit := range edits {
		old := toLF(edit.Old)
		own := strings.Count(toLF(edit.New), old)
		if len(after.Lookup([]byte(old), own+1)) > own {
			return nil, false
		}
	}
	if enc.checkChange(text, out) != nil {
		return nil, false
	}
	return enc.Encode(out), true
}
