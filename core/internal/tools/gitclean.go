package tools

import (
	"context"
	"errors"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/remedy"
	"kazma/gitread"
)

type cleanArgs struct {
	Paths []string `json:"paths,omitempty" jsonschema:"default: all"`
}

// gitClean deletes the files itself, so they are checkpointed and can be chosen one by one.
func gitClean(ctx context.Context, c *call, args cleanArgs) (approval.Plan, error) {
	g, err := c.git(ctx)
	if err != nil {
		return approval.Plan{}, err
	}
	// An entry that ends in "/" is another repository, which git clean spares too.
	entries, err := g.entries(args.Paths, func(e gitread.Entry) bool { return e.Untracked && !e.Submodule && !strings.HasSuffix(e.Path, "/") })
	if err != nil {
		return approval.Plan{}, err
	}
	if len(entries) == 0 {
		return approval.Plan{}, &remedy.Error{
			Cause:  errors.New("there are no untracked files to remove there"),
			Person: "; ignored files are left alone",
			Model:  "; ignored files are left alone, and file_delete removes them",
		}
	}
	d := c.draft()
	var paths []string
	for _, entry := range entries {
		p, err := d.entry(entry.Path)
		if err != nil {
			return approval.Plan{}, err
		}
		if p.after.IsFolder() {
			continue
		}
		p.after, paths = nil, append(paths, p.Name)
		if err := d.removeEmptyParents(p); err != nil {
			return approval.Plan{}, err
		}
	}
	plan, err := d.plan()
	plan.Summary = "Remove untracked " + nameFiles(paths)
	return plan, err
}
