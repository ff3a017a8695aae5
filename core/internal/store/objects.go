package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"kazma/core/changeset"
)

// codec makes its encoder and decoder on first use: most commands need neither.
type codec struct {
	encoder func() (*zstd.Encoder, error)
	decoder func() (*zstd.Decoder, error)
}

func newCodec() *codec {
	return &codec{
		encoder: sync.OnceValues(func() (*zstd.Encoder, error) {
			return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
				zstd.WithWindowSize(maxChunk), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
		}),
		decoder: sync.OnceValues(func() (*zstd.Decoder, error) {
			return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*maxChunk))
		}),
	}
}

type objectReader struct {
	decoder *zstd.Decoder
	find    *sql.Stmt
	db      database
}

func (s *Store) reader(ctx context.Context, q querier) (*objectReader, error) {
	decoder, err := s.codec.decoder()
	if err != nil {
		return nil, err
	}
	find, err := q.PrepareContext(ctx, `SELECT chunked, data FROM objects WHERE hash = ?`)
	return &objectReader{decoder: decoder, find: find, db: s.db}, s.db.explain(err)
}

func (r *objectReader) close() { _ = r.find.Close() }

// get returns the content named by hash, verified.
func (r *objectReader) get(hash []byte) ([]byte, error) {
	data, err := r.appendTo([]byte{}, hash, true)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(data); !bytes.Equal(sum[:], hash) {
		return nil, changeset.ErrDamaged
	}
	return data, nil
}

func (r *objectReader) appendTo(data, hash []byte, mayBeChunked bool) ([]byte, error) {
	var chunked bool
	var stored []byte
	err := r.find.QueryRow(hash).Scan(&chunked, &stored)
	if errors.Is(err, sql.ErrNoRows) || chunked && !mayBeChunked {
		return nil, changeset.ErrDamaged
	}
	if err != nil {
		return nil, r.db.explain(err)
	}
	if !chunked {
		plain, err := r.decoder.DecodeAll(stored, nil)
		if err != nil {
			return nil, changeset.ErrDamaged
		}
		return append(data, plain...), nil
	}
	for chunk := range slices.Chunk(stored, sha256.Size) {
		data, err = r.appendTo(data, chunk, false)
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

type objectWriter struct {
	*objectReader
	encoder *zstd.Encoder
	insert  *sql.Stmt
	written map[changeset.Hash]bool
}

// objects returns a writer whose statements close with the transaction.
func (t *Tx) objects() (*objectWriter, error) {
	reader, err := t.space.Store.reader(t.ctx, t.tx)
	if err != nil {
		return nil, err
	}
	encoder, err := t.space.Store.codec.encoder()
	if err != nil {
		return nil, err
	}
	insert, err := t.tx.PrepareContext(t.ctx, `INSERT INTO objects VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET chunked = ?2, data = ?3 WHERE chunked != ?2 OR data != ?3`)
	return &objectWriter{objectReader: reader, encoder: encoder, insert: insert, written: map[changeset.Hash]bool{}}, err
}

// put stores data. If a copy exists, it is read back and replaced if it is damaged. So a new
// checkpoint never depends on damaged content, and older ones are repaired.
func (w *objectWriter) put(data []byte) (changeset.Hash, error) {
	hash := sha256.Sum256(data)
	if w.written[hash] {
		return hash, nil
	}
	w.written[hash] = true
	if len(data) <= maxChunk {
		stored, err := w.appendTo(nil, hash[:], false)
		if err == nil && bytes.Equal(stored, data) {
			return hash, nil
		}
		_, err = w.insert.Exec(hash[:], false, w.encoder.EncodeAll(data, nil))
		return hash, err
	}
	var list []byte
	for chunk := range chunks(data) {
		part, err := w.put(chunk)
		if err != nil {
			return hash, err
		}
		list = append(list, part[:]...)
	}
	_, err := w.insert.Exec(hash[:], true, list)
	return hash, err
}
