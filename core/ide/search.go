package ide

import (
	"context"
	"errors"

	"kazma/core/config"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
	"kazma/core/place"
	"kazma/core/workspace"
	"kazma/index"
)

// Search finds text, definitions and files, and keeps the index up to date.
type Search struct {
	tree     *tree.Tree
	config   config.Config
	registry *tools.Registry
}

// ErrIndexOff answers a search for definitions while the index is turned off.
var ErrIndexOff = errors.New("the code index is off (KAZMA_CODE_INDEX=0, or index.enabled in config.toml); turn it on to search definitions. Text search works without it")

// Text calls each for every line that matches, ordered by path and line, until each returns false.
func (s Search) Text(ctx context.Context, query index.Query, each func(index.Hit) bool) (err error) {
	query.Path, err = s.checkPath(ctx, query.Path)
	if err != nil {
		return err
	}
	return s.tree.Index().Text(ctx, query, each)
}

// Symbols finds definitions by name, best first.
func (s Search) Symbols(ctx context.Context, query index.Query) (_ []index.Symbol, err error) {
	if !s.config.Index.Enabled {
		return nil, ErrIndexOff
	}
	query.Path, err = s.checkPath(ctx, query.Path)
	if err != nil {
		return nil, err
	}
	return s.tree.Index().Symbols(ctx, query)
}

func (s Search) checkPath(ctx context.Context, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return guarded(ctx, s.tree, func(guard *workspace.Guard) (string, error) { return tools.SearchPath(guard, path) })
}

// Files ranks the files whose paths hold the query's letters in order, or its words in any order, and
// reports whether more than limit match. A limit of 0 returns them all.
func (s Search) Files(ctx context.Context, query string, limit int) (matches []index.FileMatch, more bool, err error) {
	if limit == 0 {
		matches, err = s.tree.Index().FindFiles(ctx, query, 0)
		return matches, false, err
	}
	matches, err = s.tree.Index().FindFiles(ctx, query, limit+1)
	return matches[:min(len(matches), limit)], len(matches) > limit, err
}

// UpdateIndex brings the index up to date, or makes it anew. Progress may be nil.
func (s Search) UpdateIndex(ctx context.Context, rebuild bool, progress func(index.Progress)) (index.Stats, error) {
	if !s.config.Index.Enabled {
		return index.Stats{}, ErrIndexOff
	}
	return s.tree.Index().Update(ctx, rebuild, progress)
}

// StartIndexing has a Live service watch the workspace and index it in the background.
func (s Search) StartIndexing() { s.tree.Index().Start() }

// Progress is that of the background indexing. Done equals Total when there is none.
func (s Search) Progress() index.Progress { return s.tree.Index().Progress() }

// Resolver returns what finds the workspace's file for a place in some output. It knows the files that are searched.
func (s Search) Resolver(ctx context.Context) (*place.Resolver, error) {
	files, err := s.tree.Index().Files(ctx)
	return place.NewResolver(s.tree.Root(), files), err
}
