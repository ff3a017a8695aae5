// Package listing stores a list of files together with what it depends on, so that the next
// process can see from metadata alone that git would list the same files again.
package listing

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"strings"
	"unsafe"

	"kazma/index/internal/disk"
)

// Listing is a list of files, and what it depends on.
type Listing struct {
	// Paths are sorted. They may name links, and tracked files that are gone.
	Paths []string
	// Folders are all those in which a new file would be listed, sorted by path.
	Folders []Folder
	// Inputs are the files whose content decides what is listed, by absolute path. One that is missing has the zero stamp.
	Inputs []disk.Version
}

// Folder is a folder as it was read. Its path is empty or ends in a slash.
type Folder struct {
	disk.Version
	// Sum is a hash of the names and kinds of all its entries.
	Sum [sumSize]byte
	// Notable names the entries that matter to a walk. That of a folder ends in a slash.
	Notable []string
}

const sumSize = 16

// ReadFolder reads the folder at an absolute path. Notable gets its subfolders, and the files that isNotable accepts.
func ReadFolder(abs string, isNotable func(name string) bool) (f Folder) {
	entries, err := os.ReadDir(abs) // what cannot be read is not searched
	var all []byte
	if err != nil {
		all = append(all, 0)
	}
	for _, entry := range entries {
		all = binary.LittleEndian.AppendUint32(append(append(all, entry.Name()...), 0), uint32(entry.Type()))
		if entry.IsDir() {
			f.Notable = append(f.Notable, entry.Name()+"/")
		} else if isNotable(entry.Name()) {
			f.Notable = append(f.Notable, entry.Name())
		}
	}
	sum := sha256.Sum256(all)
	f.Sum = [sumSize]byte(sum[:])
	return f
}

// The file holds a checksum of the rest, a hash of the key, and then the paths, folders and inputs.
// Each list follows its length, and each text ends in a NUL.
const (
	format     = "kazma listing 1\n"
	headerSize = 4 + sha256.Size
)

var errUnusable = errors.New("the listing is damaged, or was made with other settings")

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Write stores the listing under a key, which names all else that the listing depends on.
// It writes in place. A reader that gets a mix of two listings finds that by the checksum.
func (l *Listing) Write(path, key string) error {
	le := binary.LittleEndian
	sum := sha256.Sum256([]byte(format + key))
	out := appendTexts(append(make([]byte, 4), sum[:]...), l.Paths)
	out = le.AppendUint32(out, uint32(len(l.Folders)))
	for i := range l.Folders {
		f := &l.Folders[i]
		out = appendTexts(append(f.AppendTo(out), f.Sum[:]...), f.Notable)
	}
	out = le.AppendUint32(out, uint32(len(l.Inputs)))
	for i := range l.Inputs {
		out = l.Inputs[i].AppendTo(out)
	}
	le.PutUint32(out, checksum(out[4:]))
	return os.WriteFile(path, out, 0o600)
}

func appendTexts(out []byte, texts []string) []byte {
	out = binary.LittleEndian.AppendUint32(out, uint32(len(texts)))
	for _, text := range texts {
		out = append(append(out, text...), 0)
	}
	return out
}

// Read returns the listing that was stored under a key.
func Read(path, key string) (*Listing, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(data) < headerSize || binary.LittleEndian.Uint32(data) != checksum(data[4:]) || [sha256.Size]byte(data[4:]) != sha256.Sum256([]byte(format+key)) {
		return nil, errUnusable
	}
	in := decoder{unsafe.String(unsafe.SliceData(data), len(data))[headerSize:]} // nothing writes the data again
	l := &Listing{Paths: in.texts()}
	l.Folders = make([]Folder, in.count())
	for i := range l.Folders {
		l.Folders[i] = Folder{in.version(), [sumSize]byte([]byte(in.take(sumSize))), in.texts()}
	}
	l.Inputs = make([]disk.Version, in.count())
	for i := range l.Inputs {
		l.Inputs[i] = in.version()
	}
	return l, nil
}

// decoder reads data whose checksum is right, so it is as Write wrote it.
type decoder struct{ rest string }

func (d *decoder) take(n int) string {
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) count() uint32 { return binary.LittleEndian.Uint32([]byte(d.take(4))) }

func (d *decoder) texts() []string {
	texts := make([]string, d.count())
	for i := range texts {
		texts[i], d.rest, _ = strings.Cut(d.rest, "\x00")
	}
	return texts
}

func (d *decoder) version() (v disk.Version) {
	v, d.rest, _ = disk.CutVersion(d.rest)
	return v
}
