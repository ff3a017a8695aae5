package ide

import (
	"context"

	"kazma/gitread"
)

// Log returns a page of commits, newest first. For a file whose rename is staged, it returns the history under the old name.
func (g Git) Log(ctx context.Context, options gitread.LogOptions) ([]gitread.Commit, error) {
	repo, err := g.Repo()
	if err != nil {
		return nil, err
	}
	commits, err := repo.Log(ctx, options)
	if err != nil || len(commits) > 0 || options.Path == "" {
		return commits, err
	}
	status, err := repo.Status(ctx)
	for _, entry := range status.Entries {
		if entry.Path == options.Path && entry.From != "" {
			options.Path = entry.From
			return repo.Log(ctx, options)
		}
	}
	return nil, err
}

// Blame returns, for each line of a file on disk, the commit that last changed it.
func (g Git) Blame(ctx context.Context, name string) ([]gitread.BlameLine, error) {
	repo, err := g.Repo()
	if err != nil {
		return nil, err
	}
	return repo.Blame(ctx, name)
}
