package ide_test

import (
	"errors"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/patch"
)

// threeHunks proposes hunks 1 and 2 in a.txt, and hunk 3 in b.txt.
func threeHunks(t *testing.T) (*idetest.Fixture, ide.ID) {
	b := idetest.New(t, "a.txt", lines(30), "b.txt", lines(3))
	return b, b.Card("file_apply_patch_set", "patches", []map[string]string{
		{"path": "a.txt", "old_string": "\n2\n", "new_string": "\ntwo\n"},
		{"path": "a.txt", "old_string": "\n25\n", "new_string": "\nlate\n"},
		{"path": "b.txt", "old_string": "1\n", "new_string": "one\n"},
	})
}

func choose(b *idetest.Fixture, id ide.ID, choice ide.Choice) ide.Detail {
	b.T.Helper()
	card, err := b.W.Cards.Choose(b.Ctx, b.Show(id), choice)
	b.Check(err)
	return card
}

func edit(name, text string) map[string][]byte { return map[string][]byte{name: []byte(text)} }

func lacks(t *testing.T, said, text string) {
	t.Helper()
	if strings.Contains(said, text) {
		t.Fatalf("%q should not be in:\n%s", text, said)
	}
}

func TestChoicesAreStoredShownAndApplied(t *testing.T) {
	b, id := threeHunks(t)
	card := choose(b, id, ide.Choice{Hunks: []int{1, 3}})
	mine := strings.Replace(string(card.Diffs[0].Result()), "two", "mine", 1)
	choose(b, id, ide.Choice{Edits: edit("a.txt", mine)})

	card = b.Reopen().Show(id)
	b.Says(card.Text(), "hunk 2 (a.txt:25) is left out", "edited by you", "+mine", "hunk 3\n-1\n+one")
	lacks(t, card.Text(), "+late")
	lacks(t, card.Text(), "+two")
	if card.Added != 2 {
		t.Errorf("the card counts %d added lines, want 2", card.Added)
	}
	b.Is(b.Accept(id), ide.OK, "Applied 2 of 3 hunks", "dropped hunk 2", "-two\n+mine")
	b.Holds("a.txt", lines(30, 2, "mine"), "b.txt", lines(3, 1, "one"))
}

func TestADecisionHoldsOnlyForTheRevisionShown(t *testing.T) {
	b, id := threeHunks(t)
	seen := b.Show(id)
	now := choose(b, id, ide.Choice{Hunks: []int{2}})
	b.Is(b.W.Cards.Accept(b.Ctx, id, ide.Decision{Revision: seen.Revision}), ide.Error, "changed since it was shown")
	b.Is(b.W.Cards.Reject(b.Ctx, id, seen.Revision, "tester", ""), ide.Error, "changed since it was shown")
	if _, err := b.W.Cards.Choose(b.Ctx, seen, ide.Choice{Hunks: []int{1}}); !errors.Is(err, ide.ErrRevised) {
		t.Fatalf("a choice on an old revision: %v", err)
	}
	b.Holds("a.txt", lines(30))
	b.Is(b.W.Cards.Accept(b.Ctx, id, ide.Decision{Revision: now.Revision}), ide.OK, "1 of 3")
	b.Holds("a.txt", lines(30, 25, "late"), "b.txt", lines(3))
	if _, err := b.W.Cards.Choose(b.Ctx, now, ide.Choice{Hunks: []int{1}}); err == nil {
		t.Fatal("a decided card took a choice")
	}

	command := b.Card("shell_exec", "command", "touch ran")
	b.Is(b.W.Cards.Accept(b.Ctx, command, ide.Decision{Revision: "7"}), ide.Error, "changed since it was shown")
	b.Holds("ran", idetest.Gone)
}

func TestNamedHunksTakeAnEditedFileWholeOrNotAtAll(t *testing.T) {
	b, id := threeHunks(t)
	choose(b, id, ide.Choice{Edits: edit("a.txt", lines(30, 2, "mine", 25, "late"))})
	b.Is(b.Accept(id, 1, 3), ide.Error, "a.txt was edited", "hunks 1,2")
	b.Is(b.Accept(id, 3), ide.OK, "1 of 3")
	b.Holds("a.txt", lines(30), "b.txt", lines(3, 1, "one"))

	b, id = threeHunks(t)
	choose(b, id, ide.Choice{Hunks: []int{3}, Edits: edit("a.txt", "")})
	b.Is(b.Accept(id, 1, 2), ide.OK, "edited a.txt")
	b.Holds("a.txt", "", "b.txt", lines(3))

	b, id = threeHunks(t)
	choose(b, id, ide.Choice{Edits: edit("a.txt", "mine\n")})
	choose(b, id, ide.Choice{Revert: []string{"a.txt"}, Hunks: []int{1}})
	b.Is(b.Accept(id), ide.OK, "1 of 3")
	b.Holds("a.txt", lines(30, 2, "two"))
}

func TestAFinishedCardShowsWhatWasApplied(t *testing.T) {
	b, id := threeHunks(t)
	b.Is(b.W.Cards.Accept(b.Ctx, id, ide.Decision{Hunks: []int{2, 3}, Edits: edit("b.txt", lines(3, 1, "uno"))}), ide.OK)
	card := b.Show(id)
	applied := ide.DiffText(card.Diffs)
	b.Says(applied, "+late", "+uno")
	for _, text := range []string{"+two", "+one", "hunk"} {
		lacks(t, applied, text)
	}
	b.Says(ide.DiffText(card.Proposed()), "+two", "+one")
	if card.Added != 2 || card.Unapplied != nil {
		t.Errorf("added %d, unapplied %v", card.Added, card.Unapplied)
	}
}

func TestTypedTextIsKeptWithItsCard(t *testing.T) {
	b, id := threeHunks(t)
	card := b.Show(id)
	editor := b.W.Cards.Edit(card, card.Diffs[0])
	choose(b, id, ide.Choice{Hunks: []int{1, 3}}) // elsewhere, after the text was opened
	b.Check(editor.Keep(b.Ctx, []byte(lines(30, 2, "mine", 25, "late"))))
	if got := string(b.Show(id).Diffs[0].Result()); got != lines(30, 2, "mine") {
		t.Fatalf("the card holds %q", got)
	}
	var conflict *patch.ConflictError
	if err := editor.Keep(b.Ctx, []byte(lines(30, 2, "mine", 25, "later"))); !errors.Is(err, ide.ErrRevised) || !errors.As(err, &conflict) {
		t.Fatalf("typing into a hunk that was dropped elsewhere: %v", err)
	}
	b.Check(editor.Discard(b.Ctx))
	if file := b.Show(id).Diffs[0]; file.Edit != nil || len(file.Dropped) != 1 {
		t.Fatalf("after discarding: %s", file.Text())
	}

	editor = b.W.Cards.Edit(card, card.Diffs[1])
	b.W.Tools.Withdraw(b.Ctx, ide.Caller{Source: "agent"}, id)
	b.Check(editor.Keep(b.Ctx, []byte("too late\n")))
	b.Says(b.Reopen().Show(id).Text(), "not applied", "+too late")
	b.Holds("b.txt", lines(3))
}

func TestARestoreHoldsOnlyForWhatWasShown(t *testing.T) {
	b, id := threeHunks(t)
	b.Is(b.Accept(id, 2, 3), ide.OK)
	shown, err := b.W.Checkpoints.Review(b.Ctx, id)
	b.Check(err)
	a := shown[0]
	b.Write("a.txt", "first\n"+lines(30, 25, "late"))
	for _, part := range []ide.HunkRef{
		{Revision: a.Revision},
		{Path: "a.txt", Revision: a.FileRevision},
		{Path: "a.txt", Revision: a.HunkRevisions[0]},
		{Path: "a.txt", Number: 1, Revision: a.FileRevision},
		{Path: "a.txt", Number: 1, Revision: a.Revision},
		{Path: "b.txt", Revision: a.Revision},
	} {
		b.Is(b.W.Checkpoints.Restore(b.Ctx, id, part), ide.Error, "changed since it was shown")
	}
	hunk := ide.HunkRef{Path: "a.txt", Number: 1, Revision: a.HunkRevisions[0]}
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, hunk), ide.OK)
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, hunk), ide.Error, "changed since it was shown")
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "b.txt", Revision: shown[1].FileRevision}), ide.OK)
	b.Holds("a.txt", "first\n"+lines(30), "b.txt", lines(3))

	shown, err = b.W.Checkpoints.Review(b.Ctx, id)
	b.Check(err)
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "a.txt", Number: 1, Revision: shown[0].Revision}), ide.OK)
	b.Holds("a.txt", lines(30))
}
