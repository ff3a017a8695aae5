package baseline

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"kazma/core/workspace"
)

// stamper reads stamps. Windows has no change time here, so it uses the write time. It uses the
// creation time in place of the inode, since a rename keeps that too.
type stamper struct{ root string }

func (s *stamper) stamp(name string) stamp {
	info, err := os.Lstat(workspace.Absolute(s.root, name))
	if errors.Is(err, fs.ErrPermission) {
		return unreadableStamp
	}
	if err != nil {
		return stamp{}
	}
	written := info.ModTime().UnixNano()
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
	found := stamp{Size: info.Size(), Modified: written, Changed: written, Inode: uint64(created), Mode: info.Mode()}
	if found.Mode&fs.ModeSymlink != 0 {
		found.Mode = fs.ModeSymlink
	}
	return found
}

func (s *stamper) close() {}

// fileClock returns the time by the clock that stamps files.
func fileClock() time.Time { return time.Now() }

// birthTime returns when a path was made. Windows gives a new file the time of one
// that had its name a moment before, so the last write counts too.
func birthTime(path string) (time.Time, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, err
	}
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
	return time.Unix(0, max(created, info.ModTime().UnixNano())), nil
}

func freeBytes(dir string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err
}

// syncFolder has nothing to do: Windows cannot flush a folder.
func syncFolder(string) error { return nil }
