// Package pack keeps copies of files.
//
// Copies lie in pack files, which never change once written. The small files
// that one recording copies share a pack, each compressed by itself. A large
// File is a pack of its own, byte for byte, so a filesystem that can share blocks
// between files spends no time or space on it.
package pack

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/s2"

	"kazma/core/changeset"
)

// LargeFile is the size above which a file gets a pack of its own.
const LargeFile = 4 << 20

// Location is where the copy of some content lies. Its Pack is "" if there is none.
type Location struct {
	Pack           string
	Offset, Length int64
	Compressed     bool
	// Size and hash are those of the content.
	Size int64
	Hash changeset.Hash
}

// Writer adds copies to a folder. It is safe for concurrent use.
type Writer struct {
	Dir string

	// Volatile says not to wait until the copies are on the disk.
	Volatile bool
	// scratch holds buffers for compressed contents.
	scratch sync.Pool

	mu     sync.Mutex
	shared *os.File
	buffer *bufio.Writer
	length int64
}

// Add copies a small content.
func (w *Writer) Add(data []byte, hash changeset.Hash) (Location, error) {
	room, _ := w.scratch.Get().(*[]byte)
	if room == nil {
		room = new([]byte)
	}
	defer w.scratch.Put(room)
	compressed := s2.Encode((*room)[:cap(*room)], data)
	*room = compressed
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.shared == nil {
		file, err := w.create()
		if err != nil {
			return Location{}, err
		}
		w.shared = file
		w.buffer = bufio.NewWriterSize(file, 256<<10)
	}
	l := Location{
		Pack: filepath.Base(w.shared.Name()), Offset: w.length, Length: int64(len(compressed)), Compressed: true,
		Size: int64(len(data)), Hash: hash,
	}
	w.length += l.Length
	_, err := w.buffer.Write(compressed)
	return l, err
}

// AddLarge copies an open file.
func (w *Writer) AddLarge(source *os.File) (Location, error) {
	pack, err := w.create()
	if err != nil {
		return Location{}, err
	}
	defer pack.Close()
	size, err := io.Copy(pack, source)
	if err != nil {
		return Location{}, err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(pack, 0, size)); err != nil {
		return Location{}, err
	}
	return Location{Pack: filepath.Base(pack.Name()), Length: size, Size: size, Hash: changeset.Hash(sum.Sum(nil))}, w.sync(pack)
}

func (w *Writer) create() (*os.File, error) {
	return os.OpenFile(filepath.Join(w.Dir, rand.Text()[:12]+".pack"), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

func (w *Writer) sync(pack *os.File) error {
	if w.Volatile {
		return nil
	}
	return pack.Sync()
}

// Flush lets other processes read the copies so far, even if this one is killed.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.shared == nil {
		return nil
	}
	return w.buffer.Flush()
}

// Close makes the copies durable, unless the writer is Volatile.
func (w *Writer) Close() error {
	if w.shared == nil {
		return nil
	}
	return errors.Join(w.buffer.Flush(), w.sync(w.shared), w.shared.Close())
}

// open reads a copy, and fails at its end if that is damaged.
func (l Location) open(dir string) (io.ReadCloser, error) {
	pack, err := os.Open(filepath.Join(dir, l.Pack))
	if err != nil {
		return nil, err
	}
	if !l.Compressed {
		return changeset.Verified(pack, l.Hash), nil
	}
	defer pack.Close()
	compressed := make([]byte, l.Length)
	if _, err := pack.ReadAt(compressed, l.Offset); err != nil {
		return nil, changeset.ErrDamaged
	}
	size, err := s2.DecodedLen(compressed)
	if err != nil || int64(size) != l.Size {
		return nil, changeset.ErrDamaged
	}
	data, err := s2.Decode(nil, compressed)
	if err != nil {
		return nil, changeset.ErrDamaged
	}
	return changeset.Verified(io.NopCloser(bytes.NewReader(data)), l.Hash), nil
}

// File returns a copy, verified, as a file with the given mode.
func (l Location) File(dir string, mode fs.FileMode, inMemory bool) (*changeset.File, error) {
	open := func() (io.ReadCloser, error) { return l.open(dir) }
	file := &changeset.File{Mode: mode, Blob: &changeset.Blob{Hash: l.Hash, Size: l.Size, Open: open}}
	if inMemory || !mode.IsRegular() {
		return file.InMemory()
	}
	_, err := file.WriteTo(io.Discard)
	return file, err
}
