package ide

import (
	"context"
	"io"

	"kazma/core/checkpoint"
	"kazma/core/internal/gitdiff"
	"kazma/core/store"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Repo returns the policy-checked reader of the repository around the
// workspace. Outside one, the error wraps gitread.ErrNotRepository.
func (w *Workspace) Repo() (*gitread.Repo, error) { return w.bench.Repo() }

// Git runs a git read, given without the word "git".
func (w *Workspace) Git(ctx context.Context, args []string, stdout io.Writer) error {
	repo, err := w.Repo()
	if err != nil {
		return err
	}
	return repo.Run(ctx, args, stdout)
}

// GitBase returns the staged version of a file.
func (w *Workspace) GitBase(ctx context.Context, name string) ([]byte, error) {
	repo, err := w.Repo()
	if err != nil {
		return nil, err
	}
	return repo.Blob(ctx, "", name)
}

// GitDiff returns the staged or the unstaged change of one entry of the status.
func (w *Workspace) GitDiff(ctx context.Context, entry gitread.Entry, staged bool) ([]Diff, error) {
	return w.gitDiffs(ctx, func(r gitdiff.Reader) ([]store.Change, error) {
		switch {
		case !staged:
			return r.Unstaged(ctx, entry)
		case entry.From != "":
			return r.Staged(ctx, entry.Path, entry.From)
		}
		return r.Staged(ctx, entry.Path)
	})
}

// CommitDiff returns what a commit changed against its first parent.
func (w *Workspace) CommitDiff(ctx context.Context, commit string) ([]Diff, error) {
	return w.gitDiffs(ctx, func(r gitdiff.Reader) ([]store.Change, error) { return r.Commit(ctx, commit) })
}

func (w *Workspace) gitDiffs(ctx context.Context, read func(gitdiff.Reader) ([]store.Change, error)) ([]Diff, error) {
	repo, err := w.Repo()
	if err != nil {
		return nil, err
	}
	return guarded(ctx, w, func(guard *workspace.Guard) ([]Diff, error) {
		changes, err := read(gitdiff.Reader{Repo: repo, Guard: guard})
		return checkpoint.Describe(changes), err
	})
}

// StageHunk moves one hunk of a GitDiff, counted from 0, into git's index, or
// out of it if that was the staged difference. It is the user's own action.
func (w *Workspace) StageHunk(ctx context.Context, shown Diff, hunk int, staged bool) Result {
	return w.registry.StageHunk(ctx, shown, hunk, staged)
}

// Discard takes back one hunk of an unstaged GitDiff, counted from 0, or all
// of it if hunk is negative. It is the user's own action, and can be undone.
func (w *Workspace) Discard(ctx context.Context, shown Diff, hunk int) Result {
	return w.registry.Discard(ctx, shown, hunk)
}
