package ide

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pathOf returns the path that an open file has now, or "".
func pathOf(file *os.File) string {
	var path [unix.PathMax]byte
	_, _, errno := syscall.Syscall(syscall.SYS_FCNTL, file.Fd(), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path[0])))
	if errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(path[:])
}
