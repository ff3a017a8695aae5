package store

import (
	"crypto/sha256"
	"database/sql"
	"slices"

	"github.com/klauspost/compress/zstd"

	"kazma/core/changeset"
)

type objectWriter struct {
	*objectReader
	codec   *codec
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
	codec := t.space.Store.codec
	encoder, err := codec.encoder()
	if err != nil {
		return nil, err
	}
	insert, err := t.tx.PrepareContext(t.ctx, `INSERT INTO objects VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET chunked = ?2, data = ?3 WHERE chunked != ?2 OR data != ?3`)
	return &objectWriter{objectReader: reader, codec: codec, encoder: encoder, insert: insert, written: map[changeset.Hash]bool{}}, err
}

// scheduler calls work for every number below n, as parallel.Each does.
type scheduler func(n int, work func(i int))

func oneByOne(n int, work func(i int)) {
	for i := range n {
		work(i)
	}
}

// put is putAll for one content. It uses one processor, since a draft is stored while the user types.
func (w *objectWriter) put(data []byte) (changeset.Hash, error) {
	hashes, err := w.putAll([][]byte{data}, oneByOne)
	if err != nil {
		return changeset.Hash{}, err
	}
	return hashes[0], nil
}

// piece is content that is stored as one compressed object.
type piece struct {
	hash changeset.Hash
	data []byte
}

// putAll stores contents, and returns their hashes. If a copy exists, it is read back and replaced if
// it is damaged. So a new checkpoint never depends on damaged content, and older ones are repaired.
func (w *objectWriter) putAll(contents [][]byte, each scheduler) ([]changeset.Hash, error) {
	hashes := make([]changeset.Hash, len(contents))
	pieces := make([][]piece, len(contents))
	each(len(contents), func(i int) {
		hashes[i] = sha256.Sum256(contents[i])
		if len(contents[i]) <= maxChunk {
			pieces[i] = []piece{{hashes[i], contents[i]}}
			return
		}
		for chunk := range chunks(contents[i]) {
			pieces[i] = append(pieces[i], piece{sha256.Sum256(chunk), chunk})
		}
	})
	fresh := slices.DeleteFunc(slices.Concat(pieces...), func(p piece) bool { return !w.claim(p.hash) })
	for batch := range slices.Chunk(fresh, objectBatch) {
		if err := w.putPieces(batch, each); err != nil {
			return nil, err
		}
	}
	for i, hash := range hashes {
		if len(pieces[i]) == 1 || !w.claim(hash) {
			continue
		}
		var list []byte
		for _, p := range pieces[i] {
			list = append(list, p.hash[:]...)
		}
		if _, err := w.insert.Exec(hash[:], true, list); err != nil {
			return nil, err
		}
	}
	return hashes, nil
}

// claim reports whether this is the first time that the writer meets an object.
func (w *objectWriter) claim(hash changeset.Hash) bool {
	first := !w.written[hash]
	w.written[hash] = true
	return first
}

func (w *objectWriter) putPieces(pieces []piece, each scheduler) error {
	hashes := make([]changeset.Hash, len(pieces))
	for i, p := range pieces {
		hashes[i] = p.hash
	}
	existing, err := w.fetch(hashes...)
	if err != nil {
		return err
	}
	compressed := make([][]byte, len(pieces))
	each(len(pieces), func(i int) {
		stored, found := existing[hashes[i]]
		if !found || stored.chunked || !w.codec.holds(w.decoder, stored.data, pieces[i].data) {
			compressed[i] = w.codec.compress(w.encoder, pieces[i].data)
		}
	})
	for i, data := range compressed {
		if data == nil {
			continue
		}
		if _, err := w.insert.Exec(hashes[i][:], false, data); err != nil {
			return err
		}
	}
	return nil
}
