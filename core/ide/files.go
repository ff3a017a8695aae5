package ide

import (
	"context"
	"time"

	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
	"kazma/core/workspace"
)

// Files reads the workspace's files, and saves the user's own edits.
type Files struct {
	tree     *tree.Tree
	space    *store.Space
	registry *tools.Registry
}

// Read returns a file's bytes. For a missing file the error wraps fs.ErrNotExist.
func (f Files) Read(ctx context.Context, name string) ([]byte, error) {
	return f.tree.Read(ctx, name)
}

// List returns what a folder holds, folders first. "" is the root.
func (f Files) List(ctx context.Context, folder string) ([]Entry, error) {
	return guarded(ctx, f.tree, func(guard *workspace.Guard) ([]Entry, error) { return guard.List(folder) })
}

// Name returns what the workspace calls a path, which may be absolute, or why it is denied.
func (f Files) Name(ctx context.Context, name string) (string, error) {
	return guarded(ctx, f.tree, func(guard *workspace.Guard) (string, error) {
		target, err := guard.Resolve(name, workspace.Read)
		return target.Name, err
	})
}

// Save writes the user's own edit of base, which is nil for a new file. If the
// file has changed on disk it merges, or fails with a *patch.ConflictError. It returns
// what the file then holds. If the store cannot be written, the file still is,
// and the warning says that it has no checkpoint.
func (f Files) Save(ctx context.Context, name string, base, data []byte) (saved []byte, warning string, err error) {
	result, warning := f.registry.Save(ctx, Rewrite{Path: name, Base: base, Data: data})
	if err := result.Err(); err != nil {
		return nil, "", err
	}
	saved, err = f.Read(ctx, name)
	return saved, warning, err
}

// Create makes an empty file or folder as the user's own action.
func (f Files) Create(ctx context.Context, name string, folder bool) Result {
	return f.registry.Create(ctx, name, folder)
}

// MovedTo returns the path to which any process's card, action or undo has
// moved a file since a time, or "". The file may have moved on from there.
func (f Files) MovedTo(ctx context.Context, name string, since time.Time) (string, error) {
	return f.space.MovedTo(ctx, name, since)
}

// CheckWrite returns the path policy's objection to writing a path, if it has one.
func (f Files) CheckWrite(ctx context.Context, path string) error {
	_, err := guarded(ctx, f.tree, func(guard *workspace.Guard) (workspace.Target, error) { return guard.Resolve(path, workspace.Write) })
	return err
}
