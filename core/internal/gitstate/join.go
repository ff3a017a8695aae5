package gitstate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kazma/core/changeset"
)

// Join adds up what several commands did to a repository, one after another. It fails if someone
// else moved HEAD or one of its branches between two commands that did, since going back to the
// start would then drop their commits too. Any other key that someone else changed starts from their value.
func Join(steps []changeset.Set) (changeset.Set, error) {
	joined := map[string]changeset.Change{}
	for _, step := range steps {
		for _, c := range step {
			earlier, found := joined[c.Path]
			switch {
			case found && value(earlier.After) == value(c.Before):
				c.Before = earlier.Before
			case found && (c.Path == Head || isBranch(c.Path)):
				return nil, fmt.Errorf("something else moved %s between two commands", strings.TrimPrefix(c.Path, branchPrefix))
			}
			joined[c.Path] = c
		}
	}
	return slices.SortedFunc(maps.Values(joined), func(a, b changeset.Change) int { return cmp.Compare(a.Path, b.Path) }), nil
}
