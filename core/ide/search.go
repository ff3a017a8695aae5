package ide

import (
	"context"
	"errors"

	"kazma/core/tools"
	"kazma/core/workspace"
	"kazma/index"
)

// ErrIndexOff answers a search for definitions while the index is turned off.
var ErrIndexOff = errors.New("the code index is off (KAZMA_CODE_INDEX=0, or index.enabled in config.toml); turn it on to search definitions. Text search works without it")

// Text gives each the lines that match, by path and line, until it returns false.
func (w *Workspace) Text(ctx context.Context, query index.Query, each func(index.Hit) bool) (err error) {
	query.Path, err = w.searchPath(ctx, query.Path)
	if err != nil {
		return err
	}
	return w.bench.index.Text(ctx, query, each)
}

// Symbols finds definitions by name, best first.
func (w *Workspace) Symbols(ctx context.Context, query index.Query) (_ []index.Symbol, err error) {
	if !w.config.Index.Enabled {
		return nil, ErrIndexOff
	}
	query.Path, err = w.searchPath(ctx, query.Path)
	if err != nil {
		return nil, err
	}
	return w.bench.index.Symbols(ctx, query)
}

func (w *Workspace) searchPath(ctx context.Context, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return guarded(ctx, w, func(guard *workspace.Guard) (string, error) { return tools.SearchPath(guard, path) })
}

// FindFiles ranks the files whose paths hold the query's letters in order.
func (w *Workspace) FindFiles(ctx context.Context, query string, limit int) ([]index.FileMatch, error) {
	return w.bench.index.FindFiles(ctx, query, limit)
}

// BestFiles is FindFiles that also reports whether more files match than limit.
func (w *Workspace) BestFiles(ctx context.Context, query string, limit int) (matches []index.FileMatch, more bool, err error) {
	if limit == 0 {
		matches, err = w.FindFiles(ctx, query, 0)
		return matches, false, err
	}
	matches, err = w.FindFiles(ctx, query, limit+1)
	return matches[:min(len(matches), limit)], len(matches) > limit, err
}

// Index brings the index up to date, or makes it anew. Progress may be nil.
func (w *Workspace) Index(ctx context.Context, rebuild bool, progress func(index.Progress)) (index.Stats, error) {
	if !w.config.Index.Enabled {
		return index.Stats{}, ErrIndexOff
	}
	return w.bench.index.Update(ctx, rebuild, progress)
}

// Start has a Live service watch the workspace and index it in the background.
func (w *Workspace) Start() { w.bench.index.Start() }

// Progress is that of the background indexing. Done equals Total when there is none.
func (w *Workspace) Progress() index.Progress { return w.bench.index.Progress() }
