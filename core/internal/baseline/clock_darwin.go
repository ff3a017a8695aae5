package baseline

import (
	"time"

	"golang.org/x/sys/unix"
)

// fileClock returns the time by the clock that stamps files.
func fileClock() time.Time { return time.Now() }

// birthTime returns when a path was made.
func birthTime(path string) (time.Time, error) {
	var st unix.Stat_t
	err := unix.Lstat(path, &st)
	return time.Unix(st.Btim.Unix()), err
}
