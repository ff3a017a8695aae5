package sandbox

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"kazma/core/internal/filestamp"
)

// cloneFile makes a file that shares the blocks of another, or fails and makes nothing.
func cloneFile(source, target string, stamp filestamp.Stamp) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(unix.IoctlFileClone(int(to.Fd()), int(from.Fd())), to.Chmod(stamp.Mode), to.Close())
	if err != nil {
		return errors.Join(err, os.Remove(target))
	}
	return os.Chtimes(target, time.Time{}, time.Unix(0, stamp.Modified))
}
