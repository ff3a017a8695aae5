//go:build unix

package config

import (
	"io/fs"
	"syscall"
)

// umask can only be read by setting it, so it is read before any file is made.
func umask() fs.FileMode {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return fs.FileMode(mask)
}
