package changeset

import (
	"fmt"
	"slices"

	"kazma/core/patch"
)

// Restore returns the changes that take back part of the result of Since: one
// file of it, or one hunk of that file if hunk is not 0.
func Restore(since Set, name string, hunk int) (Set, error) {
	incidental := since.Incidental()
	chosen := slices.DeleteFunc(slices.Clone(since), func(c Change) bool {
		// A folder that was made for the file goes with it, if it ends up empty.
		madeFor := incidental(c) && c.Before == nil && len(name) > len(c.Path) && name[:len(c.Path)+1] == c.Path+"/"
		return c.Path != name && !madeFor
	})
	at := slices.IndexFunc(chosen, func(c Change) bool { return c.Path == name })
	if at < 0 {
		return nil, nil
	}
	if hunk != 0 {
		c := chosen[at]
		count := Set{c}.Describe()[0].Count
		if hunk < 1 || hunk > count {
			return nil, fmt.Errorf("%s has no hunk %d: its hunks are 1 to %d; review the checkpoint to see them", name, hunk, count)
		}
		if count > 1 {
			rest := patch.Select(c.Before.Data, c.After.Data, func(i int) bool { return i != hunk-1 })
			chosen[at].Before = &File{Mode: c.After.Mode, Data: rest}
		}
	}
	return chosen.Reverse(), nil
}
