package ide_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/lsp"
)

func TestUndoWalksBackAndSparesTheUsersWork(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(40))
	first := b.Apply("file_write", "path", "a.txt", "content", lines(40, 5, "first")).Card
	b.Apply("file_write", "path", "a.txt", "content", lines(40, 5, "first", 15, "second"))
	_, _, err := b.W.Files.Save(b.Ctx, "a.txt", []byte(lines(40)), []byte(lines(40, 25, "saved")))
	b.Check(err)
	b.Write("a.txt", lines(40, 5, "first", 15, "second", 25, "saved", 6, "vim"))

	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK, "a.txt")
	b.Holds("a.txt", lines(40, 5, "first", 25, "saved", 6, "vim"))
	undo := b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("a.txt", lines(40, 25, "saved", 6, "vim"))
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "nothing to undo")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, first), ide.Error, "already undone")

	b.Is(b.W.Checkpoints.Restore(b.Ctx, undo.Checkpoint, ide.HunkRef{}), ide.OK)
	b.Holds("a.txt", lines(40, 5, "first", 25, "saved", 6, "vim"))
	b.Is(b.W.Checkpoints.Undo(b.Ctx, first), ide.OK)
}

func TestUndoOnAConflictWritesNothing(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(9))
	b.Apply("file_apply_patch", "patch", "--- a/a.txt\n+++ b/a.txt\n@@ -4,3 +4,3 @@\n 4\n-5\n+card\n 6\n--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+new\n")
	b.Write("a.txt", lines(9, 5, "mine"))
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "a.txt", "line 5", "Nothing was written")
	b.Write("a.txt", lines(9, 5, "card"), "new.txt", "new\nmine\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "new.txt")
	b.Holds("a.txt", lines(9, 5, "card"), "new.txt", "new\nmine\n")
}

func TestUndoLeavesAFolderThatTheUserFilled(t *testing.T) {
	b := idetest.New(t)
	b.Apply("file_write", "path", "new/deep/a.txt", "content", "a\n")
	b.Write("new/mine.txt", "mine\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	sameTree(b, map[string]string{"new": "(folder)", "new/mine.txt": "mine\n"})
}

func TestReviewAndRestore(t *testing.T) {
	b := idetest.New(t, "a.txt", lines(30), "old.txt", "old\n", "other.txt", "other\n")
	id := b.Apply("file_apply_patch", "patch", "*** Begin Patch\n*** Update File: a.txt\n@@\n 1\n-2\n+two\n 3\n*** Delete File: old.txt\n*** Add File: new.txt\n+new\n*** End Patch\n").Checkpoint
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	b.Write("a.txt", crlf(lines(30, 2, "two", 28, "later")), "other.txt", "changed\n")

	diffs, err := b.W.Checkpoints.Review(b.Ctx, id)
	b.Check(err)
	var got []string
	for _, d := range diffs {
		got = append(got, fmt.Sprint(d.Op, " ", d.Path, " ", d.First, "+", d.Count))
	}
	if want := "edit a.txt 1+2, create new.txt 1+1, delete old.txt 1+1"; strings.Join(got, ", ") != want {
		t.Errorf("review has %q, want %s", got, want)
	}

	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "other.txt"}), ide.Error, "does not hold")
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "../a.txt"}), ide.Error, "denied")
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "a.txt", Number: 3}), ide.Error, "hunk 3")
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "a.txt", Number: 1}), ide.OK)
	b.Holds("a.txt", crlf(lines(30, 28, "later")), "old.txt", gone)
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{Path: "old.txt"}), ide.OK)
	b.Holds("old.txt", "old\n", "new.txt", "new\n")
	b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{}), ide.OK)
	b.Holds("a.txt", crlf(lines(30)), "new.txt", gone, "other.txt", "changed\n")
}

func TestAnySubsetOfHunksUndoesToTheStart(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 7))
	text := func() string {
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteString([]string{"a", "b", "}", "", "\tcafé", "x\xe9"}[random.IntN(6)] + []string{"\n", "\n", "\n", "\r\n"}[random.IntN(4)])
		}
		return text.String() + []string{"", "end"}[random.IntN(2)]
	}
	mutate := func(from string) string {
		parts := strings.SplitAfter(from, "\n")
		for range 1 + random.IntN(4) {
			parts[random.IntN(len(parts))] = fmt.Sprintf("new %d\n", random.Int())
		}
		return strings.Join(parts, "")
	}
	b := idetest.New(t)
	for range 60 {
		var files []lsp.Edit
		for _, name := range []string{"a", "d/b", "d/c"} {
			base := text()
			b.Write(name, base)
			files = append(files, lsp.Edit{Path: name, Before: []byte(base), After: []byte(mutate(base))})
		}
		before := idetest.Tree(t, b.Path)
		id := b.Is(b.W.Tools.ProposeRefactoring(b.Ctx, b.Agent, "random", files), ide.Pending).Card
		total := b.Show(id).Hunks
		hunks := random.Perm(total)[:1+random.IntN(total)]
		for i := range hunks {
			hunks[i]++
		}
		b.Is(b.Accept(id, hunks...), ide.OK)
		if len(hunks) == total {
			b.Holds("a", string(files[0].After), "d/b", string(files[1].After), "d/c", string(files[2].After))
		}
		b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
		sameTree(b, before)
	}
}

func noise(random *rand.Rand, size int) string {
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "%x %x %x\n", random.Uint64(), random.Uint64(), random.Uint64())
	}
	return text.String()
}

func database(b *idetest.Fixture) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(b.Service.Config().DataDir, "kazma.db"))
	b.Check(err)
	b.T.Cleanup(func() { _ = db.Close() })
	return db
}

func TestAHundredEditsOfALargeFileShareTheirStorage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	b := idetest.New(t)
	original := noise(random, 1<<20)
	b.Write("big.txt", original)
	for i, line := range strings.Split(original, "\n")[:100*200] {
		if i%200 == 0 {
			b.Apply("file_apply_patch", "path", "big.txt", "old_string", line, "new_string", "edited")
		}
	}
	b.Is(b.W.Checkpoints.Restore(b.Ctx, 1, ide.HunkRef{}), ide.OK)
	b.Holds("big.txt", original)
	b.Check(b.Service.Close())
	info, err := os.Stat(filepath.Join(b.Service.Config().DataDir, "kazma.db"))
	b.Check(err)
	if info.Size() > 6<<20 {
		t.Errorf("the store takes %d bytes", info.Size())
	}
}

func TestPruningKeepsTheNewestTwentyAndWhatIsPending(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	b := idetest.New(t).Configure("[limits]\ncheckpoint_bytes = 300_000\n")
	waiting := noise(random, 30_000)
	pending := b.Card("file_write", "path", "waiting", "content", waiting)
	var ids []ide.ID
	for i := range 30 {
		ids = append(ids, b.Apply("file_write", "path", fmt.Sprint(i), "content", noise(random, 40_000)).Card)
	}
	if kept, _ := b.W.Checkpoints.List(b.Ctx, 0); len(kept) != 20 {
		t.Errorf("%d checkpoints are kept, want 20", len(kept))
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, ids[0]), ide.Error, "pruned", "checkpoint_bytes")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, ids[10]), ide.OK)
	b.Is(b.Accept(pending), ide.OK)
	b.Holds("10", gone, "waiting", waiting)
}

func TestADamagedBlobIsNeverWritten(t *testing.T) {
	for name, damage := range map[string]string{
		"flipped": `UPDATE objects SET data = CAST(replace(data, 'before', 'bef0re') AS BLOB)`,
		"cut":     `UPDATE objects SET data = substr(data, 1, 9)`,
		"missing": `DELETE FROM objects`,
	} {
		t.Run(name, func(t *testing.T) {
			b := idetest.New(t, "a.txt", "before\n")
			id := b.Apply("file_write", "path", "a.txt", "content", "after\n").Card
			pending := b.Card("file_write", "path", "b.txt", "content", "before\n")
			_, err := database(b).Exec(damage)
			b.Check(err)
			b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.Error, "a.txt", "damaged")
			b.Is(b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{}), ide.Error, "damaged")
			b.Is(b.Accept(pending), ide.Error, "damaged")
			sameTree(b, map[string]string{"a.txt": "after\n"})
		})
	}
}
