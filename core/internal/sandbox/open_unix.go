//go:build unix

package sandbox

import (
	"errors"
	"os"
	"syscall"
)

// openPlain is os.OpenFile for a regular file. It saves the five system calls with which os.OpenFile offers a file to the poller.
func openPlain(path string, flag int) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, flag|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0o600)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, &os.PathError{Op: "open", Path: path, Err: err}
		}
	}
}
