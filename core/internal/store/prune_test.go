package store

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"kazma/core/changeset"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSpaces opens a store whose clock moves on by a second at each look, with n workspaces.
func newSpaces(t *testing.T, n int) []*Space {
	now := time.Now()
	s, err := Open(t.Context(), t.TempDir(), func() time.Time {
		now = now.Add(time.Second)
		return now
	})
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	spaces := make([]*Space, n)
	for i := range spaces {
		spaces[i], err = s.Space(t.Context(), t.TempDir())
		check(t, err)
	}
	return spaces
}

// noise returns bytes that do not compress.
func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// addCard stores a card that creates one file. An applied one has a checkpoint.
func addCard(t *testing.T, w *Space, status Status, data []byte) ID {
	card := Card{Kind: Proposal, Files: 1}
	check(t, w.Update(t.Context(), func(tx *Tx) error {
		check(t, tx.AddCard(&card, []byte("{}")))
		check(t, tx.SetChanges(card.ID, Planned, changeset.Set{{Path: "f", After: &changeset.File{Mode: 0o644, Data: data}}}))
		if status == Applied {
			check(t, tx.SetCheckpoint(card.ID, 1))
		}
		card.Status = status
		card.Decided = w.Store.Now()
		return tx.SetCard(card)
	}))
	return card.ID
}

// kept reports whether a card still has its file, which must then be whole.
func kept(t *testing.T, w *Space, id ID, data []byte) bool {
	card, err := w.Card(t.Context(), id)
	check(t, err)
	changes, err := w.Changes(t.Context(), id, Planned)
	check(t, err)
	if card.Pruned != (len(changes) == 0) || !card.Pruned && !bytes.Equal(changes[0].After.Data, data) {
		t.Fatalf("card %s: pruned is %t, with %d changes", id, card.Pruned, len(changes))
	}
	return !card.Pruned
}

func TestPruningDropsTheOldestFirst(t *testing.T) {
	const cards, size = 40, 20_000
	for _, c := range []struct {
		name     string
		limit    int64
		wantKept int
	}{
		{"under the limit", 10 << 20, cards},
		{"down to four fifths of the limit", 30*size*5/4 + size/2, 30},
		{"never below the latest twenty", 1, alwaysKept},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newSpaces(t, 1)[0]
			var ids []ID
			for i := range cards {
				ids = append(ids, addCard(t, w, Applied, noise(byte(i), size)))
			}
			check(t, w.Store.Prune(t.Context(), c.limit))
			for i, id := range ids {
				if want := i >= cards-c.wantKept; kept(t, w, id, noise(byte(i), size)) != want {
					t.Errorf("card %d of %d: kept is not %t", i+1, cards, want)
				}
			}
		})
	}
}

func TestPruningSparesWhatIsStillNeeded(t *testing.T) {
	spaces := newSpaces(t, 2)
	busy, quiet := spaces[0], spaces[1]
	large, shared, draft := noise(100, 3<<20), noise(101, 1000), noise(102, 1000)
	other := addCard(t, quiet, Applied, large)
	waiting := addCard(t, busy, Pending, shared)
	rejected := addCard(t, busy, Rejected, shared)
	old := addCard(t, busy, Applied, slices.Concat(large, draft))
	check(t, busy.Drafts.Save(t.Context(), "f", nil, draft))
	for i := range alwaysKept {
		addCard(t, busy, Applied, noise(byte(i), 1000))
	}
	check(t, busy.Store.Prune(t.Context(), 1))

	if !kept(t, quiet, other, large) {
		t.Error("another workspace lost its only checkpoint")
	}
	if !kept(t, busy, waiting, shared) {
		t.Error("a waiting card lost its file")
	}
	if kept(t, busy, rejected, shared) || kept(t, busy, old, slices.Concat(large, draft)) {
		t.Error("a finished card outside the latest twenty was kept")
	}
	_, data, err := busy.Drafts.Load(t.Context(), "f")
	if err != nil || !bytes.Equal(data, draft) {
		t.Errorf("the draft has %d bytes: %v", len(data), err)
	}
}
