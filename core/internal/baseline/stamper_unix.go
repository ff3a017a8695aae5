//go:build linux || darwin

package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"kazma/core/workspace"
)

// stamper keeps the last folder open, so that a file in it costs one look-up.
type stamper struct {
	root, dir string
	fd        int
	open      bool
}

func (s *stamper) stamp(name string) stamp {
	dir, base := path.Split(name)
	if !s.open || dir != s.dir {
		s.close()
		fd, err := unix.Open(workspace.Absolute(s.root, dir), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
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
	found := stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Mode: fs.FileMode(st.Mode).Perm()}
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
		found = stamp{Inode: st.Ino, Mode: fs.ModeIrregular}
	}
	return found
}

func stampOfFailure(err error) stamp {
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) {
		return stamp{}
	}
	return unreadableStamp
}

func (s *stamper) close() {
	if s.open {
		_ = unix.Close(s.fd) // nothing was written
		s.open = false
	}
}

func freeBytes(dir string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return disk.Bavail * uint64(disk.Bsize), err
}

// syncFolder makes the names in a folder durable, where the filesystem can.
func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTSUP) {
		return nil
	}
	return err
}
