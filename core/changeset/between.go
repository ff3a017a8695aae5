package changeset

import (
	"cmp"
	"maps"
	"slices"
)

// BetweenResults returns how the files that the second set gives differ from those that the first would
// have given. If a file changed between the two, that change is left out where it can be merged.
// Contents of more than most bytes are never merged.
func BetweenResults(first, second Set, most int64) Set {
	files := func(s Set) Set { return slices.DeleteFunc(slices.Clone(s), s.Incidental()).Flatten() }
	byPath := map[string]Change{}
	for _, c := range files(first) {
		byPath[c.Path] = Change{Path: c.Path, Before: c.After, After: c.Before}
	}
	for _, c := range files(second) {
		between := Change{Path: c.Path, Before: c.Before, After: c.After}
		if reversed, found := byPath[c.Path]; found {
			between.Before = MergeLater(c.Before, Change{Before: reversed.After, After: reversed.Before}, most)
		}
		byPath[c.Path] = between
	}
	maps.DeleteFunc(byPath, func(_ string, c Change) bool { return Identical(c.Before, c.After) })
	return slices.SortedFunc(maps.Values(byPath), func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
}
