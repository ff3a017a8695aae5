//go:build unix

package ide_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// boxed is a fixture with a sandbox in which work has started.
type boxed struct {
	*idetest.Fixture
	box *ide.Sandbox
}

func enter(b *idetest.Fixture, name string) boxed {
	b.T.Helper()
	box, err := b.W.Sandboxes.Enter(b.Ctx, ide.SandboxOptions{Name: name, Source: "agent"})
	b.Check(err)
	_, err = box.StartWork(b.Ctx, 0, nil)
	b.Check(err)
	return boxed{b, box}
}

// sh runs a script in the sandbox as `kazma run` does. It must succeed.
func (b boxed) sh(script string) string {
	b.T.Helper()
	output, err := os.Create(filepath.Join(b.T.TempDir(), "output"))
	b.Check(err)
	defer output.Close()
	input, err := os.Open(os.DevNull)
	b.Check(err)
	defer input.Close()
	status, err := b.box.Run(ide.Program{Argv: []string{"sh", "-ec", script}, Stdin: input, Stdout: output, Stderr: output})
	b.Check(err)
	printed, err := os.ReadFile(output.Name())
	b.Check(err)
	if status != 0 {
		b.T.Fatalf("%s: status %d\n%s", script, status, printed)
	}
	return string(printed)
}

// card ends the work, and returns the sandbox's card.
func (b boxed) card() ide.ID {
	b.T.Helper()
	outcome, err := b.box.EndWork(b.Ctx)
	b.Check(err)
	return outcome.Card
}

// agent returns a fixture whose calls are those of an agent in mode sandbox.
func (b boxed) agent() *idetest.Fixture {
	return &idetest.Fixture{Dir: b.Dir, W: b.box.Workspace, Ctx: b.Ctx, Agent: ide.Caller{Source: "agent", Mode: config.ModeSandbox}}
}

func (b boxed) list() []ide.SandboxInfo {
	b.T.Helper()
	list, err := b.W.Sandboxes.List(b.Ctx)
	b.Check(err)
	return list
}

func (b boxed) samePath() bool { return b.box.Workspace.Root() == b.Path }

func (b boxed) same(got, want map[string]string) {
	b.T.Helper()
	if difference := idetest.Differ(got, want); difference != "" {
		b.T.Fatal(difference)
	}
}

func (b boxed) prints(script, want string) {
	b.T.Helper()
	if got := b.sh(script); got != want {
		b.T.Fatalf("%s printed %q, want %q", script, got, want)
	}
}

func numberLines(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%d\n", i+1)
	}
	return text.String()
}

// substitute is a script that replaces a whole line of a file, with any system's sed.
func substitute(file, old, new string) string {
	return fmt.Sprintf("sed 's/^%s$/%s/' %s >.new; cat .new >%[3]s; rm .new\n", old, new, file)
}

func TestASandboxHoldsUncommittedWorkAndItsCardHasEveryKindOfChange(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		f := idetest.New(t, "a.txt", "old\n", "gone/x", "x\n", "old name é.txt", numberLines(9), "run.sh", "echo\n", "kind", "file\n", ".gitignore", ".env\nnode_modules/\ndist/\n").Reopen(env)
		f.Write("a.txt", "\ufeffuncommitted\r\n", "untracked", "u", ".env", "A=1\n", "node_modules/dep/i.js", "dep\n", "dist/out", "built\n")
		before := idetest.Tree(t, f.Path)
		b := enter(f, "")
		b.prints("cat a.txt untracked .env node_modules/dep/i.js dist/out", "\ufeffuncommitted\r\nuA=1\ndep\nbuilt\n")
		b.sh(`printf 'more\r\n' >>a.txt; rm -r gone dist kind; mv "old name é.txt" new.txt; chmod +x run.sh; ln -s a.txt link; echo B=2 >>.env
			mkdir -p deep/er empty kind dist; echo d >deep/er/d; echo k >kind/k; echo again >dist/out; echo patched >node_modules/dep/i.js; mkfifo pipe`)
		id := b.card()
		b.same(idetest.Tree(t, f.Path), before)
		b.Says(b.Show(id).Text(), "renamed from old name é.txt", "mode 644 → 755", "+B=2", "not on this card: dist/, node_modules/.")
		if !b.samePath() {
			b.Says(b.Show(id).Text(), "The copy had its own path")
		}

		b.Is(b.Accept(id), ide.OK)
		b.Holds("a.txt", "\ufeffuncommitted\r\nmore\r\n", "gone", idetest.Gone, "new.txt", numberLines(9), ".env", "A=1\nB=2\n", "deep/er/d", "d\n", "kind/k", "k\n",
			"node_modules/dep/i.js", "dep\n", "dist/out", "built\n", "link", "\ufeffuncommitted\r\nmore\r\n")
		if after := idetest.Tree(t, f.Path); after["run.sh"] != "(executable) echo\n" || after["empty"] != "(folder)" {
			t.Fatalf("the files are %q", after)
		}
		if b.card() != 0 {
			t.Fatal("the sandbox still has a change after its card was accepted")
		}
		b.box.Close()
		if left, _ := filepath.Glob(filepath.Join(f.W.Config().DataDir, "sandboxes", "*")); len(b.list()) > 0 || len(left) != 1 {
			t.Fatalf("left behind: %v %v", b.list(), left)
		}
		b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
		b.same(idetest.Tree(t, f.Path), before)
	})
}

func TestGitWorksInASandboxAndTheUsersRepositoryNeverChanges(t *testing.T) {
	places := map[string]func(gittest.Dir) (workspace gittest.Dir){
		"top": func(repo gittest.Dir) gittest.Dir { return repo },
		"subfolder": func(repo gittest.Dir) gittest.Dir {
			repo.Commit("sub", "sub/a.txt", "a\n", "sub/b.txt", "b\n")
			return repo.Sub("sub")
		},
		"linked worktree": func(repo gittest.Dir) gittest.Dir {
			repo.Git("worktree", "add", "-q", "-b", "linked", "../linked")
			return repo.Sub("../linked")
		},
		"submodule": func(repo gittest.Dir) gittest.Dir {
			outer := repo.Sub("../outer").Init("o.txt", "o\n")
			outer.Git("submodule", "add", "-q", repo.Path, "inner")
			return outer.Sub("inner")
		},
	}
	for name, place := range places {
		t.Run(name, func(t *testing.T) {
			idetest.EachSandboxKind(t, func(t *testing.T, env string) {
				dir := place(gittest.Folder(t, "").Sub("repo").Init("a.txt", "a\n", "b.txt", "b\n"))
				dir.Write("a.txt", "stashed\n")
				dir.Git("stash")
				dir.Write("b.txt", "staged\n")
				dir.Git("add", "b.txt")
				common := strings.TrimSpace(dir.Git("rev-parse", "--path-format=absolute", "--git-common-dir"))
				before := idetest.Tree(t, common)
				b := enter(idetest.In(dir, env), "")
				b.prints("git status --short; git stash list | wc -l | tr -d ' '", "M  b.txt\n1\n")
				b.sh(`git switch -qc topic; git stash pop -q; git commit -qam "Subject" -m "Body."; git tag v1; git config x.y z; git gc -q
					hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks"; echo x >"$hooks/pre-push"; git fsck --no-dangling`)
				b.Is(b.agent().Call("git_read", "args", []string{"log", "-1"}), ide.OK, "Subject")
				id := b.card()
				b.Says(b.Show(id).Text(), "Commit there: Subject", "Body.")
				b.Is(b.Accept(id), ide.OK, "Applied 1 of 1 hunk: a.txt")
				b.same(idetest.Tree(t, common), before)
			})
		})
	}
}

func TestASubmodulesFilesAreOnTheCardAndItsHistoryIsNot(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		top := gittest.Folder(t, "")
		inner := top.Sub("inner").Init("i.txt", "i\n", ".gitignore", "out/\n")
		outer := top.Sub("outer").Init("o.txt", "o\n")
		outer.Git("submodule", "add", "-q", inner.Path, "lib")
		outer.Commit("add")
		head := outer.Git("-C", "lib", "rev-parse", "HEAD")
		b := enter(idetest.In(outer, env), "")
		b.prints("git status --short; cd lib; mkdir out; echo o >out/o; echo more >>i.txt; git commit -qam inner", "")
		b.Is(b.Accept(b.card()), ide.OK, "1 of 1 hunk: lib/i.txt")
		if outer.Git("-C", "lib", "rev-parse", "HEAD") != head {
			t.Fatal("the user's submodule has moved")
		}
	})
}

func TestASandboxFollowsADecisionAndTheUsersEdits(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		f := idetest.New(t, "a.txt", numberLines(30), "b.txt", "b\n", "c.txt", "c\n").Reopen(env)
		b := enter(f, "")
		b.sh(substitute("a.txt", "2", "taken") + substitute("a.txt", "29", "dropped") + "mkdir d; echo n >d/new")
		id := b.card()
		f.Write("a.txt", strings.Replace(numberLines(30), "15\n", "mine\n", 1), "mine/m", "m\n")
		f.Check(os.Remove(f.Abs("b.txt")))
		b.sh("echo later >>c.txt") // this is not on the card yet
		b.Is(b.Accept(id, 1), ide.OK, "Merged with later edits")
		want := strings.NewReplacer("\n2\n", "\ntaken\n", "15\n", "mine\n").Replace(numberLines(30))
		b.Holds("a.txt", want, "c.txt", "c\n")
		b.prints("cat a.txt mine/m c.txt; ls", want+"m\nc\nlater\na.txt\nc.txt\nmine\n")

		next := b.list()[0].Card
		if text := ide.DiffText(b.Show(next).Diffs); next == id || !strings.Contains(text, "+later") || strings.Contains(text, "a.txt") {
			t.Fatalf("the next card is %s:\n%s", next, text)
		}
		b.Is(b.W.Cards.Reject(b.Ctx, next, "", "tester", ""), ide.Rejected)
		b.prints("cat c.txt", "c\n")

		b.Is(b.Accept(b.Is(b.W.Cards.ProposeAgain(b.Ctx, id), ide.Pending).Card), ide.OK, "2 of 2 hunks")
		b.Is(b.Accept(b.Is(b.W.Cards.ProposeAgain(b.Ctx, next), ide.Pending).Card), ide.OK)
		b.Holds("a.txt", strings.Replace(want, "29", "dropped", 1), "d/new", "n\n", "c.txt", "c\nlater\n")
		b.Is(b.W.Cards.ProposeAgain(b.Ctx, id), ide.Error, "already have all")
	})
}

func TestASandboxThatHasRewrittenADroppedHunkStillGetsTheUsersEdits(t *testing.T) {
	f := idetest.New(t, "a.txt", numberLines(30))
	b := enter(f, "")
	b.sh(substitute("a.txt", "2", "first"))
	id := b.card()
	b.sh(substitute("a.txt", "first", "second"))
	f.Write("a.txt", strings.Replace(numberLines(30), "29", "mine", 1))
	b.Is(b.W.Cards.Reject(b.Ctx, id, "", "tester", ""), ide.Rejected)
	b.Is(b.Accept(b.list()[0].Card), ide.OK, "1 of 1 hunk")
	b.Holds("a.txt", strings.NewReplacer("\n2\n", "\nsecond\n", "29", "mine").Replace(numberLines(30)))
}

func TestASandboxReachesAGrantedNeighbourByItsRelativePath(t *testing.T) {
	f := idetest.New(t, "a.txt", "a\n")
	f.Write("../lib/l.txt", "library\n")
	a := enter(f, "").agent()
	a.Is(a.Call("file_read", "path", "../lib/l.txt"), ide.Error, "request_path_access")
	a.Is(a.Accept(a.Card("request_path_access", "path", "../lib", "mode", "write", "reason", "test")), ide.OK)
	a.Is(a.Call("file_read", "path", "../lib/l.txt"), ide.OK, "library")
	a.Says(a.Show(a.Card("file_write", "path", "../lib/new.txt", "content", "x")).Text(), "outside the workspace")
	if f.CutsOff() {
		a.Is(a.Call("shell_exec", "command", "cat ../lib/l.txt"), ide.OK, "library")
		a.Says(a.Show(a.Card("shell_exec", "command", "echo x >../lib/l.txt")).Text(), "Needs: to write")
	}
}

func TestConflictingEditsAreKeptOnBothSides(t *testing.T) {
	f := idetest.New(t, "a.txt", "a\n", "b.txt", "b\n")
	b := enter(f, "")
	b.sh("echo theirs >a.txt")
	id := b.card()
	f.Write("a.txt", "mine\n", "b.txt", "mine\n")
	conflicts, err := b.box.StartWork(b.Ctx, 0, nil)
	if err != nil || fmt.Sprint(conflicts) != "[a.txt]" {
		t.Fatal(conflicts, err)
	}
	b.prints("cat a.txt b.txt", "theirs\nmine\n")
	b.Is(b.Accept(b.card()), ide.Error, "conflict")
	b.Holds("a.txt", "mine\n")
	b.Is(b.W.Cards.Reject(b.Ctx, id, "", "tester", ""), ide.Rejected)
	b.prints("cat a.txt", "mine\n")
}

func TestALiveCardKeepsChoicesAndIsDecidedOnlyAsItWasSeen(t *testing.T) {
	f := idetest.New(t, "a.txt", numberLines(40), "b.txt", numberLines(20))
	b := enter(f, "")
	revised := func(revision string) ide.Detail {
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if id := b.list()[0].Card; id != 0 && b.Show(id).Revision != revision && strings.Contains(b.Show(id).Text(), "done"+revision) {
				return b.Show(id)
			}
		}
		t.Fatal("the card does not follow the sandbox")
		return ide.Detail{}
	}
	b.sh(substitute("a.txt", "20", "kept") + substitute("a.txt", "39", "dropped") + substitute("b.txt", "1", "agent") + "echo done >z")
	seen := revised("")
	b.Is(b.Accept(seen.ID), ide.Error, "still in use", "--revision")
	b.Is(b.W.Cards.Reject(b.Ctx, seen.ID, "", "tester", ""), ide.Error, "still in use")
	edited := strings.Replace(numberLines(20), "1\n", "edited\n", 1)
	seen, err := b.W.Cards.Choose(b.Ctx, seen, ide.Choice{Drop: []ide.HunkRef{{Path: "a.txt", Number: 2}}, Edits: map[string][]byte{"b.txt": []byte(edited)}})
	b.Check(err)

	b.sh(substitute("a.txt", "1", "first") + substitute("b.txt", "20", "last") + "echo done" + seen.Revision + " >z")
	now := revised(seen.Revision)
	if result := b.W.Cards.Accept(b.Ctx, seen.ID, ide.Decision{Revision: seen.Revision}); !errors.Is(result.Err(), ide.ErrRevised) {
		t.Fatalf("%+v", result)
	}
	b.Is(b.W.Cards.Accept(b.Ctx, now.ID, ide.Decision{Revision: now.Revision}), ide.OK)
	b.Holds("a.txt", strings.NewReplacer("\n20\n", "\nkept\n").Replace("first"+numberLines(40)[1:]), "b.txt", strings.Replace(edited, "20", "last", 1))
	b.prints("head -1 b.txt; grep -c dropped a.txt || true", "edited\n0\n")
}

func TestACardIsWithdrawnWhenItsChangeIsGone(t *testing.T) {
	b := enter(idetest.New(t, "a.txt", "a\n"), "")
	b.sh("echo b >a.txt")
	id := b.card()
	b.sh("echo a >a.txt")
	if b.card() != 0 || b.Show(id).Status != ide.CardWithdrawn {
		t.Fatalf("the card is %s", b.Show(id).Status)
	}
}

func TestANewIgnoreRuleDeletesNothing(t *testing.T) {
	b := enter(idetest.New(t, "src/a.txt", "a\n"), "")
	b.sh("git rm -rq --cached src; echo src/ >.gitignore; echo b >src/a.txt")
	b.Is(b.Accept(b.card()), ide.OK)
	b.Holds("src/a.txt", "b\n")
}

func TestASandboxNeedsNoGit(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		dir := gittest.Folder(t, "")
		dir.Write("a.txt", "a\n", "node_modules/dep/i.js", "dep\n")
		b := enter(idetest.In(dir, env), "")
		b.sh("cat node_modules/dep/i.js >a.txt; echo x >node_modules/x; git init -q")
		b.Is(b.Accept(b.card()), ide.OK, "1 of 1 hunk: a.txt")
		b.Holds("a.txt", "dep\n", "node_modules/x", idetest.Gone, ".git", idetest.Gone)
	})
}

func TestWorkOutsideTheWorkspacesFolderOutlivesItsSandbox(t *testing.T) {
	repo := gittest.Folder(t, "").Sub("repo").Init("app/a.txt", "a\n", "lib/l.txt", "l\n")
	b := enter(idetest.In(repo.Sub("app")), "")
	b.sh("echo b >a.txt; echo m >../lib/l.txt")
	id := b.card()
	b.box.Close()
	b.Says(b.Show(id).Text(), "not on this card: ../lib/l.txt")
	b.Is(b.Accept(id), ide.OK)
	b.Holds("a.txt", "b\n", "../lib/l.txt", "l\n")
	b.Says(b.Notices(), fmt.Sprint("repropose ", id+1))
	_, err := b.W.Access.AddRoot(b.Ctx, ide.Grant{Path: repo.Abs("lib"), Mode: "write"})
	b.Check(err)
	b.Is(b.Accept(b.Is(b.W.Cards.ProposeAgain(b.Ctx, id+1), ide.Pending).Card), ide.OK)
	b.Holds("../lib/l.txt", "m\n")
}

func TestASandboxWorksAfterItsWorkspaceIsRenamedAndWithTheDataFolderInside(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		dir := gittest.Folder(t, "").Sub("old").Init("a.txt", "a\n", ".gitignore", "node_modules/\n")
		dir.Write("node_modules/x", "x\n")
		b := enter(idetest.In(dir, env, "KAZMA_DATA_DIR="+dir.Abs(".data")), "mine")
		b.sh("echo b >a.txt")
		b.Check(b.Service.Close())
		b.Check(os.Rename(dir.Path, dir.Abs("../new")))
		dir = dir.Sub("../new")
		b = enter(idetest.In(dir, env, "KAZMA_DATA_DIR="+dir.Abs(".data")), "mine")
		b.prints("git diff --name-only HEAD; cat node_modules/x; ls -A", "a.txt\nx\n.git\n.gitignore\na.txt\nnode_modules\n")
		a := b.agent()
		a.Is(a.Call("git_read", "args", []string{"diff", "HEAD"}), ide.OK, "+b")
		a.Is(a.Call("file_read", "path", dir.Abs("a.txt")), ide.OK, "b")
		if b.CutsOff() {
			a.Is(a.Call("shell_exec", "command", "git diff --name-only HEAD"), ide.OK, "a.txt")
		}
		b.Is(b.Accept(b.card()), ide.OK, "1 of 1 hunk: a.txt")
	})
}

func TestRemovingUndecidedWorkAsksAndKeepsItInHistory(t *testing.T) {
	b := enter(idetest.New(t, "a.txt", "a\n"), "mine")
	b.sh("echo b >a.txt")
	id := b.card()
	remove := func(discard bool) error { return b.W.Sandboxes.Remove(b.Ctx, "mine", discard, "tester") }
	if err := remove(true); !errors.Is(err, ide.ErrInUse) {
		t.Fatal(err)
	}
	b.box.Close()
	if err := remove(false); !errors.Is(err, ide.ErrUndecided) {
		t.Fatal(err)
	}
	b.Check(remove(true))
	if err := remove(true); !errors.Is(err, ide.ErrNotFound) {
		t.Fatal(err)
	}
	b.Is(b.Accept(b.Is(b.W.Cards.ProposeAgain(b.Ctx, id), ide.Pending).Card), ide.OK)
	b.Holds("a.txt", "b\n")
}

func TestTheUsersJobRunsInASandbox(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		b := enter(idetest.New(t, "a.txt", "a\n").Reopen(env), "mine")
		b.sh("echo changed >a.txt")
		b.box.Close()
		job, result := b.W.Sandboxes.StartJob(b.Ctx, "mine", "cat a.txt; echo j >j.txt", ide.JobOptions{Width: 80, Height: 24})
		b.Is(result, ide.OK)
		b.Is(job.Result(), ide.OK, "changed")
		b.Holds("j.txt", idetest.Gone)
		b.Check(b.Service.Close())
		b.Reopen()
		b.Says(b.Show(b.list()[0].Card).Text(), "j.txt")
	})
}

func TestToolsSeeWhatCommandsSeeInASandbox(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		f := idetest.New(t, "pkg/a.go", "package a\n", ".gitignore", "node_modules/\n.env\n").Reopen(env)
		f.Write("node_modules/dep/i.js", "dep\n", "node_modules/dep/old.js", "old\n", ".env", "TOKEN=made-up-value-123\n")
		f.Check(os.Symlink("../pkg", f.Abs("node_modules/pkg")))
		b := enter(f, "")
		a := b.agent()
		a.Is(a.Call("file_write", "path", f.Abs("pkg/a.go"), "content", "package a\n\nfunc Fresh() {}\n"), ide.OK)
		f.Holds("pkg/a.go", "package a\n")
		a.Is(a.Call("codebase_search", "query", "Fresh"), ide.OK, "pkg/a.go")
		a.Is(a.Call("git_read", "args", []string{"diff"}), ide.OK, "+func Fresh")
		a.Is(a.Call("file_read", "path", "node_modules/pkg/a.go"), ide.OK, "Fresh")
		b.sh("cd node_modules/dep; echo new >new.js; rm old.js")
		a.Is(a.Call("file_read", "path", "node_modules/dep/i.js"), ide.OK, "dep")
		a.Is(a.Call("file_read", "path", "node_modules/dep/new.js"), ide.OK, "new")
		a.Is(a.Call("file_read", "path", "node_modules/dep/old.js"), ide.Error, "does not exist")
		if listed := a.Call("file_list", "path", "node_modules/dep").Output; !strings.Contains(listed, "i.js") || !strings.Contains(listed, "new.js") || strings.Contains(listed, "old.js") {
			t.Fatal(listed)
		}
		a.Is(a.Call("file_read", "path", filepath.Join(f.W.Config().DataDir, "kazma.db")), ide.Error, "Kazma's own data")

		b.sh("git add -f .env")
		a.Is(a.Call("file_read", "path", ".env"), ide.Error, "secret file")
		if result := a.Call("file_move", "from", ".env", "to", "plain.txt"); result.Status == ide.OK {
			t.Fatal("a secret file was given another name without a decision")
		}
	})
}

// randomChanges makes some changes of every kind below a folder.
func randomChanges(t *testing.T, random *rand.Rand, top string) {
	name := func() string {
		parts := []string{"a", "b", "c d", "é"}
		return filepath.Join(top, filepath.Join([]string{parts[random.IntN(4)], parts[random.IntN(4)], parts[random.IntN(4)]}[:1+random.IntN(3)]...))
	}
	for range 8 {
		path := name()
		if parent, _ := filepath.EvalSymlinks(filepath.Dir(path)); parent != "" && parent != filepath.Dir(path) {
			continue
		}
		// Many of these fail, as when a file is in the way, which is as good as any other outcome.
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		switch random.IntN(7) {
		case 0:
			_ = os.RemoveAll(path)
		case 1:
			_ = os.Rename(path, name())
		case 2:
			_ = os.Symlink("/nowhere/at/all", path)
		case 3:
			_ = os.Chmod(path, 0o755)
		case 4:
			_ = os.RemoveAll(path)
			fallthrough
		default:
			_ = os.WriteFile(path, fmt.Appendln(nil, t.Name(), random.Int()), 0o644)
		}
	}
}

func TestAfterAnyDecisionTheSandboxEqualsTheWorkspace(t *testing.T) {
	t.Parallel()
	f := idetest.New(t, "README", "r\n")
	b := enter(f, "")
	b.card()
	copied := b.list()[0].Path
	random := rand.New(rand.NewPCG(21, 13))
	for range 40 {
		randomChanges(t, random, f.Path)
		_, err := b.box.StartWork(b.Ctx, 0, nil)
		b.Check(err)
		before := idetest.Tree(t, f.Path)
		b.same(idetest.Tree(t, copied), before)
		randomChanges(t, random, copied)
		worked := idetest.Tree(t, copied)
		switch id := b.card(); {
		case id == 0:
			b.same(worked, before)
		case random.IntN(2) == 0:
			b.Is(b.Accept(id), ide.OK)
			b.same(idetest.Tree(t, f.Path), worked)
		default:
			b.Is(b.W.Cards.Reject(b.Ctx, id, "", "tester", ""), ide.Rejected)
			b.same(idetest.Tree(t, f.Path), before)
		}
		b.same(idetest.Tree(t, copied), idetest.Tree(t, f.Path))
	}
}

func TestASandboxMadeFromASpareIsAFreshCopy(t *testing.T) {
	t.Parallel()
	f := idetest.New(t, "a.txt", "a\n", "b.txt", "b\n", "same.txt", "same\n", ".gitignore", "out/\n")
	for i := range 1000 {
		f.Write(fmt.Sprintf("many/%d", i), "x")
	}
	f.Check(os.Chtimes(f.Abs("same.txt"), time.Time{}, time.Now().Add(-time.Hour)))
	random := rand.New(rand.NewPCG(5, 8))
	var inodes []string
	for round := range 4 {
		randomChanges(t, random, f.Path)
		f.Write("b.txt", fmt.Sprint(round))
		b := enter(f, "")
		b.same(idetest.Tree(t, b.list()[0].Path), idetest.Tree(t, f.Path))
		b.prints("git branch --list agent", "")
		b.sh(fmt.Sprintf("echo 'func Round%d() {}' >round.go", round))
		b.Is(b.agent().Call("codebase_search", "query", "Round"), ide.OK, fmt.Sprint("Round", round))
		inodes = append(inodes, b.sh("git branch agent; mkfifo many/pipe; mkdir out; echo o >out/o; echo agent >a.txt; ls -i same.txt"))
		b.Is(b.W.Cards.Reject(b.Ctx, b.card(), "", "tester", ""), ide.Rejected)
		b.box.Close()
	}
	freed, err := f.W.Sandboxes.RemoveSpare()
	if err != nil || freed == 0 || inodes[2] != inodes[3] {
		t.Fatalf("the spare was not used: %d %v %q", freed, err, inodes)
	}
}

func TestWorkInASandboxsStashOrOtherBranchesOutlivesIt(t *testing.T) {
	idetest.EachSandboxKind(t, func(t *testing.T, env string) {
		f := idetest.In(gittest.Folder(t, "").Init("a.txt", "a\n"), env)
		f.Git("checkout", "--quiet", "-b", "old")
		f.Git("commit", "--quiet", "--allow-empty", "-m", "old")
		f.Git("checkout", "--quiet", "-")
		f.Write("a.txt", "the user's stash\n")
		f.Git("stash", "--quiet")
		b := enter(f, "")
		b.sh(`echo stashed >a.txt; echo new >new.txt; git stash push --quiet --include-untracked --message later
			git branch empty; git checkout --quiet -b side; echo side >side.txt; git add side.txt; git commit --quiet -m side
			git branch twin; git checkout --quiet -`)
		if id := b.card(); id != 0 {
			t.Fatal("the files have not changed, but there is card", id)
		}
		f.Git("commit", "--quiet", "--allow-empty", "-m", "meanwhile")
		f.Git("branch", "--quiet", "-D", "old")
		f.Git("reflog", "expire", "--expire=now", "HEAD")
		f.Git("prune")
		_, err := b.box.StartWork(b.Ctx, 0, nil)
		b.Check(err)
		b.prints("git log -1 --format=%s side", "side\n")
		b.box.Close()

		b.Says(b.Notices(), "later", "the branch side")
		kept := regexp.MustCompile(`repropose (\d+)`).FindAllStringSubmatch(b.Notices(), -1)
		if len(b.list()) > 0 || len(kept) != 2 {
			t.Fatal(b.list(), b.Notices())
		}
		for _, match := range kept {
			id, err := strconv.Atoi(match[1])
			b.Check(err)
			b.Is(b.Accept(b.W.Cards.ProposeAgain(b.Ctx, ide.ID(id)).Card), ide.OK)
		}
		b.Holds("a.txt", "stashed\n", "new.txt", "new\n", "side.txt", "side\n")
	})
}

func TestASandboxAndItsUserDoNotShareDaemons(t *testing.T) {
	t.Parallel()
	home := gittest.Folder(t, "")
	home.Write("gradle/daemon/registry.bin", "outside\n", "gradle/gradle.properties", "setting\n")
	b := enter(idetest.In(gittest.Folder(t, "").Init("a.txt", "a\n"), "GRADLE_USER_HOME="+home.Abs("gradle")), "")
	before := idetest.Tree(t, home.Path)
	script := `cd "$GRADLE_USER_HOME"; cat gradle.properties; ls daemon; echo inside >daemon/started`
	if !b.samePath() {
		b.prints(script, "setting\nregistry.bin\n") // the copy has its own path, so a daemon cannot mistake it
		return
	}
	b.prints(script, "setting\n")
	b.same(idetest.Tree(t, home.Path), before)
}

func TestTheCardOfARemovedSandboxNamesWhoRemovedIt(t *testing.T) {
	t.Parallel()
	b := enter(idetest.New(t, "a.txt", "a\n"), "mine")
	b.sh("echo b >a.txt")
	id := b.card()
	b.box.Close()
	b.Check(b.W.Sandboxes.Remove(b.Ctx, "mine", true, "tester"))
	if card := b.Show(id); card.Status != ide.CardWithdrawn || card.DecidedBy != "tester" {
		t.Fatal(card.Status, card.DecidedBy)
	}
}
