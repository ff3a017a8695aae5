package baseline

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

// Copies lie in pack files, which never change once written. The small files
// that one recording copies share a pack, each compressed by itself. A large
// file is a pack of its own, byte for byte, so a filesystem that can share blocks
// between files spends no time or space on it.
const (
	packSuffix = ".pack"
	largeFile  = 4 << 20
)

// location is where the copy of some content lies. Its pack is "" if there is none.
type location struct {
	pack           string
	offset, length int64
	compressed     bool
	// size and hash are those of the content.
	size int64
	hash changeset.Hash
}

// newName returns a file name that no other has.
func newName(suffix string) string { return rand.Text()[:12] + suffix }

// packWriter adds copies to a folder. It is safe for concurrent use.
type packWriter struct {
	dir string

	mu     sync.Mutex
	shared *os.File
	buffer *bufio.Writer
	length int64
}

// add copies a small content.
func (w *packWriter) add(data []byte, hash changeset.Hash) (location, error) {
	compressed := s2.Encode(nil, data)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.shared == nil {
		file, err := w.create()
		if err != nil {
			return location{}, err
		}
		w.shared = file
		w.buffer = bufio.NewWriterSize(file, 256<<10)
	}
	l := location{
		pack: filepath.Base(w.shared.Name()), offset: w.length, length: int64(len(compressed)), compressed: true,
		size: int64(len(data)), hash: hash,
	}
	w.length += l.length
	_, err := w.buffer.Write(compressed)
	return l, err
}

// addLarge copies an open file.
func (w *packWriter) addLarge(source *os.File) (location, error) {
	pack, err := w.create()
	if err != nil {
		return location{}, err
	}
	defer pack.Close()
	size, err := io.Copy(pack, source)
	if err != nil {
		return location{}, err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(pack, 0, size)); err != nil {
		return location{}, err
	}
	return location{pack: filepath.Base(pack.Name()), length: size, size: size, hash: changeset.Hash(sum.Sum(nil))}, pack.Sync()
}

func (w *packWriter) create() (*os.File, error) {
	return os.OpenFile(filepath.Join(w.dir, newName(packSuffix)), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
}

// close makes the copies durable.
func (w *packWriter) close() error {
	if w.shared == nil {
		return nil
	}
	return errors.Join(w.buffer.Flush(), w.shared.Sync(), w.shared.Close())
}

// open reads a copy, and fails at its end if that is damaged.
func (l location) open(dir string) (io.ReadCloser, error) {
	pack, err := os.Open(filepath.Join(dir, l.pack))
	if err != nil {
		return nil, err
	}
	if !l.compressed {
		return changeset.Verified(pack, l.hash), nil
	}
	defer pack.Close()
	compressed := make([]byte, l.length)
	if _, err := pack.ReadAt(compressed, l.offset); err != nil {
		return nil, changeset.ErrDamaged
	}
	size, err := s2.DecodedLen(compressed)
	if err != nil || int64(size) != l.size {
		return nil, changeset.ErrDamaged
	}
	data, err := s2.Decode(nil, compressed)
	if err != nil {
		return nil, changeset.ErrDamaged
	}
	return changeset.Verified(io.NopCloser(bytes.NewReader(data)), l.hash), nil
}

// file returns a copy, verified, as a file with the given mode.
func (l location) file(dir string, mode fs.FileMode, inMemory bool) (*changeset.File, error) {
	open := func() (io.ReadCloser, error) { return l.open(dir) }
	file := &changeset.File{Mode: mode, Blob: &changeset.Blob{Hash: l.hash, Size: l.size, Open: open}}
	if inMemory || !mode.IsRegular() {
		return file.InMemory()
	}
	_, err := file.WriteTo(io.Discard)
	return file, err
}
