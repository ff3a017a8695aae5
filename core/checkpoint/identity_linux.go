package checkpoint

import (
	"io/fs"
	"syscall"
)

// identity returns the time of a file's last change of any kind, which no
// program can set back, and its inode.
func identity(info fs.FileInfo) (changed int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctim.Nano(), stat.Ino
}
