package gitdiff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/parallel"
	"kazma/core/patch"
	"kazma/core/workspace"
	"kazma/gitread"
)

// candidate is a path of the work tree that may differ from the commit.
type candidate struct {
	gitread.Change
	untracked bool
	loaded    bool
	// onDisk is the file as it is, and stored is what git would store of it.
	onDisk, stored *changeset.File
	err            error
}

// WorkTree compares the work tree, with its untracked files, with a commit. Before the first commit, HEAD has no files.
func (c Comparer) WorkTree(ctx context.Context, commit string) (comparison Comparison, err error) {
	c.disk = c.Guard.Snapshot(c.Budget, c.Known.Files)
	candidates, err := c.listCandidates(ctx, commit)
	if err != nil {
		return comparison, err
	}
	comparison.Partial = c.OnlyStart && len(candidates) > manyFiles
	if comparison.Partial {
		candidates = candidates[:startFiles]
	}
	// After a copy of the repository, git lists every file until something refreshes its index.
	const manyCandidates = 3000
	if len(candidates) > manyCandidates {
		candidates = c.withoutTouched(ctx, candidates)
	}
	// Git reads the old contents while this process reads the new ones.
	objects := c.newObjects()
	before := make([]*changeset.File, len(candidates))
	for i, file := range candidates {
		before[i] = objects.file(file.Before)
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		comparison.Cache.Objects, err = objects.load(ctx)
		return err
	})
	parallel.Each(len(candidates), func(i int) { c.load(ctx, candidates[i]) })
	if err := group.Wait(); err != nil {
		return comparison, err
	}
	c.convert(ctx, candidates, before)
	comparison.Cache.Files = c.disk.Files()
	comparison.IDLength = c.git.IDLength()
	comparison.OnDisk = map[string]*changeset.File{}
	for i, file := range candidates {
		switch {
		case errors.Is(file.err, workspace.ErrDenied): // Kazma's own data may lie in the workspace
		case file.err != nil:
			comparison.Notes = append(comparison.Notes, file.err.Error())
		case !changeset.Identical(before[i], file.stored):
			comparison.Changes = append(comparison.Changes, changeset.Change{Path: file.Path, Before: before[i], After: file.stored})
			if !changeset.Same(file.onDisk, file.stored) {
				comparison.OnDisk[file.Path] = file.onDisk
			}
		}
	}
	return comparison, ctx.Err()
}

// listCandidates starts the comparison, and returns the paths that may differ, sorted.
func (c *Comparer) listCandidates(ctx context.Context, commit string) ([]*candidate, error) {
	var untracked []string
	var group errgroup.Group
	group.Go(func() (err error) {
		untracked, err = c.Repo.Untracked(ctx)
		return err
	})
	tracked, err := c.listTracked(ctx, commit)
	err = cmp.Or(err, group.Wait())
	if err != nil {
		return nil, err
	}
	byPath := map[string]*candidate{}
	for _, change := range tracked {
		byPath[change.Path] = &candidate{Change: change}
	}
	for _, name := range untracked {
		// An embedded repository is listed as a folder, and has no content to show.
		if strings.HasSuffix(name, "/") || checkpoint.IsTempName(path.Base(name)) {
			continue
		}
		if byPath[name] == nil {
			byPath[name] = &candidate{Change: gitread.Change{Path: name}}
		}
		byPath[name].untracked = true
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *candidate) int { return strings.Compare(a.Path, b.Path) }), nil
}

func (c *Comparer) listTracked(ctx context.Context, commit string) (changes []gitread.Change, err error) {
	c.git, err = c.Repo.Comparer(ctx)
	if err != nil {
		return nil, err
	}
	changes, err = c.git.WorkTree(ctx, commit)
	if err == nil || commit != "HEAD" {
		return changes, err
	}
	if _, missing := c.git.Commit(ctx, commit); errors.Is(missing, gitread.ErrNoCommit) {
		return c.git.WorkTree(ctx, "")
	}
	return nil, err
}

// withoutTouched drops the candidates whose files are as the commit has them, so that they take no memory.
func (c Comparer) withoutTouched(ctx context.Context, candidates []*candidate) []*candidate {
	parallel.Each(len(candidates), func(i int) {
		file := candidates[i]
		c.load(ctx, file)
		sameKind := file.stored.IsRegular() && !file.stored.IsBlob() && Mode(file.stored) == file.Before.Mode
		if sameKind && gitread.BlobID(file.stored.Data, len(file.Before.ID)) == file.Before.ID {
			c.disk.Release(file.Path, file.onDisk)
			candidates[i] = nil
		}
	})
	return slices.DeleteFunc(candidates, func(file *candidate) bool { return file == nil })
}

// load reads a candidate from the disk, unless that has been done.
func (c Comparer) load(ctx context.Context, file *candidate) {
	if !file.loaded {
		file.err = c.read(ctx, file)
		file.loaded = true
	}
}

func (c Comparer) read(ctx context.Context, file *candidate) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case file.After.Mode == 0 && !file.untracked:
		return nil
	case file.After.Mode == gitread.ModeSubmodule:
		file.After.ID = cmp.Or(file.After.ID, c.submoduleHead(ctx, file.Path), file.Before.ID)
		file.stored = stateOf(file.After)
		file.onDisk = file.stored
		return nil
	}
	var err error
	file.onDisk, err = c.disk.Load(file.Path)
	if err != nil || file.onDisk == nil || file.onDisk.IsFolder() {
		file.onDisk = nil
		return err
	}
	// For a tracked file git has given the mode, since settings such as core.fileMode decide it.
	file.stored = stateOf(gitread.Side{Mode: cmp.Or(file.After.Mode, Mode(file.onDisk))})
	file.stored.Data = file.onDisk.Data
	file.stored.Blob = file.onDisk.Blob
	return nil
}

func (r Reader) submoduleHead(ctx context.Context, name string) string {
	nested, err := r.Repo.Nested(name)
	if err != nil {
		return ""
	}
	return nested.HeadID(ctx)
}

// convert finds the files that git would not store byte for byte, and gives them the content that it would store.
func (c Comparer) convert(ctx context.Context, candidates []*candidate, before []*changeset.File) {
	var doubtful []int
	var paths []string
	for i, file := range candidates {
		if !file.onDisk.IsRegular() || changeset.Same(before[i], file.stored) {
			continue
		}
		if isPointerTo(before[i].Content(), file.onDisk) {
			file.stored.Data = before[i].Data
		} else if file.onDisk.IsBlob() && before[i] != nil || mayBeConverted(before[i].Content(), file.onDisk.Data) {
			doubtful = append(doubtful, i)
			paths = append(paths, file.Path)
		}
	}
	ids, _ := c.git.StoredIDs(ctx, paths) // files that get no id are compared byte for byte
	parallel.Each(min(len(ids), len(doubtful)), func(n int) {
		file, old := candidates[doubtful[n]], before[doubtful[n]]
		if ids[n] == file.Before.ID {
			file.stored.Data, file.stored.Blob = old.Data, old.Blob
		} else if !file.stored.IsBlob() {
			file.stored.Data = withID(file.stored.Data, ids[n])
		}
	})
}

// mayBeConverted reports whether git may store a file with other line endings or in another encoding.
// Git leaves the line endings of a file alone if it has stored it with CRLF before.
func mayBeConverted(stored, onDisk []byte) bool {
	crlf := []byte("\r\n")
	if isBinary(onDisk) {
		return !patch.IsBinary(onDisk) && !isBinary(stored)
	}
	return bytes.Contains(onDisk, crlf) && !bytes.Contains(stored, crlf)
}

// withID returns the form of a file that has the given object id, or else the file as it is.
func withID(data []byte, id string) []byte {
	toLF := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	decoded, _ := patch.Decode(data)
	for _, form := range [][]byte{toLF(data), decoded, toLF(decoded)} {
		if gitread.BlobID(form, len(id)) == id {
			return form
		}
	}
	return data
}

// isPointerTo reports whether stored is the Git LFS pointer of a file.
func isPointerTo(stored []byte, file *changeset.File) bool {
	return bytes.HasPrefix(stored, []byte("version https://git-lfs")) && bytes.Contains(stored, fmt.Appendf(nil, "\noid sha256:%x\n", file.Hash()))
}
