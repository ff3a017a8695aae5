package disk

import (
	"encoding/binary"
	"errors"
	"strings"
)

// Version is a file as it was when its metadata was read.
type Version struct {
	Path  string
	Stamp Stamp
	// Settled says that any later write alters the stamp.
	Settled bool
}

const (
	versionSize = 4*8 + 1 + 2
	linkedFlag  = 1
	settledFlag = 2
)

// EncodedSize is the number of bytes that AppendTo adds.
func (v *Version) EncodedSize() int { return versionSize + len(v.Path) }

// AppendTo appends the version in a form that CutVersion reads.
func (v *Version) AppendTo(out []byte) []byte {
	for _, n := range [...]uint64{uint64(v.Stamp.Size), uint64(v.Stamp.Modified), uint64(v.Stamp.Changed), v.Stamp.Inode} {
		out = binary.LittleEndian.AppendUint64(out, n)
	}
	var flags byte
	if v.Stamp.Linked {
		flags |= linkedFlag
	}
	if v.Settled {
		flags |= settledFlag
	}
	out = binary.LittleEndian.AppendUint16(append(out, flags), uint16(len(v.Path)))
	return append(out, v.Path...)
}

var errCutShort = errors.New("the list of files is cut short")

// CutVersion reads a version from the start of some data, and returns the rest. The path is a part of the data.
func CutVersion(data string) (v Version, rest string, err error) {
	if len(data) < versionSize {
		return v, "", errCutShort
	}
	le := binary.LittleEndian
	head := []byte(data[:versionSize])
	end := versionSize + int(le.Uint16(head[33:]))
	if len(data) < end {
		return v, "", errCutShort
	}
	v.Path = data[versionSize:end]
	v.Stamp = Stamp{int64(le.Uint64(head)), int64(le.Uint64(head[8:])), int64(le.Uint64(head[16:])), le.Uint64(head[24:]), head[32]&linkedFlag != 0}
	v.Settled = head[32]&settledFlag != 0
	return v, data[end:], nil
}

// ByPath orders versions by their paths.
func ByPath(a, b Version) int { return strings.Compare(a.Path, b.Path) }
