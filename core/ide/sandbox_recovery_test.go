//go:build unix

package ide_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestEditsThatWereArrivingInASandboxNeverCountAsItsWork(t *testing.T) {
	b := enter(idetest.New(t, "both.txt", numberLines(9), "theirs.txt", "old\n", "gone/x", "x\n"), "work")
	b.sh("echo work >>both.txt")
	id := b.card()
	want := ide.DiffText(b.Show(id).Diffs)
	b.Write("both.txt", "edit\n"+numberLines(9), "theirs.txt", "edit\n", "new/file.txt", "edit\n")
	b.Check(os.RemoveAll(b.Abs("gone")))

	// The copy gets the edits, and then its new bases cannot be stored. A kill at that point leaves the same state.
	obstacle := filepath.Join(b.list()[0].Path, "../../manifest.new")
	b.Check(os.Mkdir(obstacle, 0o700))
	_, err := b.box.StartWork(b.Ctx, 0, nil)
	b.Check(err)
	b.Says(b.Notices(), "could not be brought up to date")
	b.prints("cat theirs.txt", "edit\n")
	b.Check(os.Remove(obstacle))

	diffs := b.Show(b.card()).Diffs
	if got := ide.DiffText(diffs); len(diffs) != 1 || strings.Contains(got, "edit") {
		t.Fatalf("the card was:\n%s\nand is now:\n%s", want, got)
	}
	b.Write("theirs.txt", "old\n")
	b.Is(b.Accept(id), ide.OK)
	b.Holds("both.txt", "edit\n"+numberLines(9)+"work\n", "theirs.txt", "old\n")
}

func TestACardCatchesUpAfterAnUpdateThatWasNotStored(t *testing.T) {
	b := enter(idetest.New(t, "a.txt", "a\n"), "work")
	b.sh("echo changed >a.txt")
	id := b.card()
	b.sh("echo late >late.txt")
	time.Sleep(50 * time.Millisecond) // a file that has only just changed is always compared again

	// The files are compared, and then the card cannot be stored. A cancelled update leaves the same state.
	db := database(b.Fixture)
	_, err := db.Exec(`CREATE TRIGGER no_room BEFORE UPDATE ON cards BEGIN SELECT RAISE(ABORT, 'the disk is full'); END`)
	b.Check(err)
	if _, err := b.box.EndWork(b.Ctx); err == nil {
		t.Fatal("the card was stored")
	}
	_, err = db.Exec(`DROP TRIGGER no_room`)
	b.Check(err)

	b.box.Close()
	b.Is(b.Accept(id), ide.OK)
	b.Holds("a.txt", "changed\n", "late.txt", "late\n")
}

func TestAnInterruptedRemovalKeepsASandboxsStashOnce(t *testing.T) {
	b := enter(idetest.New(t, "a.txt", "a\n"), "work")
	b.sh("echo stashed >a.txt; git stash --quiet; echo work >b.txt")
	b.box.Close()
	folder := filepath.Join(b.list()[0].Path, "../..")
	saved := filepath.Join(t.TempDir(), "saved")
	b.Check(os.CopyFS(saved, os.DirFS(folder)))
	db := database(b.Fixture)
	_, err := db.Exec(`UPDATE sandboxes SET removed = 1; CREATE TABLE retired AS SELECT * FROM sandboxes`)
	b.Check(err)
	b.Reopen()
	b.Says(b.Notices(), "the stash entry", "kazma cards repropose 2")

	// This time the kill came after the stash was kept.
	b.Check(os.CopyFS(folder, os.DirFS(saved)))
	_, err = db.Exec(`INSERT INTO sandboxes SELECT * FROM retired`)
	b.Check(err)
	b.Reopen()
	cards, err := b.W.Cards.Proposals(b.Ctx)
	b.Check(err)
	if _, err := os.Stat(folder); err == nil || len(cards) != 2 {
		t.Fatalf("the folder is left, or the cards are not two: %+v", cards)
	}
	b.Is(b.Accept(b.W.Cards.ProposeAgain(b.Ctx, 2).Card), ide.OK)
	b.Holds("a.txt", "stashed\n")
}
