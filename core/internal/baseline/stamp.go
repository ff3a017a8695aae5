package baseline

import (
	"io/fs"
	"runtime"
	"sync"
	"time"
)

// stamp is the metadata of a path, which shows whether it has changed without reading it. It is
// zero if the path does not exist.
type stamp struct {
	// Changed is the time of the last change of any kind, which no program can set back.
	Size, Modified, Changed int64
	Inode                   uint64
	Mode                    fs.FileMode
	// HardLinked says that a regular file has several names.
	HardLinked bool
}

// unreadableStamp is the stamp of a path that cannot be looked at, as in a folder without permissions.
var unreadableStamp = stamp{Mode: fs.ModeIrregular, Size: -1}

func (s stamp) exists() bool   { return s != stamp{} }
func (s stamp) isFolder() bool { return s.Mode.IsDir() }

// hasContent reports whether the path is a regular file or a symbolic link.
func (s stamp) hasContent() bool { return s.exists() && s.Mode.Type()&^fs.ModeSymlink == 0 }

// tick is the resolution of the clock that produced this stamp's times.
func (s stamp) tick() time.Duration {
	if s.Changed%int64(time.Millisecond) == 0 {
		return 2 * time.Second // FAT, HFS+ and the like
	}
	return 20 * time.Millisecond
}

// settled reports whether any write after the given time is sure to change the stamp.
func (s stamp) settled(at time.Time) bool { return s.Changed < at.Add(-s.tick()).UnixNano() }

// stampAll returns the present stamps of entries, quickest if those are sorted.
func stampAll(root string, entries []entry) []stamp {
	stamps := make([]stamp, len(entries))
	var workers sync.WaitGroup
	share := len(entries)/runtime.GOMAXPROCS(0) + 1
	for start := 0; start < len(entries); start += share {
		workers.Go(func() {
			s := stamper{root: root}
			defer s.close()
			for i := start; i < min(start+share, len(entries)); i++ {
				stamps[i] = s.stamp(entries[i].name)
			}
		})
	}
	workers.Wait()
	return stamps
}
