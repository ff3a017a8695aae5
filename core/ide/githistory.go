package ide

import (
	"context"

	"kazma/gitread"
)

// Log returns a page of commits, newest first.
func (g Git) Log(ctx context.Context, options gitread.LogOptions) ([]gitread.Commit, error) {
	repo, err := g.Repo()
	if err != nil {
		return nil, err
	}
	return repo.Log(ctx, options)
}

// Blame returns, for each line of a file on disk, the commit that last changed it.
func (g Git) Blame(ctx context.Context, name string) ([]gitread.BlameLine, error) {
	repo, err := g.Repo()
	if err != nil {
		return nil, err
	}
	return repo.Blame(ctx, name)
}
