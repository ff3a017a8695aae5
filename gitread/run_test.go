package gitread_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

// sampleRepo makes a repository with branches, a tag, a remote, a stash and every kind of change.
func sampleRepo(d gittest.Dir) gittest.Dir {
	d.Init("app/a.txt", "one\ntwo\n", "app/touched.txt", "same\n", "app/[...slug].js", "x\n", "other/secret.txt", "s3cret\n", ".gitignore", "*.log\n")
	d.Git("tag", "-a", "v1", "-m", "release")
	d.Git("branch", "old")
	d.Git("remote", "add", "origin", "../nowhere")
	d.Commit("second", "app/a.txt", "one\n2\n", "other/secret.txt", "s3cret 2\n")
	d.Commit("third", "other/secret.txt", "s3cret 3\n")
	d.Write("app/a.txt", "stashed\n", "other/secret.txt", "s3cret 4\n")
	d.Git("stash", "-q")
	d.Write("app/staged.txt", "new\n")
	d.Git("add", ".")
	d.Write("app/a.txt", "one\n2\nthree\n", "app/new.txt", "new\n", "app/x.log", "", "other/secret.txt", "s3cret 5\n")
	d.Check(os.Chtimes(d.Abs("app/touched.txt"), time.Time{}, time.Now().Add(-time.Hour)))
	return d
}

func TestPrintsWhatGitPrints(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		sampleRepo(d)
		for line := range strings.SplitSeq(`diff --name-only|diff --raw|status|status -sb|status --porcelain=v2 -uall --ignored|status -s app|status -v|diff|
			diff --stat HEAD~2 -- app|diff old...HEAD|diff --cached -U0|diff -w --numstat HEAD app/a.txt|diff HEAD -- . :!other|diff HEAD:app/a.txt old:app/a.txt|
			--no-pager log --oneline -n5 --graph|log -n 1 -p|log -2 --format=%h:%s --reverse|log --author Test --since=2000-01-01 --all --decorate|log -S s3cret --stat|
			log --oneline HEAD --not old|log --oneline --not old --not HEAD|log --follow -- app/a.txt|log -L1,1:app/a.txt|log --oneline *.txt|log old..HEAD -- :/app|
			show|show HEAD:app/a.txt|show :app/staged.txt|show --stat v1|show HEAD^{tree}|show :/second|blame -L 1,2 app/a.txt|blame -sw old -- app/a.txt|blame app/a.txt old|
			ls-files|ls-files -o --exclude-standard|ls-files -s app/|rev-parse --abbrev-ref HEAD|rev-parse --show-toplevel --git-dir|rev-parse --short HEAD~1|
			rev-list --count HEAD|rev-list --left-right --count old...HEAD|describe --tags --dirty|shortlog -sn HEAD|branch|branch -avv|branch --show-current|
			branch --list o*|branch --contains old|branch --merged|tag|tag -n -l v*|tag --sort=-creatordate|remote|remote -v|remote get-url origin|remote show -n origin|
			stash list|stash show|stash show -p stash@{0}`, "|") {
			got, err := run(d, line)
			if want := d.Git(strings.Fields(line)...); err != nil || got != want || want == "" {
				t.Errorf("git %s: %v\ngot:\n%s\nwant:\n%s", strings.TrimSpace(line), err, got, want)
			}
		}
		got, _ := run(d, "shortlog -s")
		same(t, got, "     3\tTest\n")
		var exit *gitread.ExitError
		if _, err := run(d, "diff --quiet"); !errors.As(err, &exit) || exit.Code != 1 {
			t.Errorf("diff --quiet: %v", err)
		}
		if _, err := run(d, "log nonesuch"); !errors.As(err, &exit) || !strings.Contains(exit.Stderr, "nonesuch") {
			t.Errorf("log nonesuch: %v", err)
		}
	})
}

func TestRefusesBeforeGitStarts(t *testing.T) {
	d := gittest.Folder(t, "").Init()
	d.Env = []string{"PATH="} // so starting git would be another error
	d.Check(os.Symlink("..", d.Abs("up")))
	for want, lines := range map[string]string{
		"git_stage": "add .|reset HEAD", "git_commit": "commit -m x", "git_push": "push", "git_clean": "clean -fd",
		"git_branch": "branch new|branch -D old|branch -a new|branch -- new|switch old|branch --set-upstream-to=x",
		"shell_exec": "fetch|config a.b c|stash|stash pop|stash -u|tag v2|tag -d v1|tag -v v1|remote add a b|remote -v update|remote show origin|" +
			"diff --ext-diff|show --textconv|log --show-signature|log --format=%G?|branch --format=%(signature)|blame --contents x a|blame -S x a|" +
			"ls-files -X x|ls-files --exclude-from=x|diff -Ox|log --stdin|log --help|log --remerge-diff|describe --broken|rev-list --objects HEAD",
		"before the verb": "-c a=b status|-C .. status|--git-dir=x log|--exec-path=x log",
		"writes a file":   "diff --output=x|log --output x",
		"in full":         "log --onel|diff --stat-w=3",
		"needs a value":   "log -n|log --author",
		"merge drivers":   "log --diff-merges=r",
		"request_path_access": "diff -- ../x|diff /etc/passwd /dev/null|diff --no-index a b|log a/../../x|status ..|blame up/x|show HEAD:../x|" +
			"log -L1,2:../x|ls-files :(glob)../*|diff HEAD -- ../work2",
		"name a git read": "",
	} {
		for line := range strings.SplitSeq(lines, "|") {
			var refused *gitread.RefusedError
			if _, err := run(d, line); !errors.As(err, &refused) || !strings.Contains(refused.ModelText(), want) {
				t.Errorf("git %s: got %v, want a refusal with %q", line, err, want)
			}
		}
	}
	repo, err := gitread.Open(gitread.Options{Root: d.Path, Env: d.Env, Allow: func(abs string) error { return errors.New("not " + abs) }})
	d.Check(err)
	same(t, repo.Run(t.Context(), []string{"log", "--", "data"}, io.Discard).Error(), "not "+d.Abs("data"))
}

func TestSubfolderSeesOnlyItself(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		app := sampleRepo(d).Sub("app")
		app.Write("^HEAD~9", "")
		for line := range strings.SplitSeq("status|status -s|diff|diff HEAD~2 --stat|diff -- :!new.txt|diff HEAD *.txt|log -p|log --all --stat|show|show HEAD~|"+
			"show HEAD:app/a.txt|show HEAD:./a.txt|show HEAD:./[...slug].js|show HEAD:./|ls-files --full-name|stash show -p|stash show|blame a.txt|log -p -- :/app", "|") {
			if out, err := run(app, line); err != nil || out == "" || strings.Contains(out, "secret") {
				t.Errorf("git %s: %v\n%s", line, err, out)
			}
		}
		id := func(name string) string { return strings.TrimSpace(d.Git("rev-parse", name)) }
		for _, line := range []string{
			"show HEAD:other/secret.txt", "show HEAD:../other/secret.txt", "show :other/secret.txt", "show :0:other/secret.txt", "show HEAD:",
			"show HEAD:app/../other/secret.txt", "show HEAD^{tree}", "show " + id("HEAD:other/secret.txt"), "show " + id("HEAD:other") + "^0..HEAD:other",
			"diff HEAD:app/a.txt.." + id("HEAD:other/secret.txt"), "diff HEAD:app HEAD:other", "diff -- :/", "diff -- :(top)other", "log -p ..",
			"log --follow -p a.txt", "log -L1,1:a.txt", "blame ../other/secret.txt", "rev-parse HEAD:other", "status -v", "log --full-diff -p", "show --tags",
		} {
			var refused *gitread.RefusedError
			if out, err := run(app, line); !errors.As(err, &refused) {
				t.Errorf("git %s: %v\n%s", line, err, out)
			}
		}
	})
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestWriterErrorEndsTheRead(t *testing.T) {
	d := gittest.Folder(t, "").Init("a.txt", strings.Repeat("line\n", 100_000))
	full := errors.New("full")
	same(t, open(d).Run(t.Context(), []string{"show"}, failingWriter{full}), full)
}
