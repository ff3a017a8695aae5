package store

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// folderIdentity returns what stays the same when a folder is renamed, or "".
func folderIdentity(dir string) string {
	var stat unix.Stat_t
	if err := unix.Stat(dir, &stat); err != nil || stat.Btim.Sec <= 0 {
		return ""
	}
	return fmt.Sprintf("%d %d.%d", stat.Ino, stat.Btim.Sec, stat.Btim.Nsec)
}
