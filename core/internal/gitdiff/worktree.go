package gitdiff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/internal/checkpoint"
	"kazma/core/internal/parallel"
	"kazma/core/workspace"
	"kazma/gitread"
)

// candidate is a path of the work tree that may differ from the commit.
type candidate struct {
	gitread.Change
	untracked bool
	dirty     bool // a submodule with uncommitted changes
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
	var dirty []gitread.IndexEntry
	group.Go(func() (err error) {
		dirty, err = c.dirtySubmodules(ctx)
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
	for _, entry := range dirty {
		if byPath[entry.Path] == nil {
			side := gitread.Side{Mode: entry.Mode, ID: entry.ID}
			byPath[entry.Path] = &candidate{Change: gitread.Change{Path: entry.Path, Before: side, After: side}}
		}
		byPath[entry.Path].dirty = true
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
		if file.dirty {
			file.stored = markedDirty(file.stored)
		}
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

// convert finds the files that git would not store byte for byte, and gives them the content that it would store.
func (c Comparer) convert(ctx context.Context, candidates []*candidate, before []*changeset.File) {
	// Git is asked about attributes only for the files that may have some, since most reviews have none.
	var changed []int
	var paths []string
	for i, file := range candidates {
		switch {
		case !file.onDisk.IsRegular() || changeset.Same(before[i], file.stored):
			continue
		case IsPointerTo(before[i], file.onDisk):
			file.stored.Data, file.stored.Blob = before[i].Data, nil
			continue
		case isPointer(before[i]) || isBinary(file.onDisk.Data) || !utf8.Valid(file.onDisk.Data):
			paths = append(paths, file.Path)
		}
		changed = append(changed, i)
	}
	conversions, _ := c.git.Conversions(ctx, paths...) // after an error the files are compared byte for byte
	var converted, doubtful []int
	for _, i := range changed {
		file := candidates[i]
		if _, found := conversions[file.Path]; found {
			converted = append(converted, i)
		} else if file.onDisk.IsBlob() && before[i] != nil || mayLoseCR(before[i].Content(), file.onDisk.Data) {
			doubtful = append(doubtful, i)
		}
	}
	parallel.Each(len(converted), func(n int) {
		file := candidates[converted[n]]
		converter := Converter{Conversion: conversions[file.Path], reader: c.Reader, git: c.git, path: file.Path}
		file.stored = converter.comparable(ctx, before[converted[n]], file.stored)
	})
	c.convertEndings(ctx, candidates, before, doubtful)
}

// convertEndings asks git for the ids of the candidates with some indexes, and gives each the content that has its id.
func (c Comparer) convertEndings(ctx context.Context, candidates []*candidate, before []*changeset.File, doubtful []int) {
	var paths []string
	for _, i := range doubtful {
		paths = append(paths, candidates[i].Path)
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

// mayLoseCR reports whether git may store a file with LF in place of CRLF.
// Git leaves the line endings of a file alone if it has stored it with CRLF before.
func mayLoseCR(stored, onDisk []byte) bool {
	crlf := []byte("\r\n")
	return !isBinary(onDisk) && bytes.Contains(onDisk, crlf) && !bytes.Contains(stored, crlf)
}

// withID returns a file with LF in place of CRLF if that has the given object id, or else the file as it is.
func withID(data []byte, id string) []byte {
	converted := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if gitread.BlobID(converted, len(id)) == id {
		return converted
	}
	return data
}
