package workspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kazma/core/changeset"
	"kazma/core/config"
	"kazma/core/internal/remedy"
)

// modeBits are the parts of a mode that a change carries.
const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// Stat describes the target itself, not what a link leads to. It returns nil
// for a path that does not exist.
func (t Target) Stat() (fs.FileInfo, error) {
	if t.Linked {
		return nil, nil
	}
	info, err := t.Dir.Lstat(t.Rel)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return info, t.describeError(err)
}

// Child returns the target of an entry in this folder. It makes no check.
func (t Target) Child(name string) Target {
	return Target{Name: path.Join(t.Name, name), Abs: filepath.Join(t.Abs, name), Dir: t.Dir, Rel: filepath.Join(t.Rel, name)}
}

// Parent returns the folder that holds the target, and false at the top of
// its workspace or grant.
func (t Target) Parent() (Target, bool) {
	return Target{Name: path.Dir(t.Name), Abs: filepath.Dir(t.Abs), Dir: t.Dir, Rel: filepath.Dir(t.Rel)}, t.Rel != "."
}

// Entries returns what a folder holds, by name.
func (t Target) Entries() ([]fs.DirEntry, error) {
	dir, err := t.Dir.OpenFile(t.Rel, os.O_RDONLY|syscall.O_NONBLOCK, 0) //nolint:forbidigo // opened for reading
	if err != nil {
		return nil, t.describeError(err)
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, t.describeError(err)
}

// CheckReadable reports why an existing file or folder cannot be opened.
func (t Target) CheckReadable() error {
	file, err := t.Dir.OpenFile(t.Rel, os.O_RDONLY|syscall.O_NONBLOCK, 0) //nolint:forbidigo // opened for reading
	if err != nil {
		return t.describeError(err)
	}
	return file.Close()
}

// Open opens a regular file for reading.
func (t Target) Open() (*os.File, error) {
	// O_NONBLOCK prevents a hang if the file has just been replaced by a named pipe.
	file, err := t.Dir.OpenFile(t.Rel, os.O_RDONLY|syscall.O_NONBLOCK, 0) //nolint:forbidigo // opened for reading
	if err != nil {
		return nil, t.describeError(err)
	}
	opened, err := file.Stat()
	if err != nil || !opened.Mode().IsRegular() {
		file.Close()
		return nil, fmt.Errorf("%s was replaced while it was being read; try again", t.Name)
	}
	return file, nil
}

// Inspect is Load for a file of any size. One of more than inMemory bytes is
// returned as a blob, which can be read while the guard is open.
func (g *Guard) Inspect(t Target, inMemory int64) (*changeset.File, error) {
	info, err := t.Stat()
	if info == nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() <= min(inMemory, g.MaxBytes) {
		return g.load(t, info)
	}
	file, err := t.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	if err != nil {
		return nil, t.describeError(err)
	}
	blob := &changeset.Blob{Hash: changeset.Hash(sum.Sum(nil)), Size: size, Open: func() (io.ReadCloser, error) { return t.Open() }}
	return &changeset.File{Mode: info.Mode() & modeBits, Blob: blob}, nil
}

// LoadWithin is Load for a file that is only shown. One that is too large, or does not fit the budget, is
// not read. It is returned as a blob that cannot be opened, whose hash stands for its size and time.
func (g *Guard) LoadWithin(t Target, budget *changeset.Budget) (*changeset.File, error) {
	info, err := t.Stat()
	if info == nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() <= g.MaxBytes && budget.Take(info.Size()) {
		return g.load(t, info)
	}
	hash := sha256.Sum256(fmt.Append(nil, info.Size(), info.ModTime().UnixNano()))
	return &changeset.File{Mode: info.Mode() & modeBits, Blob: &changeset.Blob{Hash: hash, Size: info.Size()}}, nil
}

// Load returns the state of a target, or nil where nothing exists.
func (g *Guard) Load(t Target) (*changeset.File, error) {
	info, err := t.Stat()
	if info == nil {
		return nil, err
	}
	return g.load(t, info)
}

func (g *Guard) load(t Target, info fs.FileInfo) (*changeset.File, error) {
	switch {
	case info.IsDir():
		return &changeset.File{Mode: fs.ModeDir | info.Mode()&modeBits}, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := t.Dir.Readlink(t.Rel)
		return &changeset.File{Mode: fs.ModeSymlink, Data: []byte(target)}, t.describeError(err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a device, pipe or socket; only files can be read and edited", t.Name)
	case info.Size() > g.MaxBytes:
		return nil, config.TooLarge(t.Name, "file_bytes", g.MaxBytes)
	}
	file, err := t.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, g.MaxBytes+1)); err != nil {
		return nil, t.describeError(err)
	}
	if int64(data.Len()) > g.MaxBytes {
		return nil, config.TooLarge(t.Name, "file_bytes", g.MaxBytes)
	}
	return &changeset.File{Mode: info.Mode() & modeBits, Data: data.Bytes()}, nil
}

// ReadFile returns the bytes of the regular file that path leads to.
func (g *Guard) ReadFile(path string) ([]byte, error) {
	t, err := g.Resolve(path, Read)
	if err != nil {
		return nil, err
	}
	file, err := g.Load(t)
	switch {
	case err != nil:
		return nil, err
	case file == nil:
		return nil, t.describeError(fs.ErrNotExist)
	case !file.Mode.IsRegular():
		return nil, &remedy.Error{Cause: fmt.Errorf("%s is a folder", t.Name), Person: "; name a file", Model: "; name a file, or list the folder with file_list"}
	}
	return file.Data, nil
}

// describeError turns a failure to read the target into a message that uses the target's Name.
func (t Target) describeError(err error) error {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; check the path, which is relative to the workspace root", t.Name, fs.ErrNotExist)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot read %s: %w; change its permissions or its owner", t.Name, err)
	}
	return fmt.Errorf("cannot read %s: %w", t.Name, err)
}
