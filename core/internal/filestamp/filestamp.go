// Package filestamp tells from metadata alone whether files have changed.
package filestamp

import (
	"io/fs"
	"runtime"
	"sync"
	"time"
)

// Stamp is the metadata of a path, which shows whether it has changed without reading it. It is
// zero if the path does not exist.
type Stamp struct {
	// Changed is the time of the last change of any kind, which no program can set back.
	Size, Modified, Changed int64
	Inode                   uint64
	Mode                    fs.FileMode
	// HardLinked says that a regular file has several names.
	HardLinked bool
}

// Unreadable is the stamp of a path that cannot be looked at, as in a folder without permissions.
var Unreadable = Stamp{Mode: fs.ModeIrregular, Size: -1}

// Exists reports whether the path exists.
func (s Stamp) Exists() bool { return s != Stamp{} }

// IsFolder reports whether the path is a folder.
func (s Stamp) IsFolder() bool { return s.Mode.IsDir() }

// HasContent reports whether the path is a regular file or a symbolic link.
func (s Stamp) HasContent() bool { return s.Exists() && s.Mode.Type()&^fs.ModeSymlink == 0 }

// tick is the resolution of the clock that produced this stamp's times.
func (s Stamp) tick() time.Duration {
	if s.Changed%int64(time.Millisecond) == 0 {
		return 2 * time.Second // FAT, HFS+ and the like
	}
	return 20 * time.Millisecond
}

// Settled reports whether any write after the given time is sure to change the stamp.
func (s Stamp) Settled(at time.Time) bool { return s.Changed < at.Add(-s.tick()).UnixNano() }

// All returns the present stamps of count names below root, quickest if those are sorted.
func All(root string, count int, name func(i int) string) []Stamp {
	stamps := make([]Stamp, count)
	var workers sync.WaitGroup
	share := count/runtime.GOMAXPROCS(0) + 1
	for start := 0; start < count; start += share {
		workers.Go(func() {
			s := Reader{Root: root}
			defer s.Close()
			for i := start; i < min(start+share, count); i++ {
				stamps[i] = s.Stamp(name(i))
			}
		})
	}
	workers.Wait()
	return stamps
}
