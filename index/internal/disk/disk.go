// Package disk opens the regular files below a folder without following any
// link on the way, and says whether one has changed.
package disk

import (
	"errors"
	"time"
)

var errNotRegular = errors.New("not a regular file")

// Stamp identifies one version of a file.
type Stamp struct {
	Size int64
	// Modified and Changed are in nanoseconds. A program can set the first, but not the second.
	Modified, Changed int64
	Inode             uint64
	// Linked says that the file has other names. A write through one raises no event for the rest.
	Linked bool
}

// Settled reports whether a write after now is sure to alter the stamp. One
// that falls in the same tick of the file system's clock may leave it as it is.
func (s Stamp) Settled(now time.Time) bool {
	tick := 20 * time.Millisecond
	if s.Changed%int64(time.Millisecond) == 0 {
		tick = 2 * time.Second // FAT, HFS+ and some network file systems
	}
	return now.Sub(time.Unix(0, s.Changed)) > tick
}
