package sandbox

import (
	"golang.org/x/sys/unix"

	"kazma/core/internal/filestamp"
)

// cloneFile makes a file that shares the blocks of another, or fails and makes nothing. The system copies the mode and the time.
func cloneFile(source, target string, _ filestamp.Stamp) error {
	return unix.Clonefile(source, target, unix.CLONE_NOFOLLOW)
}
