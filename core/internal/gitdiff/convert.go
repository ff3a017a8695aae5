package gitdiff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/gitread"
)

// Converter turns one file from the form that git stores into that of the work tree, and back. It deals with
// working-tree-encoding and Git LFS. Line endings alone are left to the merges, which allow for them.
type Converter struct {
	gitread.Conversion
	reader Reader
	git    *gitread.Comparer
	path   string
}

// Converter looks up how git stores a path.
func (r Reader) Converter(ctx context.Context, path string) (Converter, error) {
	git, err := r.Repo.Comparer(ctx)
	if err != nil {
		return Converter{}, err
	}
	conversions, err := git.Conversions(ctx, path)
	return Converter{Conversion: conversions[path], reader: r, git: git, path: path}, err
}

// RefuseFiltered refuses a file that git stores through a filter. Working on its raw form would put an
// LFS pointer or encrypted text into the work tree, or unencrypted text into the index.
func (c Converter) RefuseFiltered(remedy string) error {
	switch {
	case c.LFS():
		return fmt.Errorf("git stores %s through the filter of Git LFS, and what was shown is its pointer; %s", c.path, remedy)
	case c.Filter != "":
		return fmt.Errorf("git stores %s through a filter, %s, and what was shown is the raw difference; %s", c.path, c.Filter, remedy)
	}
	return nil
}

// Stored returns the text that git would store of a file with a working-tree-encoding. It returns any other file as it is.
func (c Converter) Stored(ctx context.Context, file *changeset.File) (*changeset.File, error) {
	if !c.Encoded || c.Filter != "" || !file.IsRegular() || file.IsBlob() {
		return file, nil
	}
	data, err := c.git.Stored(ctx, c.path, file.Data)
	return &changeset.File{Mode: file.Mode, Data: data}, err
}

// InWorkTree returns the file that a stored one stands for. If that takes a filter, the error ends with the remedy.
func (c Converter) InWorkTree(ctx context.Context, stored *changeset.File, remedy string) (*changeset.File, error) {
	if !stored.IsRegular() || stored.IsBlob() || c.Conversion == (gitread.Conversion{}) {
		return stored, nil
	}
	if c.Filter == "" {
		return c.CheckedOut(ctx, stored)
	}
	pointer, isPointer := gitread.ParseLFSPointer(stored.Data)
	if !c.LFS() || !isPointer {
		return nil, c.RefuseFiltered(remedy)
	}
	if limit := c.reader.Guard.MaxBytes; pointer.Size > limit {
		return nil, fmt.Errorf("%w; or %s", config.TooLarge("the stored version of "+c.path, "file_bytes", limit), remedy)
	}
	data, err := c.reader.Repo.LFSContent(pointer)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the stored version of %s has not been downloaded by Git LFS; run git lfs fetch, or %s", c.path, remedy)
	}
	return &changeset.File{Mode: stored.Mode, Data: data}, err
}

// CheckedOut returns a stored file with the encoding and the line endings that a checkout would give it.
func (c Converter) CheckedOut(ctx context.Context, stored *changeset.File) (*changeset.File, error) {
	data, err := c.git.CheckedOut(ctx, c.path, stored.Data)
	return &changeset.File{Mode: stored.Mode, Data: data}, err
}

// comparable returns a file of the work tree in the form in which it is compared with its earlier, stored
// version. A file that git cannot convert, such as one that lacks its byte order mark, is compared raw.
func (c Converter) comparable(ctx context.Context, before, onDisk *changeset.File) *changeset.File {
	if c.LFS() && onDisk.IsRegular() && isPointer(before) && !isPointer(onDisk) {
		return &changeset.File{Mode: onDisk.Mode, Data: gitread.LFSPointer{Hash: onDisk.Hash(), Size: onDisk.Size()}.Bytes()}
	}
	stored, err := c.Stored(ctx, onDisk)
	if err != nil {
		return onDisk
	}
	return stored
}

func isPointer(file *changeset.File) bool {
	_, ok := gitread.ParseLFSPointer(file.Content())
	return ok
}

// IsPointerTo reports whether stored is the Git LFS pointer of a file.
func IsPointerTo(stored, file *changeset.File) bool {
	pointer, ok := gitread.ParseLFSPointer(stored.Content())
	return ok && file.IsRegular() && pointer.Size == file.Size() && pointer.Hash == file.Hash()
}
