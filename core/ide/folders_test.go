//go:build linux || darwin

package ide_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func hasDraft(t *testing.T, b *idetest.Fixture, name, want string) {
	t.Helper()
	if paths, err := b.W.Drafts.Adopt(b.Ctx); err != nil || !slices.Equal(paths, []string{name}) {
		t.Fatalf("drafts %q, %v", paths, err)
	}
	if _, data, err := b.W.Drafts.Load(b.Ctx, name); err != nil || string(data) != want {
		t.Fatalf("the draft is %q (%v), want %q", data, err, want)
	}
}

func TestSavesAndDraftsOutliveTheDataFolder(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n", "b.txt", "b\n")
	events := b.W.WatchFolders(b.Ctx)
	b.Check(b.W.Drafts.Save(b.Ctx, "a.txt", []byte("a\n"), []byte("saved\n")))
	b.Check(os.RemoveAll(b.Service.Config().DataDir))
	if got := <-events; got.StoreLost == nil {
		t.Fatalf("got %+v", got)
	}
	_, warning, err := b.W.Files.Save(b.Ctx, "a.txt", []byte("a\n"), []byte("saved\n"))
	b.Check(err)
	b.Holds("a.txt", "saved\n")
	b.Says(warning, "no checkpoint", "was removed")
	if _, _, err := b.W.Files.Save(b.Ctx, "../outside.txt", nil, []byte("x")); err == nil {
		t.Error("a save without the store left the workspace")
	}
	b.Is(b.W.Tools.Do(b.Ctx, "file_delete", map[string]any{"path": "b.txt"}), ide.Error)
	b.Check(b.W.Drafts.Drop(b.Ctx, "a.txt"))
	b.Check(b.W.Drafts.Save(b.Ctx, "b.txt", []byte("b\n"), []byte("typed\n")))
	b.Check(b.W.Drafts.SaveMessage(b.Ctx, "chat message", "a wish"))

	for range 2 {
		restart(b)
		hasDraft(t, b, "b.txt", "typed\n")
		if text, err := b.W.Drafts.AdoptMessage(b.Ctx, "chat message"); err != nil || text != "a wish" {
			t.Fatalf("the message is %q, %v", text, err)
		}
	}
	if left, err := os.ReadDir(filepath.Join(b.Host.Home, ".local", "state", "kazma", "unsaved")); err != nil || len(left) > 0 {
		t.Errorf("spares left behind: %v, %v", left, err)
	}
}

func TestWhatHappensWhileTheStoreIsAwayOutranksItsOlderDrafts(t *testing.T) {
	b := idetest.New(t)
	data := b.Service.Config().DataDir
	b.Check(b.W.Drafts.Save(b.Ctx, "kept.txt", nil, []byte("older")))
	b.Check(b.W.Drafts.Save(b.Ctx, "dropped.txt", nil, []byte("older")))
	b.Check(os.Rename(data, data+".away"))
	b.Check(b.W.Drafts.Save(b.Ctx, "kept.txt", nil, []byte("newer")))
	b.Check(b.W.Drafts.Drop(b.Ctx, "dropped.txt"))
	b.Check(os.Rename(data+".away", data))
	for range 2 {
		restart(b)
		hasDraft(t, b, "kept.txt", "newer")
	}
}

func TestARenamedWorkspaceKeepsItsData(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Apply("file_write", "path", "a.txt", "content", "applied\n")
	card := b.Card("file_write", "path", "b.txt", "content", "b\n")
	b.Check(b.W.Drafts.Save(b.Ctx, "a.txt", []byte("applied\n"), []byte("typed\n")))
	events, old := b.W.WatchFolders(b.Ctx), b.Path
	b.Path += " é"
	b.Check(os.Rename(old, b.Path))
	if got := <-events; got.MovedTo != b.Path {
		t.Fatalf("got %+v", got)
	}
	_, err := b.Service.Add(b.Ctx, b.Path)
	b.Check(err)
	restart(b)
	hasDraft(t, b, "a.txt", "typed\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Is(b.W.Cards.Accept(b.Ctx, card, ide.Decision{By: "test"}), ide.OK)
	b.Holds("a.txt", "a\n", "b.txt", "b\n")
	if listed, err := b.Service.Workspaces(b.Ctx); err != nil || len(listed) != 1 || listed[0].Root != b.Path {
		t.Errorf("listed %+v, %v", listed, err)
	}
}

func TestOnlyTheSameFolderInheritsAWorkspacesData(t *testing.T) {
	b := idetest.New(t)
	b.Card("file_write", "path", "b.txt", "content", "b\n")
	first := b.Path
	cardsIn := func(dir string, want int) {
		t.Helper()
		b.Check(os.MkdirAll(dir, 0o755))
		b.Path = dir
		restart(b)
		if cards, err := b.W.Cards.Open(b.Ctx); err != nil || len(cards) != want {
			t.Fatalf("%d cards in %s (%v), want %d", len(cards), dir, err, want)
		}
	}
	b.Check(os.RemoveAll(first))
	cardsIn(first+"-new", 0) // which may well have the inode that was just freed
	cardsIn(first, 1)
	b.Check(os.Remove(first + "-new"))
	b.Check(os.Rename(first, first+"-new"))
	cardsIn(first+"-new", 1)
	cardsIn(first, 0)
}
