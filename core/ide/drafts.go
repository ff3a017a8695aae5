package ide

import "context"

// SaveDraft keeps unsaved work where a crash cannot lose it, until DropDraft.
func (w *Workspace) SaveDraft(ctx context.Context, name string, base, data []byte) error {
	return w.space.SaveDraft(ctx, name, base, data)
}

// DropDraft forgets this process's draft of a file.
func (w *Workspace) DropDraft(ctx context.Context, name string) error {
	return w.space.DropDraft(ctx, name)
}

// Drafts takes over the drafts of screens that no longer run, and returns their paths.
func (w *Workspace) Drafts(ctx context.Context) ([]string, error) { return w.space.AdoptDrafts(ctx) }

// Draft returns unsaved work, and the bytes that it started from.
func (w *Workspace) Draft(ctx context.Context, name string) (base, data []byte, err error) {
	return w.space.Draft(ctx, name)
}

// State returns what a front end remembered under key, or nil.
func (w *Workspace) State(ctx context.Context, key string) ([]byte, error) {
	return w.space.State(ctx, key)
}

// SetState remembers a value for the workspace.
func (w *Workspace) SetState(ctx context.Context, key string, value []byte) error {
	return w.space.SetState(ctx, key, value)
}
