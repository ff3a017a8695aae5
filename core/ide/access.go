package ide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// Access lists and changes what tools may do without asking: grants, extra roots and rules.
type Access struct {
	policy workspace.Policy
	space  *store.Space
	config config.Config
}

// Grants returns the extra roots, which never expire, and the one-hour grants that still hold.
func (a Access) Grants(ctx context.Context) ([]Grant, error) { return a.space.Grants(ctx) }

// AddRoot lets tools reach a folder outside the workspace until it is revoked.
// It returns the root as stored.
func (a Access) AddRoot(ctx context.Context, root Grant) (Grant, error) {
	root, err := a.checkRoot(root)
	if err != nil {
		return root, err
	}
	return root, a.space.Update(ctx, func(tx *store.Tx) error { return addRoot(tx, root) })
}

// SetRoots replaces all extra roots, or none if one of them is refused.
func (a Access) SetRoots(ctx context.Context, roots []Grant) error {
	old, err := a.Grants(ctx)
	if err != nil {
		return err
	}
	return a.space.Update(ctx, func(tx *store.Tx) error {
		for _, grant := range old {
			if grant.Expires.IsZero() {
				if err := revoke(tx, grant); err != nil {
					return err
				}
			}
		}
		for _, root := range roots {
			root, err := a.checkRoot(root)
			if err == nil {
				err = addRoot(tx, root)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (a Access) checkRoot(root Grant) (Grant, error) {
	mode, err := workspace.ParseMode(cmp.Or(root.Mode, string(workspace.Read)))
	if err != nil {
		return root, err
	}
	program, err := os.Executable()
	if err != nil {
		return root, err
	}
	path, err := a.policy.ExtraRoot(a.config.ExpandHome(root.Path), program)
	return Grant{Path: path, Mode: string(mode), Label: cmp.Or(root.Label, filepath.Base(path))}, err
}

func addRoot(tx *store.Tx, root Grant) error {
	return errors.Join(tx.AddGrant(root), tx.Log(0, approval.User, "granted", root.Mode+" access to "+root.Path))
}

func revoke(tx *store.Tx, grant Grant) error {
	return errors.Join(tx.RemoveGrant(grant.ID), tx.Log(0, approval.User, "revoked", grant.Mode+" access to "+grant.Path))
}

// Revoke removes the extra roots and grants with the given ID or path.
func (a Access) Revoke(ctx context.Context, which string) error {
	grants, err := a.Grants(ctx)
	if err != nil {
		return err
	}
	path := filepath.Clean(a.config.ExpandHome(which))
	resolved, _ := filepath.EvalSymlinks(path) // the folder may be gone
	grants = slices.DeleteFunc(grants, func(g Grant) bool { return g.ID.String() != which && g.Path != path && g.Path != resolved })
	if len(grants) == 0 {
		return fmt.Errorf("%s is no extra root or grant of this workspace; `kazma workspace roots` lists them", which)
	}
	return a.space.Update(ctx, func(tx *store.Tx) (err error) {
		for _, grant := range grants {
			err = errors.Join(err, revoke(tx, grant))
		}
		return err
	})
}

// Rules returns the workspace's "always allow" rules.
func (a Access) Rules(ctx context.Context) ([]Rule, error) { return a.space.Rules(ctx) }

// RemoveRule revokes a rule, so that its commands ask again.
func (a Access) RemoveRule(ctx context.Context, id ID) error {
	return a.space.Update(ctx, func(tx *store.Tx) error {
		words, err := tx.RemoveRule(id)
		if errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("this workspace has no rule %s; `kazma workspace rules` lists them", id)
		}
		return errors.Join(err, tx.Log(0, approval.User, "revoked", "always allow "+words))
	})
}
