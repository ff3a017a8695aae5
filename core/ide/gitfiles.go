package ide

import (
	"context"
	"maps"
	"slices"

	"kazma/core/internal/gitdiff"
	"kazma/core/internal/tree"
	"kazma/gitread"
)

// StagedFile is the staged version of a text file, for comparing an editor's text with.
type StagedFile struct {
	// ID changes whenever the staged version does.
	ID string
	// Data is in the file's working-tree-encoding. It is nil if the file is too large, or is stored through a filter.
	Data []byte
}

// StagedFiles reads the staged versions of many files with a few git processes. Known has a key for each file, and
// the version that the caller has of it, if any. That is not read again. Untracked and conflicted files are left out.
func (g Git) StagedFiles(ctx context.Context, known map[string]StagedFile, maxBytes int64) (map[string]StagedFile, error) {
	repo, err := g.Repo()
	if err != nil {
		return nil, err
	}
	entries, err := repo.IndexEntriesOf(ctx, slices.Collect(maps.Keys(known))...)
	if err != nil {
		return nil, err
	}
	files := map[string]StagedFile{}
	var paths, ids []string
	for _, entry := range entries {
		switch {
		case entry.Stage != 0 || entry.Mode == gitread.ModeSubmodule || entry.Mode == gitread.ModeLink:
		case entry.ID == known[entry.Path].ID:
			files[entry.Path] = known[entry.Path]
		default:
			paths = append(paths, entry.Path)
			ids = append(ids, entry.ID)
		}
	}
	if len(paths) == 0 {
		return files, nil
	}
	git, err := repo.Comparer(ctx)
	if err != nil {
		return nil, err
	}
	conversions, err := git.Conversions(ctx, paths...)
	if err != nil {
		return nil, err
	}
	err = git.Objects(ctx, ids, maxBytes, func(id string, _ int64, data []byte) (err error) {
		path := paths[0]
		paths = paths[1:]
		if conversions[path].Filter != "" {
			data = nil
		} else if conversions[path].Encoded && data != nil {
			data, err = git.CheckedOut(ctx, path, data)
		}
		files[path] = StagedFile{ID: id, Data: data}
		return err
	})
	return files, err
}

// noteSubmodule sets the notes of a submodule's diff, which say what has changed inside it.
func noteSubmodule(ctx context.Context, tree *tree.Tree, diff *Diff) {
	if !diff.Change().After.IsSubmodule() {
		return
	}
	if repo, err := tree.Repo(); err == nil {
		diff.Notes = gitdiff.SubmoduleNotes(ctx, repo, diff.Change())
	}
}
