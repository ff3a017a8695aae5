//go:build linux || darwin

package checkpoint

import (
	"io/fs"
	"path"

	"golang.org/x/sys/unix"
)

// stamper keeps the last folder open, so that a file in it costs one look-up.
type stamper struct {
	root, dir string
	fd        int
	open      bool
}

func (s *stamper) stamp(name string) (stamp, bool) {
	dir, base := path.Split(name)
	if !s.open || dir != s.dir {
		s.close()
		fd, err := unix.Open(s.root+"/"+dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return stamp{}, false
		}
		s.dir, s.fd, s.open = dir, fd, true
	}
	var st unix.Stat_t
	if unix.Fstatat(s.fd, base, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return stamp{}, false
	}
	found := stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Mode: fs.ModeSymlink}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return found, st.Mode&unix.S_IFMT == unix.S_IFLNK
	}
	found.Mode = fs.FileMode(st.Mode).Perm()
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if st.Mode&(unix.S_ISVTX<<i) != 0 {
			found.Mode |= bit
		}
	}
	return found, true
}

func (s *stamper) close() {
	if s.open {
		s.open, _ = false, unix.Close(s.fd) // nothing was written
	}
}
