package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"io/fs"
	"slices"
	"strings"

	"kazma/core/store"
)

// record says who holds the content of a file: git, as Blob, or the store, as
// Copy. With neither, the file is not covered.
type record struct {
	Name       string
	Stamp      stamp
	Settled    bool
	Blob, Copy string
}

func (r *record) copyHash() store.Hash { return store.Hash([]byte(r.Copy)) }

// records are sorted by name. Maps of this size would cost as much as the stamps do.
type records []record

// find returns the record of a name, or nil.
func (rs records) find(name string) *record {
	if i, found := slices.BinarySearchFunc(rs, name, func(r record, name string) int { return strings.Compare(r.Name, name) }); found {
		return &rs[i]
	}
	return nil
}

// seek is find for names that come in order. It drops the records that it passes.
func (rs *records) seek(name string) *record {
	for len(*rs) > 0 && (*rs)[0].Name < name {
		*rs = (*rs)[1:]
	}
	if len(*rs) > 0 && (*rs)[0].Name == name {
		return &(*rs)[0]
	}
	return nil
}

const recordsCache = "records"

// columns is the stored form of settled records, since gob reads plain slices
// several times faster than structs.
type columns struct {
	Texts   []string // three a record
	Numbers []int64  // five a record
}

// loadRecords returns the last snapshot's settled records, or none if they are torn.
func loadRecords(space *store.Space) records {
	data, err := space.Cache(recordsCache)
	if err != nil || len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != store.Hash(data) {
		return nil
	}
	var stored columns
	if gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&stored) != nil {
		return nil
	}
	rs := make(records, len(stored.Texts)/3)
	for i := range rs {
		t, n := stored.Texts[3*i:], stored.Numbers[5*i:]
		rs[i] = record{t[0], stamp{n[0], n[1], n[2], uint64(n[3]), fs.FileMode(n[4])}, true, t[1], t[2]}
	}
	return rs
}

func saveRecords(space *store.Space, rs records) error {
	var stored columns
	for _, r := range rs {
		if s := r.Stamp; r.Settled {
			stored.Texts = append(stored.Texts, r.Name, r.Blob, r.Copy)
			stored.Numbers = append(stored.Numbers, s.Size, s.Modified, s.Changed, int64(s.Inode), int64(s.Mode))
		}
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(stored); err != nil {
		return err
	}
	sum := sha256.Sum256(data.Bytes())
	return space.SetCache(recordsCache, slices.Concat(sum[:], data.Bytes()))
}
