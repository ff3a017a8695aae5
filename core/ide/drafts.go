package ide

import (
	"context"
	"strings"
)

// messagePrefix sets the draft of a message apart from those of files, whose paths are clean.
const messagePrefix = "//message/"

// SaveDraft keeps unsaved work where a crash cannot lose it, until DropDraft.
func (w *Workspace) SaveDraft(ctx context.Context, name string, base, data []byte) error {
	return w.space.SaveDraft(ctx, name, base, data)
}

// DropDraft forgets this process's draft of a file.
func (w *Workspace) DropDraft(ctx context.Context, name string) error {
	return w.space.DropDraft(ctx, name)
}

// Drafts takes over the drafts of screens that no longer run, and returns their paths.
func (w *Workspace) Drafts(ctx context.Context) ([]string, error) {
	return w.space.AdoptDrafts(ctx, func(name string) bool { return !strings.HasPrefix(name, messagePrefix) })
}

// SaveMessage keeps a message that is not sent yet, as SaveDraft keeps a file's text. An empty one is forgotten.
func (w *Workspace) SaveMessage(ctx context.Context, name, text string) error {
	if text == "" {
		return w.space.DropDraft(ctx, messagePrefix+name)
	}
	return w.space.SaveDraft(ctx, messagePrefix+name, nil, []byte(text))
}

// AdoptMessage takes over the message that a screen which no longer runs has left under a name. It returns "" if there is none.
func (w *Workspace) AdoptMessage(ctx context.Context, name string) (string, error) {
	found, err := w.space.AdoptDrafts(ctx, func(path string) bool { return path == messagePrefix+name })
	if len(found) == 0 {
		return "", err
	}
	_, text, err := w.space.Draft(ctx, found[0])
	return string(text), err
}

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
