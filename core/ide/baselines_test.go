//go:build unix

package ide_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
)

// undoLast undoes a command by its id, which also works where nothing tells who wrote a file.
func undoLast(b *idetest.Fixture, command string) ide.Result {
	b.T.Helper()
	result := b.Apply("shell_exec", "command", command)
	b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.OK)
	return result
}

func modeOf(b *idetest.Fixture, name string) os.FileMode {
	info, err := os.Lstat(b.Abs(name))
	b.Check(err)
	return info.Mode().Perm()
}

func TestUndoAfterACommandGivesTheTreeAsItWas(t *testing.T) {
	for name, command := range map[string]string{
		"a folder is renamed":                 "mv src lib",
		"with its dependencies":               "mv web app",
		"an ignored file is overwritten":      "cp src/a.txt .env",
		"ignored files are cleaned":           "git clean -fdxq -e node_modules",
		"an ignored file gets a tracked name": "mv .env env.txt",
		"an ignored file is added":            "echo B=2 >> .env; git add -f .env",
		"the ignore rules are emptied":        ": > .gitignore; echo B=2 >> .env",
		"new source in a folder named build":  "rm -r internal",
		"tracked files in node_modules":       "rm -r web/node_modules/patched",
		"empty folders":                       "rmdir empty; mkdir -p made/deep",
		"a folder becomes a link":             "mv src lib; ln -s lib src",
		"a file becomes a hard link":          "ln -f src/a.txt src/b.txt; echo more >> src/a.txt",
		"a copy is linked to its source":      "cp src/a.txt src/b.txt; ln -f src/b.txt src/a.txt",
		"git's objects are pruned":            "git rm -qf staged.txt; git gc -q --prune=now",
		"the repository is removed":           "rm -rf .git src",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := idetest.New(t, "src/a.txt", "a\n", "src/b.txt", "b\n", "web/node_modules/patched/i.js", "patched\n")
			b.Commit("rules", ".gitignore", ".env\nnode_modules/\n")
			b.Write(".env", "KEY=1\n", "internal/build/build.go", "package build\n", "web/node_modules/pad/i.js", "pad\n", "staged.txt", "staged\n")
			b.Git("add", "staged.txt")
			b.Sub("empty")
			before := idetest.Tree(t, b.Path)
			undoLast(b, command)
			sameTree(b, before)
		})
	}
}

func TestUndoPutsBackTheModesOfFolders(t *testing.T) {
	b := idetest.New(t, "private/a.txt", "a\n", "shut/b.txt", "b\n")
	b.Check(os.Chmod(b.Abs("private"), 0o710))
	result := undoLast(b, "rm -r private; echo more >> shut/b.txt; chmod 555 shut")
	b.Says(b.Show(result.Card).Text(), "shut: mode 755 → 555")
	if private, shut := modeOf(b, "private"), modeOf(b, "shut"); private != 0o710 || shut != 0o755 {
		t.Errorf("the modes are %o and %o", private, shut)
	}
	b.Holds("shut/b.txt", "b\n")
}

func TestFilesPastTheEditingLimitAreCovered(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	b := idetest.New(t).Configure("[limits]\nfile_bytes = 100_000\n")
	survey, archive := noise(random, 200_000), noise(random, 5<<20)
	b.Write("survey.csv", survey, "archive.csv", archive)
	result := b.Apply("shell_exec", "command", "rm archive.csv; echo row >> survey.csv; cp survey.csv copy.csv")
	b.Says(b.Show(result.Card).Text(), "copy.csv")
	undo := b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.OK)
	b.Holds("survey.csv", survey, "archive.csv", archive, "copy.csv", gone)
	b.Is(b.W.Checkpoints.Restore(b.Ctx, undo.Checkpoint, ide.HunkRef{}), ide.OK)
	b.Holds("survey.csv", survey+"row\n", "archive.csv", gone, "copy.csv", survey+"row\n")

	b.Write("survey.csv", survey+"mine\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.Error, "survey.csv", "file_bytes", "Nothing was written")
}

func TestACardOfManyLargeFilesIsNotLoadedWhole(t *testing.T) {
	b := idetest.New(t)
	id := b.Apply("shell_exec", "command", "for i in 1 2 3 4 5 6 7 8; do yes $i | head -c 3000000 > $i.txt; done").Card
	detail := b.Show(id)
	held := 0
	for _, d := range detail.Effects {
		held += len(d.After)
	}
	if len(detail.Effects) != 8 || held > 8<<20 {
		t.Errorf("%d files are shown with %d bytes", len(detail.Effects), held)
	}
	b.Says(ide.DiffText(detail.Effects[7:]), "too large to show, 0 B → 2.9 MiB")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	sameTree(b, map[string]string{})
}

func TestANestedRepositorysHistoryIsCovered(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	lib := b.Sub("lib").Init("l.txt", "l\n")
	lib.Git("switch", "-qc", "idea")
	lib.Commit("unpushed", "idea.txt", "unpushed\n")
	lib.Git("switch", "-q", "main")
	b.Says(undoLast(b, "rm -rf lib").Output, "lib/l.txt, lib/.git]")
	undoLast(b, "git -C lib branch -D idea; git -C lib reflog expire --expire=now --all; git -C lib gc -q --prune=now")
	b.Says(lib.Git("show", "idea:idea.txt"), "unpushed")
	lib.Git("fsck", "--strict")

	b.Check(os.Chtimes(lib.Abs("l.txt"), time.Time{}, time.Now().Add(-time.Hour)))
	if files := b.Apply("shell_exec", "command", "git -C lib status").Files; len(files) > 0 {
		t.Errorf("a look at the repository is said to change %q", files)
	}

	// Git rewrites the index when it likes, but a later commit is the user's work.
	id := b.Apply("shell_exec", "command", "git -C lib switch -q idea").Card
	b.Check(os.Chtimes(lib.Abs("l.txt"), time.Time{}, time.Now().Add(-2*time.Hour)))
	lib.Git("status")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	if status := lib.Git("status", "-sb"); status != "## main\n" {
		t.Errorf("the nested repository has %q", status)
	}
	id = b.Apply("shell_exec", "command", "git -C lib switch -q idea").Card
	lib.Commit("mine", "mine.txt", "mine\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.Error, "that repository has changed since", "Nothing was written")
}

func TestHooksAndConfigAreListedFirstAndPutBack(t *testing.T) {
	main := gittest.Folder(t, "").Sub("main").Init("a.txt", "a\n")
	main.Write(".git/hooks/pre-commit", "#!/bin/sh\n# mine\n")
	main.Git("worktree", "add", "-q", "../linked")
	for _, dir := range []gittest.Dir{main, main.Sub("../linked")} {
		b := idetest.In(dir, "HOOK="+main.Abs(".git/hooks/pre-commit"))
		for _, back := range []func(ide.ID) ide.Result{
			func(id ide.ID) ide.Result { return b.W.Checkpoints.Undo(b.Ctx, id) },
			func(id ide.ID) ide.Result { return b.W.Checkpoints.Restore(b.Ctx, id, ide.HunkRef{}) },
		} {
			id := b.Card("shell_exec", "command", `echo b > a.txt; echo exit > "$HOOK"; git config remote.origin.pushurl elsewhere`)
			files := b.Is(b.W.Cards.Accept(b.Ctx, id, ide.Decision{Unconfined: true}), ide.OK).Files
			if len(files) != 3 || !strings.HasSuffix(files[0], ".git/config") || !strings.HasSuffix(files[1], ".git/hooks/pre-commit") {
				t.Fatalf("the files are %q", files)
			}
			b.Is(back(id), ide.OK)
			b.Holds("a.txt", "a\n")
			hook, _ := os.ReadFile(main.Abs(".git/hooks/pre-commit"))
			if config := main.Git("config", "--list"); !strings.Contains(string(hook), "mine") || strings.Contains(config, "pushurl") {
				t.Errorf("the hook is %q, and the config:\n%s", hook, config)
			}
		}
		b.Is(b.Call("file_write", "path", main.Abs(".git/config"), "content", ""), ide.Error, "denied")
	}
}

func TestWhatIsNotCoveredIsNamedAndNeverDeleted(t *testing.T) {
	b := idetest.New(t, ".gitignore", "node_modules/\ndist/\n*.bin\n").Configure("[limits]\ncheckpoint_bytes = 1_000_000\n")
	b.Write("node_modules/pad/i.js", "pad\n", "dist/app.js", "app\n", "small.bin", "small\n", "huge.bin", strings.Repeat("x", 2_000_000))
	waittest.Until(t, "the clock's next tick", func() bool {
		info, err := os.Stat(b.Abs("huge.bin"))
		return err == nil && time.Since(info.ModTime()) > 20*time.Millisecond
	})
	id := b.Card("shell_exec", "command", "rm *.bin; mv dist/app.js app.js; mv node_modules deps.d; echo new > new.txt")
	b.Says(b.Show(id).Text(), "Not covered: dist/, huge.bin, node_modules/, other")
	b.Is(b.Accept(id), ide.OK, "not covered by undo: app.js, dist/, huge.bin]")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	b.Holds("small.bin", "small\n", "new.txt", gone, "app.js", "app\n", "node_modules/pad/i.js", "pad\n")
}

// baselineFiles returns the files that hold the baselines of all workspaces, and their size.
func baselineFiles(b *idetest.Fixture, pattern string) (names []string, size int64) {
	names, err := filepath.Glob(filepath.Join(b.Service.Config().DataDir, "spaces", "*", "baselines", pattern))
	b.Check(err)
	for _, name := range names {
		info, err := os.Stat(name)
		b.Check(err)
		size += info.Size()
	}
	return names, size
}

func TestACommandDoesNotStartUnlessItCanBeUndone(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Is(b.W.Cards.Accept(b.Ctx, b.Card("shell_exec", "command", "true"), ide.Decision{Always: true}), ide.OK)
	lock, _ := baselineFiles(b, "lock")
	b.Check(os.RemoveAll(filepath.Dir(lock[0])))
	b.Check(os.WriteFile(filepath.Dir(lock[0]), nil, 0o600))

	id := b.Card("shell_exec", "command", "rm a.txt")
	if result := b.Is(b.Accept(id), ide.Error, "was not started", "--without-undo"); !result.NeedsUndoWaiver {
		t.Error("a front end cannot tell why")
	}
	b.Holds("a.txt", "a\n")
	b.Card("shell_exec", "command", "true") // a rule cannot waive undo
	request := b.Is(b.W.External.Propose(b.Ctx, ide.Caller{Source: "acp:other"}, "request", "make", ide.ExternalAction{Text: "make"}), ide.Pending).Card
	b.Is(b.Accept(request), ide.Error, "was not started")
	b.Is(b.W.Cards.Accept(b.Ctx, id, ide.Decision{WithoutUndo: true}), ide.OK, "ran without undo")
	b.Holds("a.txt", gone)
}

func TestADamagedCopyIsNamedAndMadeAnew(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n", "b.txt", "b\n")
	b.Apply("shell_exec", "command", "true")
	packs, _ := baselineFiles(b, "*.pack")
	for _, pack := range packs {
		b.Check(os.Truncate(pack, 1))
	}
	undoLast(b, "rm a.txt")
	b.Holds("a.txt", "a\n")

	id, done := running(t, b, "rm b.txt; echo ready; sleep 600")
	packs, _ = baselineFiles(b, "*.pack")
	for _, pack := range packs {
		b.Check(os.Remove(pack))
	}
	b.Check(b.W.Cards.Cancel(b.Ctx, id, "tester"))
	b.Is(<-done, ide.Error, "not covered by undo: b.txt")
}

func TestCopiesAreReleasedAndPushOutNoHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	b := idetest.New(t).Configure("[limits]\ncheckpoint_bytes = 1_000_000\n")
	var ids []ide.ID
	for i := range 25 {
		ids = append(ids, b.Apply("file_write", "path", "a.txt", "content", fmt.Sprint(i)).Card)
	}
	for i := range 5 {
		dir := b.Sub(fmt.Sprint("../other", i))
		dir.Write("data.bin", noise(random, 600_000))
		other := idetest.In(dir, "KAZMA_DATA_DIR="+b.Service.Config().DataDir).Configure("[limits]\ncheckpoint_bytes = 1_000_000\n")
		other.Apply("shell_exec", "command", "true")
		if _, size := baselineFiles(b, "*"); size > 1_700_000 {
			t.Errorf("after %d workspaces, the copies take %d bytes", i+1, size)
		}
	}
	for i := range 5 {
		b.Check(os.RemoveAll(b.Abs(fmt.Sprint("../other", i))))
	}
	for range 5 {
		b.Write("changing.bin", noise(random, 100_000))
		b.Apply("shell_exec", "command", "true")
	}
	if names, size := baselineFiles(b, "*"); size > 250_000 || slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".writes") }) {
		t.Errorf("%d bytes are left in %q", size, names)
	}
	_, err := b.W.Checkpoints.Review(b.Ctx, ids[0])
	b.Check(err)
}

func TestWhatCannotBeRecordedAfterACommandIsRecordedLater(t *testing.T) {
	for name, c := range map[string]struct {
		refused string
		restart bool
	}{
		"no room for the checkpoint":              {"INSERT ON changes", false},
		"no room for anything":                    {"UPDATE OF status ON cards WHEN OLD.status = 'running'", false},
		"no room for anything, and Kazma is quit": {"UPDATE OF status ON cards WHEN OLD.status = 'running'", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := idetest.New(t, "a.txt", "a\n")
			b.Apply("file_write", "path", "a.txt", "content", "earlier\n")
			b.Write("notes.md", "only copy\n")
			store := database(b)
			_, err := store.Exec("CREATE TRIGGER no_room BEFORE " + c.refused + " BEGIN SELECT RAISE(ABORT, 'the disk is full'); END")
			b.Check(err)
			id := b.Card("shell_exec", "command", "rm notes.md; echo done")
			b.Is(b.Accept(id), ide.Error, "done\n", "could not be recorded yet", "the disk is full")
			b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "not recorded yet")
			b.Holds("a.txt", "earlier\n")

			_, err = store.Exec("DROP TRIGGER no_room")
			b.Check(err)
			if c.restart {
				b.Check(b.Service.Close())
				b.Says(b.Reopen().Notices(), "has now been recorded")
			}
			b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
			b.Holds("notes.md", "only copy\n", "a.txt", "earlier\n")
		})
	}
}

func TestAnAgentsTurnIsRecordedAfterKazmaHasDied(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	_, err := b.W.External.TrackTurn(b.Ctx, ide.Caller{Source: "acp:other"})
	b.Check(err)
	b.Write("a.txt", "unasked\n")
	b.Check(b.Service.Close())
	b.Says(b.Reopen().Notices(), "`kazma undo 1` takes it back: a.txt")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 1), ide.OK)
	b.Holds("a.txt", "a\n")
}
