//go:build !unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// HasChangeTime says that a stamp has a time that no program can set, so that it shows every write.
const HasChangeTime = false

// Reader reads through an [os.Root], which no link can lead out of. It is for one goroutine.
type Reader struct {
	root *os.Root
	err  error
}

// NewReader reads below root. Paths are clean, relative and slash-separated.
func NewReader(root string) *Reader {
	r := &Reader{}
	r.root, r.err = os.OpenRoot(root)
	return r
}

// Close releases the root.
func (r *Reader) Close() {
	if r.err == nil {
		r.root.Close()
	}
}

// Stat fails unless path is a regular file.
func (r *Reader) Stat(path string) (Stamp, error) {
	if r.err != nil {
		return Stamp{}, r.err
	}
	return stampOf(r.root.Lstat(filepath.FromSlash(path)))
}

// StatFolder fails, since a folder has no stamp that can be trusted on this system.
func (r *Reader) StatFolder(string) (Stamp, error) { return Stamp{}, errors.ErrUnsupported }

// StatAt returns the stamp of the file at an absolute path, through links, or the zero stamp.
func StatAt(abs string) Stamp {
	stamp, _ := stampOf(os.Stat(abs))
	return stamp
}

func stampOf(info fs.FileInfo, err error) (Stamp, error) {
	if err != nil {
		return Stamp{}, err
	}
	if !info.Mode().IsRegular() {
		return Stamp{}, errNotRegular
	}
	modified := info.ModTime().UnixNano()
	return Stamp{Size: info.Size(), Modified: modified, Changed: modified}, nil
}

// File is an open regular file.
type File struct {
	file  *os.File
	Stamp Stamp
}

// Open fails unless path is a regular file.
func (r *Reader) Open(path string) (*File, error) {
	stamp, err := r.Stat(path)
	if err != nil {
		return nil, err
	}
	file, err := r.root.Open(filepath.FromSlash(path))
	if err != nil {
		return nil, err
	}
	return &File{file, stamp}, nil
}

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (int, error) { return f.file.ReadAt(p, offset) }

// Close releases the file.
func (f *File) Close() { f.file.Close() }
