package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kazma/core/changeset"
)

// manyFiles returns more files than one batch holds: small ones, an empty one and one of several chunks.
func manyFiles() (changes changeset.Set) {
	for i := range 2*objectBatch + 1 {
		changes = append(changes, changeset.Change{Path: fmt.Sprint("file", i), After: &changeset.File{Mode: 0o644, Data: noise(byte(i), i)}})
	}
	return append(changes, changeset.Change{Path: "large", After: &changeset.File{Mode: 0o644, Data: noise(0, 5*maxChunk)}})
}

func checkStored(t *testing.T, w *Space, id ID, role Role, want changeset.Set) {
	t.Helper()
	got, err := w.Changes(t.Context(), id, role)
	check(t, err)
	if !slices.EqualFunc(got, want, func(a, b changeset.Change) bool { return a.Path == b.Path && bytes.Equal(a.After.Data, b.After.Data) }) {
		t.Error("the files came back as others")
	}
}

func TestDamageIsNamedAndRepairedByTheNextCopy(t *testing.T) {
	changes := manyFiles()
	small, large := changes[200], changes[len(changes)-1]
	chunk := slices.Collect(chunks(large.After.Data))[1]
	for _, c := range []struct {
		path    string
		content []byte
	}{{small.Path, small.After.Data}, {large.Path, large.After.Data}, {large.Path, chunk}} {
		for _, damage := range []string{
			`DELETE FROM objects`, `UPDATE objects SET chunked = NOT chunked`, `UPDATE objects SET data = x''`,
			`UPDATE objects SET data = substr(data, 1, 64)`, `UPDATE objects SET data = (SELECT data FROM objects WHERE rowid = 9)`,
		} {
			w := newSpaces(t, 1)[0]
			id := addCard(t, w, Pending, nil)
			check(t, w.Update(t.Context(), func(tx *Tx) error { return tx.SetChanges(id, Planned, changes) }))
			hash := sha256.Sum256(c.content)
			_, err := w.db.Exec(damage+` WHERE hash = ?`, hash[:])
			check(t, err)
			if _, err := w.Changes(t.Context(), id, Planned); !errors.Is(err, changeset.ErrDamaged) || !strings.HasPrefix(err.Error(), c.path+": ") {
				t.Errorf("%s of %s gives %v", damage, c.path, err)
			}
			check(t, w.Update(t.Context(), func(tx *Tx) error { return tx.SetChanges(id, Checkpointed, changes) }))
			checkStored(t, w, id, Planned, changes)
		}
	}
}

func TestOnlyUneditedContentIsReused(t *testing.T) {
	w := newSpaces(t, 1)[0]
	id := addCard(t, w, Pending, nil)
	check(t, w.Update(t.Context(), func(tx *Tx) error { return tx.SetChanges(id, Planned, manyFiles()) }))
	changes, verified, err := w.VerifiedChanges(t.Context(), id, Planned)
	check(t, err)
	changes[10].After.Data = changes[10].After.Data[:5]
	changes[11].After.Data = bytes.Repeat([]byte("x"), 11)
	changes[12].After.Data = append(changes[12].After.Data, 'x')
	check(t, w.Update(t.Context(), func(tx *Tx) error {
		tx.Reuse(verified)
		return tx.SetChanges(id, Checkpointed, changes)
	}))
	checkStored(t, w, id, Checkpointed, changes)
}
