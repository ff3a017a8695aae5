package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

type accessArgs struct {
	Path   string `json:"path" jsonschema:"the narrowest that will do"`
	Mode   string `json:"mode" jsonschema:"read or write"`
	Reason string `json:"reason"`
}

func requestPathAccess(ctx context.Context, c *call, args accessArgs) (approval.Plan, error) {
	mode, err := workspace.ParseMode(args.Mode)
	if err != nil {
		return approval.Plan{}, err
	}
	path, err := c.guard.Real(c.config.ExpandHome(args.Path))
	switch {
	case err != nil:
		return approval.Plan{}, err
	case c.secrets != nil && c.secrets.IsFile(ctx, c.guard.Copy.Stored(path)):
		path = c.guard.Copy.InOriginal(path)
		return approval.Plan{
			Kind:    store.PlanGrant,
			Summary: fmt.Sprintf("Allow %s access to the secret file %s", mode, path),
			Grant:   &approval.Grant{Path: path, Mode: string(mode), Reason: args.Reason, Secret: true},
		}, nil
	case filepath.Dir(path) == path:
		return approval.Plan{}, errors.New("a filesystem root cannot be granted; ask for the folder that is needed")
	case workspace.Within(c.guard.Root, path):
		return approval.Plan{}, fmt.Errorf("%s is inside the workspace and needs no grant; use it directly", path)
	}
	path = c.guard.Copy.InOriginal(path)
	return approval.Plan{
		Kind:    store.PlanGrant,
		Summary: fmt.Sprintf("Allow %s access to %s", mode, path),
		Grant:   &approval.Grant{Path: path, Mode: string(mode), Reason: args.Reason},
	}, nil
}
