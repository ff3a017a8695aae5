package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the system begin to write a file's data, so that a later flush finds less to do.
func startWriteback(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // the flush reports any failure
}
