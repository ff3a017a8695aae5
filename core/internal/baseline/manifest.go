package baseline

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"

	"kazma/core/changeset"
	"kazma/core/internal/filestamp"
	"kazma/core/internal/pack"
)

// entry is one path of a baseline.
type entry struct {
	// name is slash-separated and relative to the root, or absolute for git's own files outside it.
	name  string
	stamp filestamp.Stamp
	role  role
	// settled says that any later change is sure to show in the stamp.
	settled bool
	// content is where the copy of a file or link lies, if it has one.
	content pack.Location
}

// role says how a baseline treats a path. The values are stored.
type role byte

const (
	// required paths must be recorded, or there is no baseline.
	required role = iota
	// optional paths are those that git ignores. They are copied until the budget is used up.
	optional
	// skipped paths are both generated and ignored. For a folder, not even the names inside are recorded.
	skipped
	// stampOnly paths are git's own files. They are not copied. A change of their stamps means
	// that git's state must be read again.
	stampOnly
)

// covered reports whether the baseline can bring the path back.
func (e *entry) covered() bool {
	if e.role == skipped || e.role == stampOnly {
		return false
	}
	return !e.stamp.Exists() || e.stamp.IsFolder() || e.content.Pack != ""
}

// unchanged reports whether a path with the given stamp is surely as it was recorded.
func (e *entry) unchanged(now filestamp.Stamp) bool { return e.settled && e.stamp == now }

// manifest lists a state of the workspace.
type manifest struct {
	// entries are sorted by name, so a folder comes before what it holds.
	entries []entry
	// gitDir is the folder of the workspace's repository, or "" if there was none.
	gitDir string
	// git is where the encoded gitstate.State lies, if git could be read.
	git pack.Location
}

func sortEntries(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
}

// find returns the entry of a name, or nil.
func (m *manifest) find(name string) *entry {
	i, found := slices.BinarySearchFunc(m.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return nil
	}
	return &m.entries[i]
}

// packBytes returns how many bytes the manifest uses of each pack.
func (m *manifest) packBytes() map[string]int64 {
	used := map[string]int64{m.git.Pack: m.git.Length}
	for i := range m.entries {
		content := &m.entries[i].content
		used[content.Pack] += content.Length
	}
	delete(used, "")
	return used
}

// A manifest's file is this line, then the fields in the order of encode, then
// a CRC-32 of all that. Numbers are varints, and a text follows its length.
// It is read before every command, so its texts are decoded without an allocation each.
const manifestHeader = "kazma baseline 1\n"

// ErrDamaged reports a baseline whose list of files is missing or cannot be trusted.
var ErrDamaged = errors.New("the record of the files before is missing or damaged")

func (m *manifest) encode() []byte {
	w := encoder(make([]byte, 0, 160*len(m.entries)))
	w = append(w, manifestHeader...)
	w.text(m.gitDir)
	w.location(m.git)
	w.number(int64(len(m.entries)))
	for i := range m.entries {
		e := &m.entries[i]
		w.text(e.name)
		for _, n := range [...]int64{e.stamp.Size, e.stamp.Modified, e.stamp.Changed, int64(e.stamp.Inode), int64(e.stamp.Mode), int64(e.role)} {
			w.number(n)
		}
		w.flag(e.stamp.HardLinked)
		w.flag(e.settled)
		w.location(e.content)
	}
	return binary.BigEndian.AppendUint32(w, crc32.ChecksumIEEE(w))
}

func decodeManifest(data []byte) (*manifest, error) {
	end := len(data) - crc32.Size
	if end < len(manifestHeader) || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, ErrDamaged
	}
	r := decoder{data: data, shared: string(data), at: len(manifestHeader)}
	if !strings.HasPrefix(r.shared, manifestHeader) {
		return nil, ErrDamaged
	}
	m := &manifest{gitDir: r.text(), git: r.location()}
	m.entries = make([]entry, r.number())
	for i := range m.entries {
		e := &m.entries[i]
		e.name = r.text()
		e.stamp = filestamp.Stamp{Size: r.number(), Modified: r.number(), Changed: r.number(), Inode: uint64(r.number()), Mode: fs.FileMode(r.number())}
		e.role = role(r.number())
		e.stamp.HardLinked = r.number() != 0
		e.settled = r.number() != 0
		e.content = r.location()
	}
	return m, nil
}

type encoder []byte

func (w *encoder) number(n int64) { *w = binary.AppendVarint(*w, n) }

func (w *encoder) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}

func (w *encoder) text(text string) {
	w.number(int64(len(text)))
	*w = append(*w, text...)
}

func (w *encoder) location(l pack.Location) {
	w.text(l.Pack)
	if l.Pack == "" {
		return
	}
	w.number(l.Offset)
	w.number(l.Length)
	w.number(l.Size)
	w.flag(l.Compressed)
	*w = append(*w, l.Hash[:]...)
}

// decoder reads data whose checksum has been verified. Its texts share one allocation.
type decoder struct {
	data   []byte
	shared string
	at     int
}

func (r *decoder) number() int64 {
	n, width := binary.Varint(r.data[r.at:])
	r.at += width
	return n
}

func (r *decoder) text() string {
	length := int(r.number())
	r.at += length
	return r.shared[r.at-length : r.at]
}

func (r *decoder) location() pack.Location {
	l := pack.Location{Pack: r.text()}
	if l.Pack == "" {
		return l
	}
	l.Offset = r.number()
	l.Length = r.number()
	l.Size = r.number()
	l.Compressed = r.number() != 0
	l.Hash = changeset.Hash(r.data[r.at:])
	r.at += len(l.Hash)
	return l
}

// stampAll returns the present stamps of entries, quickest if those are sorted.
func stampAll(root string, entries []entry) []filestamp.Stamp {
	return filestamp.All(root, len(entries), func(i int) string { return entries[i].name })
}
