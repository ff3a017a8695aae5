package disk

import "golang.org/x/sys/unix"

// OnNetwork reports whether a folder lies on a file system that other machines may write.
func OnNetwork(dir string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && fs.Flags&unix.MNT_LOCAL == 0
}
