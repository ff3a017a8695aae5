//go:build !linux

package disk

import "os"

// startWriteback does nothing, since only Linux can begin to write a file's data without waiting for it.
func startWriteback(*os.File) {}
