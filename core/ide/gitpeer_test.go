//go:build unix

package ide_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/workspace"
	"kazma/gitread/gittest"
)

// spyHook notes what git tells a hook. Then it works in a scratch repository, as a test suite would.
const spyHook = `#!/bin/sh
{
	echo "== $(basename "$0") $* in $(pwd)"
	env | grep '^GIT_' | sort
	case "$0" in *pre-push | *reference-transaction) cat ;; esac
} >> "$SPY"
case "$0" in *pre-push) cd "$(mktemp -d)" && git init -q && git config user.name Fixture ;; esac
`

// signer stands in for gpg, by the status line that gpg-interface.c in git looks for.
const signer = "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED D\\n' >&2\nprintf -- '-----BEGIN PGP SIGNATURE-----\\n\\nx\\n-----END PGP SIGNATURE-----\\n'\n"

// forked makes a repository on the branch topic, which tracks main on the remote origin. The remote fork has main too.
func forked(t *testing.T, program string, settings []string) gittest.Dir {
	d := gittest.Folder(t, program)
	d.Env = append(d.Env, "GIT_AUTHOR_DATE=2024-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2024-01-01T00:00:00Z", "SPY="+d.Abs("repo/.git/spy"))
	repo := d.Sub("repo").Init("a.txt", "a\n", "sub/b.txt", "b\n")
	for _, remote := range []string{"origin", "fork"} {
		d.Git("init", "-q", "--bare", "--template=", remote)
		repo.Git("remote", "add", remote, "../"+remote)
		repo.Git("push", "-q", remote, "main", "main:shared")
	}
	repo.Git("switch", "-qc", "topic", "--track", "origin/main")
	repo.Commit("work", "a.txt", "work\n")
	repo.Git("tag", "-am", "release", "v1")
	repo.Write("a.txt", "staged\r\n", "sub/ne*w.txt", "new\r\n", "sub/next.txt", "left\n", ".git/signer", signer)
	repo.Git("add", "a.txt")
	for ; len(settings) > 0; settings = settings[2:] {
		repo.Git("config", settings[0], settings[1])
	}
	for _, hook := range strings.Fields("pre-commit prepare-commit-msg commit-msg post-commit pre-push post-checkout reference-transaction") {
		repo.Write(".git/hooks/"+hook, spyHook, ".git/elsewhere/"+hook, spyHook+"echo elsewhere >> \"$SPY\"\n")
	}
	return repo
}

// outcome describes the refs of a repository and its remotes, its index and settings, and what its hooks saw.
func outcome(repo gittest.Dir) string {
	spied, _ := os.ReadFile(repo.Abs(".git/spy"))
	text := repo.Git("symbolic-ref", "HEAD") + repo.Git("ls-files", "--stage") + repo.Git("config", "--local", "--list") + string(spied)
	for _, dir := range []string{".", "../origin", "../fork"} {
		text += dir + ":\n" + repo.Git("-C", dir, "for-each-ref")
	}
	return strings.ReplaceAll(text, repo.Abs(".."), "")
}

// testGitToolsBesideGit also runs under the interop tag, with a current git.
func testGitToolsBesideGit(t *testing.T, program string) {
	type action struct {
		git, tool string
		args      []any
	}
	stage := action{"add -- :(literal)sub/ne*w.txt", "git_stage", []any{"paths", []string{"sub/ne*w.txt"}}}
	unstage := action{"reset -q -- a.txt", "git_stage", []any{"paths", []string{"a.txt"}, "unstage", true}}
	commit := action{"commit -m Tax\n\n#law", "git_commit", []any{"message", "Tax\n\n#law"}}
	create := action{"switch -c new", "git_branch", []any{"name", "new"}}
	guess := action{"switch shared", "git_branch", []any{"name", "shared"}}
	push := action{"push", "git_push", nil}
	pushNamed := action{"push origin topic", "git_push", []any{"remote", "origin", "branch", "topic"}}
	for _, c := range []struct {
		settings string
		actions  []action
	}{
		{"", []action{stage, unstage, commit, create, guess, push, pushNamed}},
		{"core.autocrlf input", []action{stage}},
		{"core.hooksPath .git/elsewhere", []action{commit, pushNamed}},
		{"commit.cleanup strip", []action{commit}},
		{"commit.gpgsign true gpg.program .git/signer", []action{commit}},
		{"branch.autoSetupMerge inherit", []action{create}},
		{"checkout.defaultRemote fork", []action{guess}},
		{"remote.pushDefault fork", []action{push, pushNamed}},
		{"remote.pushDefault origin branch.topic.pushRemote fork push.default current", []action{push}},
		{"push.default upstream", []action{push, pushNamed}},
		{"push.default upstream remote.pushDefault fork", []action{push}},
		{"push.default current push.followTags true", []action{push}},
		{"push.default nothing", []action{push, pushNamed}},
		{"remote.origin.push refs/heads/topic:refs/for/main", []action{push, pushNamed}},
		{"remote.origin.push refs/heads/to*:refs/heads/mine/to*", []action{push}},
		{"remote.origin.pushurl ../fork push.default current", []action{push}},
	} {
		for _, a := range c.actions {
			t.Run(fmt.Sprintf("%.20s with %s", a.git, c.settings), func(t *testing.T) {
				t.Parallel()
				theirs := forked(t, program, strings.Fields(c.settings))
				said, refused := theirs.Command(strings.Split(a.git, " ")...).CombinedOutput()
				b := idetest.In(forked(t, program, strings.Fields(c.settings)))
				result := b.Call(a.tool, a.args...)
				if result.Status == ide.Pending {
					result = b.Accept(result.Card)
				}
				if (result.Status == ide.OK) != (refused == nil) {
					t.Fatalf("git said %v: %s\nKazma said %+v", refused, said, result)
				}
				if got, want := outcome(b.Dir), outcome(theirs); got != want {
					t.Errorf("Kazma left\n%s\ngit left\n%s", got, want)
				}
			})
		}
	}
}

func TestGitToolsDoWhatGitDoes(t *testing.T) { testGitToolsBesideGit(t, "") }

func TestAGitCardChangesTheWorkTreeThatItShows(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Write("a.txt", "here\n", "../elsewhere/a.txt", "elsewhere\n")
	waiting := b.Card("git_stage")
	b.Git("config", "core.worktree", b.Abs("../elsewhere"))
	b.Is(b.Accept(waiting), ide.Error, "core.worktree changed while the card waited")
	b.Apply("git_stage")
	b.Says(b.Git("show", ":a.txt"), "here")
}

func TestAnotherUsersRepositoryIsRefusedAsGitRefusesIt(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a folder to another user")
	}
	top := gittest.Folder(t, "").Init("mine/a.txt", "needle\n")
	top.Write(".git/hooks/post-index-change", "#!/bin/sh\ntouch mine/hook-ran\n", "mine/b.txt", "b\n")
	top.Check(os.Chown(top.Abs(".git"), 65534, 65534))
	b := idetest.In(top.Sub("mine"))
	b.Is(b.Call("git_stage"), ide.Error, "another user", "safe.directory")
	b.Is(b.Call("git_read", "args", []string{"status"}), ide.Error, "another user")
	b.Is(b.Call("file_search", "pattern", "needle"), ide.OK, "a.txt")
	b.Holds("hook-ran", gone)
	if root, _ := (workspace.Terminal{Cwd: b.Path, GitEnv: b.Env}).Scope(); root != b.Path {
		t.Errorf("a command there works in %s", root)
	}

	top.Git("config", "--global", "safe.directory", top.Path)
	b.Apply("git_stage")
	b.Holds("hook-ran", "")
}
