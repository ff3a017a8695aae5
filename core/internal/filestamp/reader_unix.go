//go:build linux || darwin

package filestamp

import (
	"errors"
	"io/fs"
	"path"

	"golang.org/x/sys/unix"

	"kazma/core/workspace"
)

// Reader reads the stamps of names below Root. It keeps the last folder open, so that a file in it costs one look-up.
type Reader struct {
	Root string
	dir  string
	fd   int
	open bool
}

// Stamp returns the stamp of a slash-separated name.
func (s *Reader) Stamp(name string) Stamp {
	dir, base := path.Split(name)
	if !s.open || dir != s.dir {
		s.Close()
		fd, err := unix.Open(workspace.Absolute(s.Root, dir), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return stampOfFailure(err)
		}
		s.dir = dir
		s.fd = fd
		s.open = true
	}
	var st unix.Stat_t
	if err := unix.Fstatat(s.fd, base, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return stampOfFailure(err)
	}
	found := Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Mode: fs.FileMode(st.Mode).Perm()}
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if st.Mode&(unix.S_ISVTX<<i) != 0 {
			found.Mode |= bit
		}
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		found.HardLinked = st.Nlink > 1
	case unix.S_IFDIR:
		found.Mode |= fs.ModeDir
	case unix.S_IFLNK:
		found.Mode = fs.ModeSymlink
	default:
		// A pipe's or a socket's times change with use, which is no change to the workspace.
		found = Stamp{Inode: st.Ino, Mode: fs.ModeIrregular}
	}
	return found
}

func stampOfFailure(err error) Stamp {
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) {
		return Stamp{}
	}
	return Unreadable
}

// Close closes the folder that is open.
func (s *Reader) Close() {
	if s.open {
		_ = unix.Close(s.fd) // nothing was written
		s.open = false
	}
}
