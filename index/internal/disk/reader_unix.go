//go:build unix

package disk

import (
	"cmp"
	"io"
	"strings"

	"golang.org/x/sys/unix"
)

// HasChangeTime says that a stamp has a time that no program can set, so that it shows every write.
const HasChangeTime = true

// Reader keeps the folders of the last path open, so reading files in order
// costs one name look-up each. It is for one goroutine.
type Reader struct {
	root string
	open []folder // from the root down
}

type folder struct {
	path string // empty, or ending in a slash
	fd   int
}

// NewReader reads below root. Paths are clean, relative and slash-separated.
func NewReader(root string) *Reader { return &Reader{root: root} }

// Close releases the open folders.
func (r *Reader) Close() {
	for len(r.open) > 0 {
		r.closeInnermost()
	}
}

func (r *Reader) closeInnermost() {
	last := len(r.open) - 1
	_ = unix.Close(r.open[last].fd) // nothing was written
	r.open = r.open[:last]
}

// openParent opens the folder that holds path, and returns it with the file's name.
func (r *Reader) openParent(path string) (dir int, name string, err error) {
	if len(r.open) == 0 {
		fd, err := openat(unix.AT_FDCWD, r.root, unix.O_DIRECTORY)
		if err != nil {
			return 0, "", err
		}
		r.open = append(r.open, folder{"", fd})
	}
	for !strings.HasPrefix(path, r.open[len(r.open)-1].path) {
		r.closeInnermost()
	}
	for {
		at := r.open[len(r.open)-1]
		name, _, more := strings.Cut(path[len(at.path):], "/")
		if !more {
			return at.fd, name, nil
		}
		fd, err := openat(at.fd, name, unix.O_DIRECTORY|unix.O_NOFOLLOW|lookupOnly)
		if err != nil {
			return 0, "", err
		}
		r.open = append(r.open, folder{path[:len(at.path)+len(name)+1], fd})
	}
}

func openat(dir int, name string, flags int) (int, error) {
	for {
		// O_NONBLOCK keeps a named pipe from blocking the open.
		fd, err := unix.Openat(dir, name, flags|unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if err != unix.EINTR {
			return fd, err
		}
	}
}

// Stat fails unless path is a regular file.
func (r *Reader) Stat(path string) (Stamp, error) {
	dir, name, err := r.openParent(path)
	if err != nil {
		return Stamp{}, err
	}
	var st unix.Stat_t
	if err := unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Stamp{}, err
	}
	return stampOf(&st)
}

// StatFolder returns a stamp that changes when an entry of a folder is made, removed or renamed.
// The path is empty or ends in a slash.
func (r *Reader) StatFolder(path string) (Stamp, error) {
	dir, name, err := r.openParent(cmp.Or(strings.TrimSuffix(path, "/"), "."))
	if err != nil {
		return Stamp{}, err
	}
	var st unix.Stat_t
	if err := unix.Fstatat(dir, name, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Stamp{}, err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFDIR {
		return Stamp{}, unix.ENOTDIR
	}
	return Stamp{Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}, nil
}

// StatAt returns the stamp of the file at an absolute path, through links, or the zero stamp.
func StatAt(abs string) Stamp {
	var st unix.Stat_t
	if unix.Stat(abs, &st) != nil {
		return Stamp{}
	}
	stamp, _ := stampOf(&st)
	return stamp
}

func stampOf(st *unix.Stat_t) (Stamp, error) {
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return Stamp{}, errNotRegular
	}
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Linked: st.Nlink > 1}, nil
}

// File is a bare descriptor: an os.File costs several more system calls, which
// is a large part of reading a small file.
type File struct {
	fd    int
	Stamp Stamp
}

// Open fails unless path is a regular file.
func (r *Reader) Open(path string) (*File, error) {
	dir, name, err := r.openParent(path)
	if err != nil {
		return nil, err
	}
	f := &File{}
	f.fd, err = openat(dir, name, unix.O_NOFOLLOW)
	if err != nil {
		return nil, err
	}
	var st unix.Stat_t
	err = unix.Fstat(f.fd, &st)
	if err == nil {
		f.Stamp, err = stampOf(&st)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	done := 0
	for done < len(p) {
		n, err := unix.Pread(f.fd, p[done:], offset+int64(done))
		switch {
		case err == unix.EINTR:
		case err != nil:
			return done, err
		case n == 0:
			return done, io.EOF
		default:
			done += n
		}
	}
	return done, nil
}

// Close releases the file.
func (f *File) Close() { _ = unix.Close(f.fd) }
