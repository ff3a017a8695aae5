//go:build unix

package gitread

import (
	"os"
	"syscall"
)

// mayHaveOtherOwner reports whether a path has an owner other than the user.
func mayHaveOtherOwner(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid()
}
