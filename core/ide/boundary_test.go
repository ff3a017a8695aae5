package ide_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/workspace"
	"kazma/gitread/gittest"
)

func TestEveryWayOutIsDenied(t *testing.T) {
	b := idetest.New(t, "in.txt", "in\n", "dir/x", "")
	outside := b.Sub("../repo-secrets")
	outside.Write("key.txt", "secret\n")
	for link, target := range map[string]string{
		"file": "../repo-secrets/key.txt", "folder": outside.Path, "dir/up": "../..", "chain": "folder", "dangling": outside.Abs("new.txt"),
	} {
		b.Check(os.Symlink(target, b.Abs(link)))
	}
	before := idetest.Tree(t, outside.Path)
	for _, path := range []string{
		"../repo-secrets/key.txt", "dir/../../repo-secrets/key.txt", outside.Abs("key.txt"), "file", "folder/key.txt",
		"dir/up/repo-secrets/key.txt", "chain/key.txt", "folder/../repo-secrets/key.txt", "dangling", "folder/new/deep.txt",
	} {
		t.Log(path)
		results := []ide.Result{
			b.Call("file_read", "path", path),
			b.Call("file_list", "path", path),
			b.Call("file_search", "pattern", "secret", "path", path),
			b.Call("codebase_search", "query", "secret", "path", path),
			b.Call("file_write", "path", path, "content", "x"),
			b.Call("file_append", "path", path, "content", "x"),
			b.Call("file_apply_patch", "path", path, "old_string", "secret", "new_string", "x"),
			b.Call("file_apply_patch", "patch", "@@ -1 +1 @@\n-secret\n+x\n", "path", path),
			b.Call("run_file", "path", path),
			b.Call("shell_exec", "command", "echo x > "+path),
		}
		if strings.Contains(path, "/") {
			results = append(results, b.Call("file_delete", "path", path), b.Call("file_move", "from", "in.txt", "to", path), b.Call("file_move", "from", path, "to", "got"))
		}
		for _, result := range results {
			b.Is(result, ide.Error, "request_path_access")
		}
	}
	b.Is(b.Call("shell_exec", "command", "cat ../repo-secrets/key.txt"), ide.Error, "request_path_access")
	b.Is(b.Call("file_search", "pattern", "secret$"), ide.OK, "No matches")
	noCards(b)
	if difference := idetest.Differ(idetest.Tree(t, outside.Path), before); difference != "" {
		t.Error(difference)
	}
}

func TestALinkSwappedInWhileTheCardWaitsLeadsNowhere(t *testing.T) {
	b := idetest.New(t, "dir/a.txt", "same\n", "b.txt", "same\n")
	outside := b.Sub("../outside")
	outside.Write("a.txt", "same\n")
	cards := []ide.ID{
		b.Card("file_write", "path", "dir/a.txt", "content", "x\n"),
		b.Card("file_write", "path", "dir/new.txt", "content", "x\n"),
		b.Card("file_delete", "path", "dir/a.txt"),
		b.Card("file_write", "path", "b.txt", "content", "x\n"),
		b.Card("shell_exec", "command", "rm dir/a.txt"),
	}
	b.Check(os.RemoveAll(b.Abs("dir")))
	b.Check(os.Symlink(outside.Path, b.Abs("dir")))
	b.Check(os.Remove(b.Abs("b.txt")))
	b.Check(os.Symlink(outside.Abs("a.txt"), b.Abs("b.txt")))
	for _, id := range cards {
		b.Accept(id)
		if difference := idetest.Differ(idetest.Tree(t, outside.Path), map[string]string{"a.txt": "same\n"}); difference != "" {
			t.Fatalf("card %s: %s", id, difference)
		}
	}
}

func TestAGrantHoldsOnePathAndModeForAnHour(t *testing.T) {
	b := idetest.New(t)
	docs := b.Sub("../docs")
	docs.Write("a.txt", "text\n", "../docs2/b.txt", "other\n")
	ask := func(mode string) ide.ID {
		return b.Card("request_path_access", "path", docs.Path, "mode", mode, "reason", "to read the manual")
	}

	id := ask("read")
	b.Says(b.Show(id).Text(), docs.Path, "to read the manual")
	b.Is(b.Call("file_read", "path", docs.Abs("a.txt")), ide.Error, "denied")
	b.Is(b.Accept(id), ide.OK)
	b.Is(b.Call("file_read", "path", "../docs/a.txt"), ide.OK, "text")
	b.Is(b.Call("file_search", "pattern", "text", "path", docs.Path), ide.OK, docs.Abs("a.txt")+":1:")
	b.Is(b.Call("file_read", "path", "../docs2/b.txt"), ide.Error, "denied")
	b.Is(b.Call("file_write", "path", docs.Abs("a.txt"), "content", "x"), ide.Error, "reading only")
	b.Is(b.Call("shell_exec", "command", "rm "+docs.Abs("a.txt")), ide.Error, "reading only")

	b.Is(b.Accept(ask("write")), ide.OK)
	written := b.Apply("file_append", "path", docs.Abs("a.txt"), "content", "more\n").Card
	late := b.Card("file_delete", "path", docs.Abs("a.txt"))
	b.Pass(time.Hour + time.Second)
	b.Is(b.Call("file_read", "path", docs.Abs("a.txt")), ide.Error, "denied")
	b.Is(b.Accept(late), ide.Error, "denied")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, written), ide.Error, "denied")
	b.Holds("../docs/a.txt", "text\nmore\n")
}

func TestExtraRootsLastUntilRevoked(t *testing.T) {
	b := idetest.New(t)
	docs := b.Sub("../docs")
	docs.Write("a.txt", "text\n")
	program, err := os.Executable()
	b.Check(err)
	for path, says := range map[string]string{
		"docs": "absolute", docs.Abs("no"): "does not exist", docs.Abs("a.txt"): "not a folder", "/": "filesystem root",
		b.Host.Home: "own data", filepath.Dir(program): "own program",
	} {
		_, err := b.W.Access.AddRoot(b.Ctx, ide.Grant{Path: path})
		fails(b, err, says)
	}
	_, err = b.W.Access.AddRoot(b.Ctx, ide.Grant{Path: docs.Path, Mode: "write"})
	b.Check(err)
	b.Pass(48 * time.Hour)
	b.Reopen().Apply("file_write", "path", docs.Abs("b.txt"), "content", "b\n")

	fails(b, b.W.Access.SetRoots(b.Ctx, []ide.Grant{{Path: docs.Path, Mode: "all"}}), "read or write")
	b.Card("file_delete", "path", docs.Abs("b.txt"))
	b.Check(b.W.Access.SetRoots(b.Ctx, []ide.Grant{{Path: docs.Path, Mode: "read"}}))
	b.Is(b.Call("file_delete", "path", docs.Abs("b.txt")), ide.Error, "reading only")
	b.Check(b.W.Access.Revoke(b.Ctx, docs.Path+"/"))
	b.Is(b.Call("file_read", "path", docs.Abs("a.txt")), ide.Error, "denied")
	fails(b, b.W.Access.Revoke(b.Ctx, docs.Path), "no extra root")
}

func TestKazmasOwnFilesAreOutOfReachEvenInsideTheWorkspace(t *testing.T) {
	dir := gittest.Folder(t, "").Init("a.txt", "a\n")
	b := idetest.In(dir, "KAZMA_DATA_DIR="+dir.Abs("data")).Configure("")
	b.Write("data/note.txt", "needle\n")
	b.Check(os.Symlink("data", b.Abs("alias")))
	for _, path := range []string{"data/note.txt", "alias/note.txt", b.Service.Config().Path()} {
		b.Is(b.Call("file_read", "path", path), ide.Error, "Kazma's own")
		b.Is(b.Call("file_write", "path", path, "content", "x"), ide.Error, "Kazma's own")
		b.Is(b.Call("request_path_access", "path", path, "mode", "read", "reason", "x"), ide.Error, "Kazma's own")
		b.Is(b.Call("shell_exec", "command", "cat "+path), ide.Error, "Kazma's own")
	}
	b.Is(b.Call("file_delete", "path", "data"), ide.Error, "Kazma's own")
	b.Is(b.Call("file_search", "pattern", "needle"), ide.OK, "No matches")
	b.Says(b.Show(b.Card("shell_exec", "command", "true")).Text(), "holds Kazma's data")
	if summary := b.Show(b.Card("git_clean")).Summary; summary != "Remove untracked alias" {
		t.Errorf("git_clean would do this: %s", summary)
	}
}

func TestTheFirstRuleThatMatchesPicksTheRoot(t *testing.T) {
	b := idetest.New(t)
	active, pin, env := b.Sub("../active").Path, b.Sub("../pin").Path, b.Sub("../env").Path
	picks := func(ctx context.Context, service *ide.Service, rule workspace.Rule, root string) {
		t.Helper()
		choice, err := service.Root(ctx)
		b.Check(err)
		w, err := service.Workspace(ctx)
		b.Check(err)
		if choice.Rule != rule || choice.Root != root || w.Root() != root {
			t.Errorf("%+v and %s, want %s by %s", choice, w.Root(), root, rule)
		}
	}
	picks(t.Context(), b.Service, workspace.ByDefault, filepath.Join(b.Service.Config().DataDir, "workspace"))
	picks(t.Context(), b.Reopen("KAZMA_WORKSPACE="+env).Service, workspace.ByEnv, env)
	pinned := b.Open(ide.Options{})
	pinned.Pin(pin)
	picks(t.Context(), pinned, workspace.ByPin, pin)
	listed, err := b.Service.Switch(t.Context(), active)
	b.Check(err)
	picks(t.Context(), pinned, workspace.ByActive, active)
	picks(b.Ctx, pinned, workspace.ByScope, b.Path)
	_, err = b.Service.Remove(t.Context(), listed.ID.String())
	b.Check(err)
	picks(t.Context(), pinned, workspace.ByPin, pin)
}

func TestTheRootPolicyHoldsForEveryWayIn(t *testing.T) {
	allowed := gittest.Folder(t, "")
	inner, wider, elsewhere := allowed.Sub("inner"), allowed.Sub("wider"), gittest.Folder(t, "").Init("a.txt", "a\n")
	inner.Check(os.Symlink(elsewhere.Path, inner.Abs("link")))
	b := idetest.In(inner, "KAZMA_WORKSPACE_ROOT="+allowed.Path, "KAZMA_PRODUCTION=1")
	b.Configure("[security]\nworkspace_roots = ['" + inner.Path + "', '" + elsewhere.Path + "']\n")
	for _, dir := range []string{wider.Path, elsewhere.Path, inner.Abs("link")} {
		_, err := b.Service.Workspace(workspace.WithScope(t.Context(), dir, "named"))
		fails(b, err, "outside the folders")
		_, err = b.Service.Add(b.Ctx, dir)
		fails(b, err, "outside the folders")
		_, err = b.Service.Switch(b.Ctx, dir)
		fails(b, err, "outside the folders")
		_, err = b.Service.Clone(b.Ctx, elsewhere.Path, filepath.Join(dir, "clone"), nil)
		fails(b, err, "outside the folders")
	}
	_, err := b.Service.Clone(b.Ctx, allowed.Abs("missing.git"), "", nil)
	fails(b, err, "could not clone")
	cloned, err := b.Service.Clone(b.Ctx, elsewhere.Path, "", nil)
	b.Check(err)
	if !cloned.Active || filepath.Dir(cloned.Root) != inner.Path {
		t.Errorf("cloned %+v", cloned)
	}
	_, err = b.Service.Clone(b.Ctx, elsewhere.Path, "", nil)
	fails(b, err, "already holds files")
	b.Holds(filepath.Base(cloned.Root)+"/a.txt", "a\n")

	settings, err := config.Load(config.Host{Env: []string{"KAZMA_PRODUCTION=1"}, ConfigHome: t.TempDir(), DataHome: t.TempDir()})
	b.Check(err)
	_, err = ide.Open(t.Context(), ide.Options{Config: settings})
	fails(b, err, "KAZMA_WORKSPACE_ROOT", "workspace_roots")
}
