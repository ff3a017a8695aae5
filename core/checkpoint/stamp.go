package checkpoint

import (
	"io/fs"
	"runtime"
	"sync"
	"time"
)

// stamp is what the filesystem says of a file without its being read. Changed is
// the time of its last change of any kind, which no program can set back.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
	Mode                    fs.FileMode
}

// tick is the longest that the clock behind this stamp may stand still.
func (s stamp) tick() time.Duration {
	if s.Changed%int64(time.Millisecond) == 0 {
		return 2 * time.Second // FAT, HFS+ and the like
	}
	return 20 * time.Millisecond
}

// settled reports whether any write after the given time is sure to change the stamp.
func (s stamp) settled(at time.Time) bool { return s.Changed < at.Add(-s.tick()).UnixNano() }

// stampAll stamps names, quickest if those are sorted. Whatever is not a
// regular file or a link gets the zero stamp.
func stampAll(root string, names []string) []stamp {
	stamps := make([]stamp, len(names))
	var workers sync.WaitGroup
	share := len(names)/runtime.GOMAXPROCS(0) + 1
	for start := 0; start < len(names); start += share {
		workers.Go(func() {
			s := stamper{root: root}
			defer s.close()
			for i := start; i < min(start+share, len(names)); i++ {
				if found, ok := s.stamp(names[i]); ok {
					stamps[i] = found
				}
			}
		})
	}
	workers.Wait()
	return stamps
}
