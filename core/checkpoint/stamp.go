package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"time"

	"kazma/core/store"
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

// stampAll stamps the regular files and links among names, quickest if those are sorted.
func stampAll(root string, names []string) map[string]stamp {
	stamps := make([]stamp, len(names))
	found := make([]bool, len(names))
	var workers sync.WaitGroup
	share := len(names)/runtime.GOMAXPROCS(0) + 1
	for start := 0; start < len(names); start += share {
		workers.Go(func() {
			s := stamper{root: root}
			defer s.close()
			for i := start; i < min(start+share, len(names)); i++ {
				stamps[i], found[i] = s.stamp(names[i])
			}
		})
	}
	workers.Wait()
	byName := make(map[string]stamp, len(names))
	for i, name := range names {
		if found[i] {
			byName[name] = stamps[i]
		}
	}
	return byName
}

// record says who holds the content of a file: git, as Blob, or the store, as
// Copy. With neither, the file is not covered.
type record struct {
	Stamp      stamp
	Settled    bool
	Blob, Copy string
}

func (r record) copyHash() store.Hash { return store.Hash([]byte(r.Copy)) }

const recordsCache = "snapshot"

// loadRecords returns the last snapshot's records, or none if they are torn.
func loadRecords(space *store.Space) map[string]record {
	data, err := space.Cache(recordsCache)
	if err != nil || len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != store.Hash(data) {
		return nil
	}
	var records map[string]record
	if gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&records) != nil {
		return nil
	}
	return records
}

func saveRecords(space *store.Space, records map[string]record) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(records); err != nil {
		return err
	}
	sum := sha256.Sum256(data.Bytes())
	return space.SetCache(recordsCache, slices.Concat(sum[:], data.Bytes()))
}
