package ide

import (
	"context"
	"io"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/gitdiff"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Git reads the repository around the workspace, and stages or discards hunks for the user.
type Git struct {
	tree     *tree.Tree
	config   config.Config
	registry *tools.Registry
}

// Repo returns the policy-checked reader of the repository around the
// workspace. Outside one, the error wraps gitread.ErrNotRepository.
func (g Git) Repo() (*gitread.Repo, error) { return g.tree.Repo() }

// Run runs a git read, given without the word "git".
func (g Git) Run(ctx context.Context, args []string, stdout io.Writer) error {
	repo, err := g.Repo()
	if err != nil {
		return err
	}
	return repo.Run(ctx, args, stdout)
}

// Diff returns the staged or the unstaged change of one entry of the status.
func (g Git) Diff(ctx context.Context, entry gitread.Entry, staged bool) ([]Diff, error) {
	return g.diffs(ctx, func(r gitdiff.Reader) (changeset.Set, error) { return r.Entry(ctx, entry, staged) })
}

func (g Git) diffs(ctx context.Context, read func(gitdiff.Reader) (changeset.Set, error)) ([]Diff, error) {
	repo, err := g.Repo()
	if err != nil {
		return nil, err
	}
	return guarded(ctx, g.tree, func(guard *workspace.Guard) ([]Diff, error) {
		changes, err := read(gitdiff.Reader{Repo: repo, Guard: guard})
		diffs := changes.Describe()
		for i := range diffs {
			noteTooLarge(&diffs[i], g.config.Limits.FileBytes)
			noteSubmodule(ctx, g.tree, &diffs[i])
		}
		changeset.SetRevisions(diffs) // before a front end adds labels of its own, which would change them
		return diffs, err
	})
}

// Stage moves a hunk or a file of an unstaged Diff into git's index. It is the user's own action.
func (g Git) Stage(ctx context.Context, ref HunkRef) Result {
	return g.registry.StageHunk(ctx, ref, false)
}

// Unstage takes a hunk or a file of a staged Diff out of git's index. It is the user's own action.
func (g Git) Unstage(ctx context.Context, ref HunkRef) Result {
	return g.registry.StageHunk(ctx, ref, true)
}

// StageLines moves lines of an unstaged Diff into git's index. File is the reference to all of that Diff.
func (g Git) StageLines(ctx context.Context, file HunkRef, part Selection) Result {
	return g.registry.StageLines(ctx, file, part, false)
}

// UnstageLines takes lines of a staged Diff out of git's index. File is the reference to all of that Diff.
func (g Git) UnstageLines(ctx context.Context, file HunkRef, part Selection) Result {
	return g.registry.StageLines(ctx, file, part, true)
}

// TakeBack reverses lines of a Diff that Diff gave, in the file as it is now. It is the user's own action, and can be undone.
func (g Git) TakeBack(ctx context.Context, file Diff, part Selection) Result {
	return g.registry.TakeBack(ctx, tools.Shown{Diff: file, Part: part, FromGit: true})
}

// Discard takes back a hunk or a file of an unstaged Diff. It is the user's own action, and can be undone.
func (g Git) Discard(ctx context.Context, ref HunkRef) Result { return g.registry.Discard(ctx, ref) }

// MarkerError is why git_stage refuses a file whose conflict is not resolved.
type MarkerError = tools.MarkerError

// StageWithMarkers stages files in spite of a MarkerError. No paths means all. It is the user's own action.
func (g Git) StageWithMarkers(ctx context.Context, paths []string) Result {
	return g.registry.StageWithMarkers(ctx, paths)
}
