package ide

import (
	"context"

	"kazma/core/workspace"
)

// ReadFile returns a file's bytes. For a missing file the error wraps fs.ErrNotExist.
func (w *Workspace) ReadFile(ctx context.Context, name string) ([]byte, error) {
	return w.bench.read(ctx, name)
}

// List returns what a folder holds, folders first. "" is the root.
func (w *Workspace) List(ctx context.Context, folder string) ([]Entry, error) {
	return guarded(ctx, w, func(guard *workspace.Guard) ([]Entry, error) { return guard.List(folder) })
}

// Name returns what the workspace calls a path, which may be absolute, or why it is denied.
func (w *Workspace) Name(ctx context.Context, name string) (string, error) {
	return guarded(ctx, w, func(guard *workspace.Guard) (string, error) {
		target, err := guard.Resolve(name, workspace.Read)
		return target.Name, err
	})
}

// Save writes the user's own edit of base, which is nil for a new file. If the
// file has moved on it merges, or fails with a *patch.ConflictError. It returns
// what the file then holds. If the store cannot be written, the file still is,
// and a notice says that it has no checkpoint.
func (w *Workspace) Save(ctx context.Context, name string, base, data []byte) ([]byte, error) {
	saved, warning, err := w.SaveWithWarning(ctx, name, base, data)
	if warning != "" {
		w.bench.Notify("Saved " + name + ". " + warning)
	}
	return saved, err
}

// SaveWithWarning is Save for a caller that shows the lack of a checkpoint itself.
func (w *Workspace) SaveWithWarning(ctx context.Context, name string, base, data []byte) (saved []byte, warning string, err error) {
	result, warning := w.registry.Save(ctx, Rewrite{Path: name, Base: base, Data: data})
	if err := result.Err(); err != nil {
		return nil, "", err
	}
	saved, err = w.ReadFile(ctx, name)
	return saved, warning, err
}

// Create makes an empty file or folder as the user's own action.
func (w *Workspace) Create(ctx context.Context, name string, folder bool) Result {
	return w.registry.Create(ctx, name, folder)
}
