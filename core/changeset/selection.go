package changeset

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"kazma/core/patch"
)

// Selection is a part of one file's change. It maps the number of a hunk, counted
// from 1 in the file, to indexes into that hunk's Lines. No indexes mean the whole hunk.
// A nil Selection is the whole change of the file, with its mode.
type Selection map[int][]int

// has returns a test for a line of a hunk, both given as patch.Select gives them.
func (s Selection) has() func(hunk, line int) bool {
	type place struct{ hunk, line int }
	chosen := map[place]bool{}
	for number, lines := range s {
		for _, line := range lines {
			chosen[place{number - 1, line}] = true
		}
	}
	return func(hunk, line int) bool {
		lines, found := s[hunk+1]
		return found && (len(lines) == 0 || line < 0 || chosen[place{hunk, line}])
	}
}

// revert returns after with the selected lines as they were in before.
func (s Selection) revert(before, after []byte) []byte {
	has := s.has()
	return patch.Select(before, after, func(hunk, line int) bool { return !has(hunk, line) })
}

// divisible reports whether a part of the change means anything: each side that exists must be a file in memory.
func (c Change) divisible() bool {
	inMemory := func(f *File) bool { return f == nil || f.IsRegular() && !f.IsBlob() }
	return inMemory(c.Before) && inMemory(c.After)
}

// Apply returns the state before, with only a part of the change made in it.
func (c Change) Apply(part Selection) *File {
	if part == nil || !c.divisible() {
		return c.After
	}
	return c.holding(patch.Select(c.Before.Content(), c.After.Content(), part.has()), cmp.Or(c.Before, c.After).Mode)
}

// Revert returns the state after, with a part of the change taken back.
func (c Change) Revert(part Selection) *File {
	if part == nil || !c.divisible() {
		return c.Before
	}
	return c.holding(part.revert(c.Before.Content(), c.After.Content()), cmp.Or(c.After, c.Before).Mode)
}

// holding returns a state between the two of the change. A created or deleted file that has no line left does not exist.
func (c Change) holding(data []byte, mode fs.FileMode) *File {
	if len(data) == 0 && (c.Before == nil || c.After == nil) {
		return nil
	}
	return &File{Mode: mode, Data: data}
}

// Revert returns the changes that take back a part of one path's change. It is
// empty if the set does not change that path.
func (s Set) Revert(path string, part Selection) Set {
	incidental := s.Incidental()
	chosen := slices.DeleteFunc(slices.Clone(s), func(c Change) bool {
		// A folder that was made for the file goes with it, if it ends up empty.
		madeForFile := incidental(c) && c.Before == nil && strings.HasPrefix(path, c.Path+"/")
		return c.Path != path && !madeForFile
	})
	at := slices.IndexFunc(chosen, func(c Change) bool { return c.Path == path })
	if at < 0 {
		return nil
	}
	chosen[at].Before = chosen[at].Revert(part)
	return chosen.Reverse()
}
