package store

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// folderIdentity returns what stays the same when a folder is renamed, or "".
// An inode's number is used again after a deletion, so its time of birth is part of that.
func folderIdentity(dir string) string {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &stat)
	if err != nil || stat.Mask&unix.STATX_BTIME == 0 || stat.Btime.Sec == 0 {
		return ""
	}
	return fmt.Sprintf("%d %d.%d", stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
