package baseline

import (
	"os"
	"syscall"
	"time"
)

// fileClock returns the time by the clock that stamps files.
func fileClock() time.Time { return time.Now() }

// birthTime returns when a path was made. Windows gives a new file the time of one
// that had its name a moment before, so the last write counts too.
func birthTime(path string) (time.Time, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, err
	}
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()
	return time.Unix(0, max(created, info.ModTime().UnixNano())), nil
}
