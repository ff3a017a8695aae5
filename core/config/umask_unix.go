//go:build unix

package config

import (
	"io/fs"
	"syscall"
)

// umask returns the process's umask. Reading it means setting it briefly, so call this before any
// goroutine creates files.
func umask() fs.FileMode {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return fs.FileMode(mask)
}
