package baseline

import (
	"time"

	"golang.org/x/sys/unix"
)

// fileClock returns the time by the clock that stamps files, which runs up to 10 ms behind time.Now.
func fileClock() time.Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // every kernel that runs Go has it
	return time.Unix(now.Unix())
}

// birthTime returns when a path was made or, where the filesystem does not say, last written.
func birthTime(path string) (time.Time, error) {
	var st unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_MTIME, &st)
	if st.Mask&unix.STATX_BTIME == 0 {
		st.Btime = st.Mtime
	}
	return time.Unix(st.Btime.Sec, int64(st.Btime.Nsec)), err
}
