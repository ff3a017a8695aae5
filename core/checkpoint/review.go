package checkpoint

import (
	"bytes"
	"fmt"
	"slices"

	"kazma/core/patch"
	"kazma/core/store"
	"kazma/core/workspace"
)

// Since returns how the paths of a checkpoint have changed since it was taken:
// Before is what it saved and After what is there now.
func Since(guard *workspace.Guard, checkpointed []store.Change, mode workspace.Mode) ([]store.Change, error) {
	var changes []store.Change
	for _, c := range Flatten(checkpointed) {
		target, err := guard.Exact(c.Path, mode)
		if err != nil {
			return nil, err
		}
		current, err := Current(guard, target, c)
		if err != nil {
			return nil, err
		}
		for _, since := range Transition(c.Path, withOwnEndings(c, current), current) {
			since.Relinked = c.Relinked
			changes = append(changes, since)
		}
	}
	return changes, nil
}

// withOwnEndings returns the saved file with the line endings that the file
// has been given since, unless converting them was the card's own doing.
func withOwnEndings(c store.Change, current *store.File) *store.File {
	if !IsRegular(c.Before) || !IsRegular(current) || c.Before.IsBlob() || current.IsBlob() {
		return c.Before
	}
	if IsRegular(c.After) && !bytes.Equal(patch.MatchEndings(c.Before.Data, c.After.Data), c.Before.Data) {
		return c.Before
	}
	return &store.File{Mode: c.Before.Mode, Data: patch.MatchEndings(c.Before.Data, current.Data)}
}

// Review describes the result of Since, with hunks numbered from 1 in each file.
func Review(since []store.Change) []Diff {
	diffs := Describe(since)
	for i := range diffs {
		diffs[i].First = 1
		diffs[i].Editable = false
	}
	return diffs
}

// Restore returns the changes that take back part of the result of Since: one
// file of it, or one hunk of that file if hunk is not 0.
func Restore(since []store.Change, name string, hunk int) ([]store.Change, error) {
	incidental := Incidental(since)
	chosen := slices.DeleteFunc(slices.Clone(since), func(c store.Change) bool {
		// A folder that was made for the file goes with it, if it ends up empty.
		madeFor := incidental(c) && c.Before == nil && len(name) > len(c.Path) && name[:len(c.Path)+1] == c.Path+"/"
		return c.Path != name && !madeFor
	})
	at := slices.IndexFunc(chosen, func(c store.Change) bool { return c.Path == name })
	if at < 0 {
		return nil, nil
	}
	if hunk != 0 {
		c := chosen[at]
		count := Describe([]store.Change{c})[0].Count
		if hunk < 1 || hunk > count {
			return nil, fmt.Errorf("%s has no hunk %d: its hunks are 1 to %d; review the checkpoint to see them", name, hunk, count)
		}
		if count > 1 {
			rest := patch.Select(c.Before.Data, c.After.Data, func(i int) bool { return i != hunk-1 })
			chosen[at].Before = &store.File{Mode: c.After.Mode, Data: rest}
		}
	}
	return Reverse(chosen), nil
}
