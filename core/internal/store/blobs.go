package store

import (
	"context"
	"crypto/sha256"
	"io"

	"kazma/core/changeset"
)

// putFile stores the content of a file. A blob is stored as it reads now, which
// the returned hash and size describe. Of one that cannot be opened, nothing is stored.
func (w *objectWriter) putFile(file *changeset.File) (changeset.Hash, int64, error) {
	switch {
	case file.Blob == nil:
		hash, err := w.put(file.Data)
		return hash, file.Size(), err
	case file.Blob.Open == nil:
		return file.Blob.Hash, file.Blob.Size, nil
	}
	sum := sha256.New()
	chunks := &chunkWriter{objects: w}
	size, err := file.WriteTo(io.MultiWriter(sum, chunks))
	if err != nil {
		return changeset.Hash{}, 0, err
	}
	hash := changeset.Hash(sum.Sum(nil))
	return hash, size, chunks.finish(hash)
}

// chunkWriter stores what is written to it as chunks, and holds little more than one at a time.
type chunkWriter struct {
	objects *objectWriter
	pending []byte
	list    []byte
}

func (c *chunkWriter) Write(p []byte) (int, error) {
	c.pending = append(c.pending, p...)
	return len(p), c.cutWhileOver(maxChunk)
}

func (c *chunkWriter) cutWhileOver(length int) error {
	for len(c.pending) > length {
		n := nextCut(c.pending[:min(len(c.pending), maxChunk)])
		hash, err := c.objects.put(c.pending[:n])
		if err != nil {
			return err
		}
		c.list = append(c.list, hash[:]...)
		c.pending = c.pending[n:]
	}
	return nil
}

// finish stores the rest, and the whole under its hash.
func (c *chunkWriter) finish(whole changeset.Hash) error {
	if c.list == nil {
		_, err := c.objects.put(c.pending)
		return err
	}
	if err := c.cutWhileOver(0); err != nil {
		return err
	}
	_, err := c.objects.insert.Exec(whole[:], true, c.list)
	return err
}

// blob returns stored content that is read, and verified, only when it is opened.
func (s *Store) blob(hash changeset.Hash, size int64) *changeset.Blob {
	open := func() (io.ReadCloser, error) {
		objects, err := s.reader(context.Background(), s.db)
		if err != nil {
			return nil, err
		}
		found, err := objects.fetch(hash)
		if err != nil {
			return nil, err
		}
		whole, ok := found[hash]
		list := []changeset.Hash{hash}
		if whole.chunked {
			list, ok = whole.chunkHashes()
		}
		if !ok {
			return nil, changeset.ErrDamaged
		}
		return changeset.Verified(io.NopCloser(&chunkReader{objects: objects, list: list}), hash), nil
	}
	return &changeset.Blob{Hash: hash, Size: size, Open: open}
}

// chunkReader reads the chunks in a list of hashes, one after another.
type chunkReader struct {
	objects *objectReader
	list    []changeset.Hash
	unread  []byte
}

func (c *chunkReader) Read(p []byte) (n int, err error) {
	if len(c.unread) == 0 {
		if len(c.list) == 0 {
			return 0, io.EOF
		}
		c.unread, err = c.next()
	}
	n = copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, err
}

func (c *chunkReader) next() ([]byte, error) {
	hash := c.list[0]
	c.list = c.list[1:]
	found, err := c.objects.fetch(hash)
	if err != nil {
		return nil, err
	}
	data, ok := c.objects.decode(found[hash])
	if !ok {
		return nil, changeset.ErrDamaged
	}
	return data, nil
}
