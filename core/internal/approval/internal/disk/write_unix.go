//go:build linux || darwin

package disk

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"kazma/core/workspace"
)

// linkCount returns how many names a file has.
func linkCount(_ string, info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

// writtenInPlace reports whether replacing a file would lose something: here, its other names.
func writtenInPlace(info fs.FileInfo) bool { return linkCount("", info) > 1 }

// mayWrite asks the system whether this user could write a file or folder.
func mayWrite(path string) error { return unix.Access(path, unix.W_OK) }

// inherit gives a replacement the owner and extended attributes, access lists
// among them, of the file that it replaces.
func inherit(replacement *os.File, old workspace.Target, info fs.FileInfo) error {
	was := info.Sys().(*syscall.Stat_t)
	fresh, err := replacement.Stat()
	if err != nil {
		return err
	}
	if is := fresh.Sys().(*syscall.Stat_t); is.Uid != was.Uid || is.Gid != was.Gid {
		if err := replacement.Chown(int(was.Uid), int(was.Gid)); err != nil {
			return err
		}
	}
	for _, name := range strings.Split(string(withBuffer(func(into []byte) (int, error) { return unix.Llistxattr(old.Abs, into) })), "\x00") {
		if name != "" {
			value := withBuffer(func(into []byte) (int, error) { return unix.Lgetxattr(old.Abs, name, into) })
			_ = unix.Fsetxattr(int(replacement.Fd()), name, value, 0) // only the system may set some of them
		}
	}
	return nil
}

// withBuffer calls get once to learn the size of its answer and once to fetch it.
func withBuffer(get func(into []byte) (int, error)) []byte {
	size, err := get(nil)
	if err != nil || size == 0 {
		return nil
	}
	answer := make([]byte, size)
	size, err = get(answer)
	if err != nil {
		return nil
	}
	return answer[:size]
}

func syncFolder(dir workspace.Target) error {
	file, err := dir.Dir.Open(dir.Rel)
	if err != nil {
		return nil // this card has removed it, or the user cannot read it
	}
	defer file.Close()
	if err := file.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, syscall.ENOTSUP) {
		return err
	}
	return nil
}
