package filestamp

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"kazma/core/workspace"
)

// Reader reads stamps. Windows has no change time here, so it uses the write time. It uses the
// creation time in place of the inode, since a rename keeps that too.
type Reader struct{ Root string }

// Stamp returns the stamp of a slash-separated name.
func (s *Reader) Stamp(name string) Stamp {
	info, err := os.Lstat(workspace.Absolute(s.Root, name))
	if errors.Is(err, fs.ErrPermission) {
		return Unreadable
	}
	if err != nil {
		return Stamp{}
	}
	written := info.ModTime().UnixNano()
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
	found := Stamp{Size: info.Size(), Modified: written, Changed: written, Inode: uint64(created), Mode: info.Mode()}
	if found.Mode&fs.ModeSymlink != 0 {
		found.Mode = fs.ModeSymlink
	}
	return found
}

// Close does nothing on Windows.
func (s *Reader) Close() {}
