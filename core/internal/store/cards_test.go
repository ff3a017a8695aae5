package store

import (
	"errors"
	"io/fs"
	"reflect"
	"testing"

	"kazma/core/changeset"
)

func TestIDsAreReadAsTheyArePrinted(t *testing.T) {
	for text, want := range map[string]ID{"12": 12, "#12": 12, " 7\n": 7, "0": 0, "-1": 0, "1.5": 0, "": 0, "abc": 0} {
		got, err := ParseID(text)
		if got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseID(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestChangesComeBackAsTheyWereStored(t *testing.T) {
	w := newSpaces(t, 1)[0]
	id := addCard(t, w, Pending, nil)
	file := &changeset.File{Mode: 0o755, Data: []byte("a\r\n\xff")}
	changes := changeset.Set{
		{Path: "z é\n\xfe", After: file},
		{Path: "gone", Before: file, Uncertain: true},
		{Path: "to", From: "from", Before: file, After: file, Relinked: true},
		{Path: "link", After: &changeset.File{Mode: fs.ModeSymlink | 0o777, Data: []byte("../x")}},
		{Path: "chunked", After: &changeset.File{Mode: 0o600, Data: noise(1, 3<<20)}},
	}
	check(t, w.Update(t.Context(), func(tx *Tx) error { return tx.SetChanges(id, Checkpointed, changes) }))
	got, err := w.Changes(t.Context(), id, Checkpointed)
	check(t, err)
	for i := range changes {
		if !reflect.DeepEqual(got[i], changes[i]) {
			t.Errorf("the change of %q came back as another", changes[i].Path)
		}
	}
}

func TestWhatABareUndoTakes(t *testing.T) {
	for _, c := range []struct {
		name   string
		latest Card
		undone bool
		taken  bool
	}{
		{"a proposal", Card{Kind: Proposal, Status: Applied}, false, true},
		{"a failed command that changed files", Card{Kind: Proposal, Status: Failed}, false, true},
		{"the user's own action", Card{Kind: Action, Status: Applied}, false, true},
		{"a restore", Card{Kind: Reversal, Tool: RestoreTool, Status: Applied}, false, true},
		{"an undo", Card{Kind: Reversal, Tool: "undo", Status: Applied}, false, false},
		{"a save", Card{Kind: Save, Status: Applied}, false, false},
		{"a save from the web page", Card{Kind: Proposal, Tool: SaveTool, Status: Applied}, false, false},
		{"a card that is being applied", Card{Kind: Proposal, Status: Applying}, false, false},
		{"a card that is undone", Card{Kind: Proposal, Status: Applied}, true, false},
	} {
		w := newSpaces(t, 1)[0]
		want := addCard(t, w, Applied, nil)
		card := c.latest
		check(t, w.Update(t.Context(), func(tx *Tx) error {
			check(t, tx.AddCard(&card, []byte("{}")))
			card.Status = c.latest.Status
			if c.undone {
				check(t, tx.SetUndone(card.ID, 99))
			}
			return errors.Join(tx.SetCard(card), tx.SetCheckpoint(card.ID, 1))
		}))
		if c.taken {
			want = card.ID
		}
		if got, err := w.Undoable(t.Context(), MainTree, 0); got.ID != want {
			t.Errorf("after %s: card %s, want %s (%v)", c.name, got.ID, want, err)
		}
	}
}

func TestWorkspacesDoNotSeeEachOthersCards(t *testing.T) {
	spaces := newSpaces(t, 2)
	id := addCard(t, spaces[0], Pending, nil)
	if _, err := spaces[1].Card(t.Context(), id); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v, want ErrNotFound", err)
	}
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	w := newSpaces(t, 1)[0]
	failure := errors.New("no")
	err := w.Update(t.Context(), func(tx *Tx) error {
		check(t, tx.AddCard(&Card{Kind: Proposal}, []byte("{}")))
		return failure
	})
	cards, _ := w.OpenCards(t.Context())
	if !errors.Is(err, failure) || len(cards) > 0 {
		t.Errorf("error %v, cards %v", err, cards)
	}
}
