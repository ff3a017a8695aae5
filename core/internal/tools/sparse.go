package tools

import (
	"fmt"
	"path"

	"kazma/core/changeset"
	"kazma/core/internal/approval"
)

// refuseLeftOut fails if one of some absent files is in the repository, and only a sparse checkout hides it.
func (c *call) refuseLeftOut(paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	repo, err := c.tree.KnownRepo()
	if err != nil {
		return nil // without git there is no sparse checkout
	}
	name, err := repo.LeftOut(c.ctx, paths)
	if name == "" {
		return err
	}
	return fmt.Errorf("%s is in the repository, but the sparse checkout leaves it out; add its folder %s with `git sparse-checkout add` first", name, path.Dir(name))
}

// refuseHiddenReplacement keeps a card from showing a file as new when it would replace a committed one.
func (c *call) refuseHiddenReplacement(changes changeset.Set) error {
	if c.caller.Source == approval.User {
		return nil // a refused save would lose what the user typed
	}
	var created []string
	for _, change := range changes {
		if change.After != nil && !change.After.IsFolder() && (change.Before == nil || change.From != "") {
			created = append(created, change.Path)
		}
	}
	return c.refuseLeftOut(created...)
}
