package checkpoint

import (
	"bytes"

	"kazma/core/changeset"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// Since returns how the paths of a checkpoint have changed since it was taken:
// Before is what it saved and After what is there now.
func Since(guard *workspace.Guard, checkpointed changeset.Set, mode workspace.Mode) (changeset.Set, error) {
	var changes changeset.Set
	for _, c := range checkpointed.Flatten() {
		target, err := guard.Exact(c.Path, mode)
		if err != nil {
			return nil, err
		}
		current, err := Current(guard, target, c)
		if err != nil {
			return nil, err
		}
		for _, since := range changeset.Transition(c.Path, withOwnEndings(c, current), current) {
			since.Relinked = c.Relinked
			changes = append(changes, since)
		}
	}
	return changes, nil
}

// withOwnEndings returns the saved file with the line endings that the file
// has been given since, unless converting them was the card's own doing.
func withOwnEndings(c changeset.Change, current *changeset.File) *changeset.File {
	if !c.Before.IsRegular() || !current.IsRegular() || c.Before.IsBlob() || current.IsBlob() {
		return c.Before
	}
	if c.After.IsRegular() && !bytes.Equal(patch.MatchEndings(c.Before.Data, c.After.Data), c.Before.Data) {
		return c.Before
	}
	return &changeset.File{Mode: c.Before.Mode, Data: patch.MatchEndings(c.Before.Data, current.Data)}
}
