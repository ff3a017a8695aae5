package ide

import (
	"context"
	"strings"

	"kazma/core/internal/store"
)

// Drafts keeps unsaved text and a front end's layout, so that they outlive a crash.
type Drafts struct {
	space *store.Space
}

// messagePrefix sets the draft of a message apart from those of files, whose paths are clean.
const messagePrefix = "//message/"

// Save keeps unsaved work where a crash cannot lose it, until Drop.
func (d Drafts) Save(ctx context.Context, name string, base, data []byte) error {
	return d.space.Drafts.Save(ctx, name, base, data)
}

// Drop forgets this process's draft of a file.
func (d Drafts) Drop(ctx context.Context, name string) error {
	return d.space.Drafts.Drop(ctx, name)
}

// Adopt takes over the drafts of screens that no longer run, and returns their paths.
func (d Drafts) Adopt(ctx context.Context) ([]string, error) {
	return d.space.Drafts.Adopt(ctx, func(name string) bool { return !strings.HasPrefix(name, messagePrefix) })
}

// SaveMessage keeps a message that is not sent yet, as Save keeps a file's text. An empty one is forgotten.
func (d Drafts) SaveMessage(ctx context.Context, name, text string) error {
	if text == "" {
		return d.space.Drafts.Drop(ctx, messagePrefix+name)
	}
	return d.space.Drafts.Save(ctx, messagePrefix+name, nil, []byte(text))
}

// AdoptMessage takes over the message that a screen which no longer runs has left under a name. It returns "" if there is none.
func (d Drafts) AdoptMessage(ctx context.Context, name string) (string, error) {
	found, err := d.space.Drafts.Adopt(ctx, func(path string) bool { return path == messagePrefix+name })
	if len(found) == 0 {
		return "", err
	}
	_, text, err := d.space.Drafts.Load(ctx, found[0])
	return string(text), err
}

// Load returns unsaved work, and the bytes that it started from.
func (d Drafts) Load(ctx context.Context, name string) (base, data []byte, err error) {
	return d.space.Drafts.Load(ctx, name)
}

// State returns what a front end remembered under key, or nil.
func (d Drafts) State(ctx context.Context, key string) ([]byte, error) {
	return d.space.State(ctx, key)
}

// SetState remembers a value for the workspace.
func (d Drafts) SetState(ctx context.Context, key string, value []byte) error {
	return d.space.SetState(ctx, key, value)
}
