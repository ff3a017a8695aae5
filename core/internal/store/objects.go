package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"kazma/core/changeset"
	"kazma/core/internal/parallel"
)

// objectBatch is how many objects are asked for in one query, and worked on together.
const objectBatch = 128

// storedObject is a row of the table of objects.
type storedObject struct {
	hash []byte
	// chunked says that data is a list of the hashes of chunks, and not compressed content.
	chunked bool
	data    []byte
}

// chunkHashes returns the hashes in a chunked object's list. It reports false if the list is damaged.
func (o storedObject) chunkHashes() (hashes []changeset.Hash, ok bool) {
	if len(o.data)%sha256.Size != 0 {
		return nil, false
	}
	for hash := range slices.Chunk(o.data, sha256.Size) {
		hashes = append(hashes, changeset.Hash(hash))
	}
	return hashes, true
}

type objectReader struct {
	ctx     context.Context
	decoder *zstd.Decoder
	from    querier
}

func (s *Store) reader(ctx context.Context, q querier) (*objectReader, error) {
	decoder, err := s.codec.decoder()
	return &objectReader{ctx: ctx, decoder: decoder, from: q}, err
}

// fetch returns the rows of those of the hashes that are stored.
func (r *objectReader) fetch(hashes ...changeset.Hash) (map[changeset.Hash]storedObject, error) {
	found := make(map[changeset.Hash]storedObject, len(hashes))
	for batch := range slices.Chunk(hashes, objectBatch) {
		args := make([]any, len(batch))
		for i := range batch {
			args[i] = batch[i][:]
		}
		objects, err := collect(r.ctx, r.from, func(rows *sql.Rows, o *storedObject) error { return rows.Scan(&o.hash, &o.chunked, &o.data) },
			`SELECT hash, chunked, data FROM objects WHERE hash IN (?`+strings.Repeat(", ?", len(batch)-1)+`)`, args...)
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			if len(o.hash) == sha256.Size {
				found[changeset.Hash(o.hash)] = o
			}
		}
	}
	return found, nil
}

// get returns the content named by hash, verified.
func (r *objectReader) get(hash []byte) ([]byte, error) {
	if len(hash) != sha256.Size {
		return nil, changeset.ErrDamaged
	}
	contents, err := r.getAll([]changeset.Hash{changeset.Hash(hash)})
	switch {
	case err != nil:
		return nil, err
	case contents[0] == nil:
		return nil, changeset.ErrDamaged
	}
	return contents[0], nil
}

// getAll returns the content that each hash names, verified. One that is missing or damaged is nil.
func (r *objectReader) getAll(hashes []changeset.Hash) ([][]byte, error) {
	contents := make([][]byte, len(hashes))
	for first := 0; first < len(hashes); first += objectBatch {
		batch := hashes[first:min(first+objectBatch, len(hashes))]
		wholes, err := r.fetch(batch...)
		if err != nil {
			return nil, err
		}
		lists := make([][]changeset.Hash, len(batch))
		for i, hash := range batch {
			if whole := wholes[hash]; whole.chunked {
				lists[i], _ = whole.chunkHashes() // without its chunks, the content fails verification
			}
		}
		chunks, err := r.fetch(slices.Concat(lists...)...)
		if err != nil {
			return nil, err
		}
		parallel.Each(len(batch), func(i int) {
			parts := []storedObject{wholes[batch[i]]}
			if lists[i] != nil {
				parts = nil
			}
			for _, hash := range lists[i] {
				parts = append(parts, chunks[hash])
			}
			if data, ok := r.decode(parts...); ok && sha256.Sum256(data) == batch[i] {
				contents[first+i] = data
			}
		})
	}
	return contents, nil
}

// decode joins the content of some objects. It reports false if one is missing, chunked or cannot be decoded.
func (r *objectReader) decode(parts ...storedObject) (data []byte, ok bool) {
	size := 16 // the decoder is quickest if it may write a little past the end
	for _, part := range parts {
		size += plainSize(part.data)
	}
	data = make([]byte, 0, size)
	for _, part := range parts {
		if part.hash == nil || part.chunked {
			return nil, false
		}
		plain, err := r.decoder.DecodeAll(part.data, data[len(data):])
		if err != nil {
			return nil, false
		}
		data = append(data, plain...) // it is in place already, unless its size was not known
	}
	return data, true
}
