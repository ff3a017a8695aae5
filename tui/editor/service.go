package editor

import (
	"context"
	"os/exec"
	"time"

	"kazma/core/ide"
)

// Service does the editor's file, git and database work. It is called in the
// background, and must not change the bytes it is given or has returned.
type Service struct {
	Files  Files
	Drafts Drafts
	Git    Git
	// OutsideEditor returns the command that opens a file at a position in the user's own editor.
	OutsideEditor func(path string, line, column int) (*exec.Cmd, error)
}

// Files reads and saves the workspace's files.
type Files interface {
	// Read returns a file's bytes, or an error wrapping fs.ErrNotExist.
	Read(ctx context.Context, path string) ([]byte, error)
	// Save replaces base by data; base is nil for a new file. If the file has changed
	// on disk, Save merges the changes or fails with a *patch.ConflictError. It
	// returns what is now on disk, and any warning for the user.
	Save(ctx context.Context, path string, base, data []byte) (saved []byte, warning string, err error)
	// MovedTo returns where a card has moved a file since a time, or "".
	MovedTo(ctx context.Context, path string, since time.Time) (string, error)
	// EditorConfig returns a file's .editorconfig properties, in lower case.
	EditorConfig(ctx context.Context, path string) (map[string]string, error)
}

// Git reads the repository.
type Git interface {
	// StagedFiles returns the staged versions of the files that known names. It reuses those that known has and that are still current.
	StagedFiles(ctx context.Context, known map[string]ide.StagedFile, maxBytes int64) (map[string]ide.StagedFile, error)
}

// Drafts keeps unsaved work and the list of open files.
type Drafts interface {
	// Save keeps unsaved work where a crash cannot lose it, until Drop.
	Save(ctx context.Context, path string, base, data []byte) error
	Drop(ctx context.Context, path string) error
	// Adopt lists the paths with drafts left by screens that are no longer running.
	Adopt(ctx context.Context) ([]string, error)
	Load(ctx context.Context, path string) (base, data []byte, err error)
	// State returns what SetState stored for this workspace, or nil.
	State(ctx context.Context, key string) ([]byte, error)
	SetState(ctx context.Context, key string, value []byte) error
}
