package gitread_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

func status(d gittest.Dir) gitread.Status {
	d.T.Helper()
	s, err := open(d).Status(d.T.Context())
	d.Check(err)
	return s
}

func TestTypedReads(t *testing.T) {
	for _, folder := range []string{".", "sub [1]"} {
		t.Run(folder, func(t *testing.T) {
			eachGit(t, func(t *testing.T, top gittest.Dir) {
				const odd = "a é\n\"b\".txt"
				d, ctx := top.Init().Sub(folder), t.Context()
				d.Commit("first\n\nbody", odd, "one\n", "from.txt", "moved\n", "gone.txt", "x\n", "bin", "\x00", ".gitignore", "out/\n*.log\n")
				if folder != "." {
					top.Commit("elsewhere", "outside.txt", "x\n")
					top.Write("outside.txt", "y\n", "sub 1/x", "")
				}
				d.Git("mv", "from.txt", "to.txt")
				d.Check(os.Remove(d.Abs("gone.txt")))
				d.Write(odd, "one\ntwo\n", "bin", "\x00\x01", "new/deep/n.txt", "", "out/o", "", "x.log", "")
				repo := open(d)
				same(t, status(d).Entries, []gitread.Entry{
					{Path: odd, Unstaged: 'M'}, {Path: "bin", Unstaged: 'M'}, {Path: "gone.txt", Unstaged: 'D'},
					{Path: "new/deep/n.txt", Untracked: true}, {Path: "to.txt", From: "from.txt", Staged: 'R'},
				})
				counted, err := repo.CountedStatus(ctx)
				d.Check(err)
				same(t, counted.UnstagedCounts, map[string]gitread.Count{odd: {Added: 1}, "bin": {Binary: true}, "gone.txt": {Deleted: 1}})
				same(t, counted.StagedCounts, map[string]gitread.Count{"to.txt": {}})
				ignored, err := repo.Ignored(ctx)
				d.Check(err)
				same(t, ignored, []string{"out/", "x.log"})

				for _, rev := range []string{"", "HEAD"} {
					data, err := repo.Blob(ctx, rev, odd)
					d.Check(err)
					same(t, string(data), "one\n")
					_, err = repo.Blob(ctx, rev, "x.log")
					same(t, errors.Is(err, fs.ErrNotExist), true)
				}
				entries, err := repo.IndexEntries(ctx)
				d.Check(err)
				var contents []string
				err = repo.Objects(ctx, []string{entries[1].ID, entries[4].ID, strings.Repeat("1", 40)}, 1<<20, func(_ string, data []byte) error {
					contents = append(contents, string(data))
					return nil
				})
				same(t, contents, []string{"one\n", "moved\n"})
				same(t, errors.Is(err, fs.ErrNotExist), true)

				blame, err := repo.Blame(ctx, odd)
				d.Check(err)
				same(t, []any{len(blame), blame[0].Subject, blame[1].ID, blame[1].Text}, []any{2, "first", "", "two"})
				same(t, []any{blame[0].OldPath, blame[0].OldLine}, []any{odd, 1})
				d.Git("commit", "-qm", "move")
				log, err := repo.Log(ctx, gitread.LogOptions{})
				d.Check(err)
				same(t, []any{len(log), log[0].Subject, log[0].Body, log[1].Body, log[1].Author, len(log[1].Parents)}, []any{2, "move", "", "body", "Test", 0})
			})
		})
	}
}

func TestRepositoryShapes(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		_, err := gitread.Open(gitread.Options{Root: d.Path})
		same(t, errors.Is(err, gitread.ErrNotRepository), true)

		same(t, status(d.Init()), gitread.Status{Branch: "main", Unborn: true})
		log, err := open(d).Log(t.Context(), gitread.LogOptions{})
		d.Check(err)
		same(t, len(log), 0)
		_, err = open(d).Blob(t.Context(), "HEAD", "a.txt")
		same(t, errors.Is(err, fs.ErrNotExist), true)
		_, err = run(d, "diff")
		d.Check(err)

		d.Commit("first", "a.txt", "one\n")
		d.Git("worktree", "add", "-q", "-b", "side", "../linked")
		linked := d.Sub("../linked")
		linked.Git("branch", "-qu", "main")
		linked.Commit("side", "a.txt", "side\n")
		d.Commit("main", "a.txt", "main\n")
		same(t, open(linked).CommonDir(), d.Abs(".git"))
		same(t, linked.Command("merge", "main").Run() != nil, true)
		same(t, status(linked), gitread.Status{
			Branch: "side", Upstream: "main", Ahead: 1, Behind: 1, Operation: "merge",
			Head: strings.TrimSpace(linked.Git("rev-parse", "HEAD")), Entries: []gitread.Entry{{Path: "a.txt", Conflicted: true}},
		})
		linked.Commit("merge", "a.txt", "both\n")
		branches, err := open(linked).Branches(t.Context())
		d.Check(err)
		same(t, branches[1], gitread.Branch{Name: "side", ID: status(linked).Head, Upstream: "main", Current: true})

		d.Git("submodule", "add", "-q", d.Sub("../library").Init("l.txt", "l\n").Path, "lib")
		d.Commit("submodule")
		d.Git("checkout", "-q", "--detach")
		d.Write("lib/l.txt", "changed\n")
		same(t, status(d).Detached, true)
		same(t, status(d).Entries, []gitread.Entry{{Path: "lib", Unstaged: 'M', Submodule: true, Dirty: true}})
		same(t, status(d.Sub("lib")).Entries, []gitread.Entry{{Path: "l.txt", Unstaged: 'M'}})
	})
}

func TestNewlineSettingsHold(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		d.Init("a.txt", "one\n").Write("a.txt", "one\r\n")
		d.Git("config", "--global", "core.autocrlf", "true")
		out, err := run(d, "diff --name-only")
		d.Check(err)
		same(t, out, "")
	})
}

func TestCredentialsAreMasked(t *testing.T) {
	d := gittest.Folder(t, "").Init()
	d.Git("remote", "add", "origin", "https://me:t0ken@example.com/r")
	d.Git("remote", "set-url", "--push", "origin", "ssh://git@example.com/r")
	remotes, err := open(d).Remotes(t.Context())
	d.Check(err)
	same(t, remotes, []gitread.Remote{{Name: "origin", URL: "https://***@example.com/r", PushURL: "ssh://git@example.com/r"}})
	out, _ := run(d, "remote get-url origin")
	same(t, out, "https://***@example.com/r\n")
}

func TestStagedOutside(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		app := d.Init().Sub("ap[p]")
		d.Git("config", "diff.relative", "true")
		check := func(in gittest.Dir, want bool) {
			t.Helper()
			got, err := open(in).StagedOutside(t.Context())
			d.Check(err)
			same(t, got, want)
		}
		d.Write("ap[p]/a.txt", "a\n", "app/b.txt", "b\n")
		app.Git("add", ".")
		check(app, false)
		d.Git("add", ".")
		check(app, true) // before the first commit
		check(d, false)
		d.Commit("first")
		d.Write("app/b.txt", "not staged\n")
		check(app, false)
		d.Git("mv", "app/b.txt", "ap[p]/b.txt")
		check(app, true)
	})
}

func TestStagedCountsFollowTheIndexAndHead(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		d.Init("a.txt", "1\n").Commit("second", "a.txt", "1\n2\n")
		repo := open(d)
		added := func() int {
			s, err := repo.CountedStatus(t.Context())
			d.Check(err)
			return s.StagedCounts["a.txt"].Added
		}
		for n, text := range []string{"1\n2\n3\n", "1\n2\n3\n4\n"} {
			d.Write("a.txt", text)
			d.Git("add", "a.txt")
			same(t, []int{added(), added()}, []int{n + 1, n + 1})
		}
		d.Git("reset", "-q", "--soft", "HEAD~")
		same(t, added(), 3)
	})
}
