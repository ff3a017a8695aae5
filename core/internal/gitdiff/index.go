package gitdiff

import (
	"context"
	"slices"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/gitread"
)

// Indexed returns the first of some paths that the index holds, with its state there, or nil.
func (r Reader) Indexed(ctx context.Context, paths ...string) (path string, file *changeset.File, err error) {
	entries, err := r.Repo.IndexEntriesOf(ctx, paths...)
	if err != nil {
		return "", nil, err
	}
	for _, path := range paths {
		at := slices.IndexFunc(entries, func(e gitread.IndexEntry) bool { return e.Path == path })
		if at < 0 {
			continue
		}
		file := stateOf(gitread.Side{Mode: entries[at].Mode, ID: entries[at].ID})
		if file.IsSubmodule() {
			return path, file, nil
		}
		return path, file, r.Repo.Objects(ctx, []string{entries[at].ID}, r.Guard.MaxBytes, func(_ string, data []byte) error {
			if data == nil {
				return config.TooLarge("the staged version of "+path, "file_bytes", r.Guard.MaxBytes)
			}
			file.Data = data
			return nil
		})
	}
	return "", nil, nil
}

// Stored returns the bytes that git would store if a path held file, and their id. Indexed is what the index holds now, or nil.
func (r Reader) Stored(ctx context.Context, path string, file, indexed *changeset.File) (data []byte, id string, err error) {
	git, err := r.Repo.Comparer(ctx)
	if err != nil {
		return nil, "", err
	}
	data = file.Data
	if file.IsRegular() && mayLoseCR(indexed.Content(), data) {
		id, err = git.StoredID(ctx, path, data)
		if err != nil {
			return nil, "", err
		}
		data = withID(data, id)
	}
	return data, gitread.BlobID(data, git.IDLength()), nil
}
