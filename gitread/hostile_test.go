//go:build unix

package gitread_test

import (
	"bytes"
	"crypto/sha1"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

// helperCase is one way for a repository to make git run a program. In config, PROGRAM stands
// for a script that creates a marker file.
type helperCase struct {
	name, config, attributes string
	// triggers are plain git commands, each of which must run the program.
	triggers []string
	// inSubmodule are those that run it from the outer repository when a submodule has this configuration.
	inSubmodule []string
	prepare     func(d gittest.Dir, program string)
	since       int // the minor version of git that has it
}

func helperCases() []helperCase {
	signed := func(kind string) func(gittest.Dir, string) {
		return func(d gittest.Dir, _ string) {
			signature := "\ngpgsig -----BEGIN " + kind + "-----\n x\n -----END " + kind + "-----\n\n"
			d.Write("../commit", strings.Replace(d.Git("cat-file", "commit", "HEAD"), "\n\n", signature, 1))
			d.Git("update-ref", "HEAD", strings.TrimSpace(d.Git("hash-object", "-w", "-t", "commit", d.Abs("../commit"))))
		}
	}
	hook := func(dir string) func(gittest.Dir, string) {
		return func(d gittest.Dir, program string) {
			hooks := d.Sub(".git/" + dir)
			d.Check(os.Symlink(program, hooks.Abs("post-index-change")))
		}
	}
	status, both := []string{"status"}, []string{"status", "diff"}
	return []helperCase{
		{name: "fsmonitor", config: "[core]\nfsmonitor=PROGRAM", triggers: []string{"status", "ls-files", "diff"}, inSubmodule: both},
		{name: "external diff", config: "[diff]\nexternal=PROGRAM", triggers: []string{"diff"}, inSubmodule: []string{"diff --submodule=diff"}},
		{name: "diff driver", config: "[diff \"d\"]\ncommand=PROGRAM", attributes: "diff=d", triggers: []string{"diff"}, inSubmodule: []string{"diff --submodule=diff"}},
		{name: "textconv", config: "[diff \"d\"]\ntextconv=PROGRAM", attributes: "diff=d", inSubmodule: []string{"diff --submodule=diff"},
			triggers: []string{"diff", "log -p", "show", "blame a.txt", "log -Sone", "status -vv"}},
		{name: "clean filter", config: "[filter \"f\"]\nclean=PROGRAM\nrequired", attributes: "filter=f", inSubmodule: both,
			triggers: []string{"status", "diff", "blame a.txt", "ls-files -m", "describe --always --dirty"}},
		{name: "smudge filter", config: "[filter \"f\"]\nsmudge=PROGRAM\n[diff]\nexternal=true", attributes: "filter=f", triggers: []string{"diff"}},
		{name: "process filter", config: "[filter \"f\"]\nprocess=PROGRAM", attributes: "filter=f", triggers: both, inSubmodule: both},
		{name: "filter with an odd name", config: "[filter \"A=b.c\"]\nclean=PROGRAM", attributes: "filter=A=b.c", triggers: both, inSubmodule: both, since: 31},
		{name: "filter with no name", config: "[filter \"\"]\nclean=PROGRAM", attributes: "filter=", triggers: both, inSubmodule: both},
		{name: "included filter", config: "[includeIf \"onbranch:main\"]\npath=more", attributes: "filter=f", triggers: both, inSubmodule: both,
			prepare: func(d gittest.Dir, program string) { d.Write(".git/more", "[filter \"f\"]\nclean="+program) }},
		{name: "worktree filter", config: "[extensions]\nworktreeConfig=true", attributes: "filter=f", triggers: both, inSubmodule: both,
			prepare: func(d gittest.Dir, program string) { d.Write(".git/config.worktree", "[filter \"f\"]\nclean="+program) }},
		{name: "hook", prepare: hook("hooks"), triggers: both, inSubmodule: status},
		{name: "hook folder", config: "[core]\nhooksPath=.git/other", prepare: hook("other"), triggers: both, inSubmodule: status},
		{name: "configured hook", config: "[hook \"h\"]\ncommand=PROGRAM\nevent=post-index-change", triggers: both, inSubmodule: status, since: 54},
		{name: "pager", config: "[core]\npager=PROGRAM\n[pager]\nstatus=PROGRAM", triggers: []string{"log", "status"}},
		{name: "gpg", config: "[gpg]\nprogram=PROGRAM\n[log]\nshowSignature=true", prepare: signed("PGP SIGNATURE"), triggers: []string{"log", "show"}},
		{name: "gpg by format", config: "[gpg \"openpgp\"]\nprogram=PROGRAM\n[format]\npretty=%G?\n[pretty]\nmine=%GS",
			prepare: signed("PGP SIGNATURE"), triggers: []string{"log", "log --pretty=mine"}},
		{name: "x509", config: "[gpg \"x509\"]\nprogram=PROGRAM\n[format]\npretty=%G?", prepare: signed("SIGNED MESSAGE"), triggers: []string{"log"}},
		{name: "ssh signature", config: "[gpg \"ssh\"]\nprogram=PROGRAM\nallowedSignersFile=a.txt\n[format]\npretty=%G?",
			prepare: signed("SSH SIGNATURE"), triggers: []string{"log"}, since: 34},
		{name: "merge driver", config: "[merge \"m\"]\ndriver=PROGRAM\n[log]\ndiffMerges=remerge", attributes: "merge=m", triggers: []string{"log -m -p"}, since: 36,
			prepare: func(d gittest.Dir, _ string) {
				d.Git("checkout", "-qb", "side", "HEAD~")
				d.Commit("side", "a.txt", "side\n")
				d.Git("merge", "-q", "-s", "ours", "main")
			}},
		{name: "remote helper", config: "[remote \"origin\"]\nurl=ext::PROGRAM\n[protocol \"ext\"]\nallow=always", triggers: []string{"remote show origin"}},
	}
}

// install builds a repository with history, a stash, a changed file and a touched one, and
// applies the case's configuration to it.
func (hc helperCase) install(d gittest.Dir, program string, beforeConfig func()) {
	d.Init("a.txt", "one\n", "touched.txt", "same\n")
	d.Commit("second", "a.txt", "two\n")
	d.Write("a.txt", "old\n")
	d.Git("stash", "-q")
	if hc.prepare != nil {
		hc.prepare(d, program)
	}
	beforeConfig()
	config, err := os.ReadFile(d.Abs(".git/config"))
	d.Check(err)
	d.Write("a.txt", "new\n", ".git/info/attributes", "* "+hc.attributes+"\n", ".git/config", string(config)+strings.ReplaceAll(hc.config, "PROGRAM", program)+"\n")
}

func touch(d gittest.Dir, n int) {
	when := time.Now().Add(-time.Duration(n+1) * time.Hour)
	d.Check(os.Chtimes(d.Abs("touched.txt"), when, when))
}

// readEverything uses every read, and returns the errors of the typed ones.
func readEverything(d gittest.Dir, more ...string) error {
	repo, ctx := open(d), d.T.Context()
	for _, line := range append(more, "status", "diff HEAD", "log -p", "show", "ls-files -m", "describe --always --dirty", "branch -vv", "stash list", "stash show -p", "shortlog") {
		var out bytes.Buffer
		_ = repo.Run(ctx, strings.Fields(line), &out) // a refusal is as safe as an answer
	}
	_, status := repo.Status(ctx)
	_, counts := repo.CountedStatus(ctx)
	_, blob := repo.Blob(ctx, "HEAD", "a.txt")
	_, entries := repo.IndexEntries(ctx)
	_, untracked := repo.Untracked(ctx)
	_, ignored := repo.Ignored(ctx)
	_, matched := repo.MatchIgnored(ctx, []string{"a.txt"})
	_, log := repo.Log(ctx, gitread.LogOptions{})
	_, followed := repo.Log(ctx, gitread.LogOptions{Path: "a.txt", AllBranches: true})
	comparer, converted := repo.Comparer(ctx)
	if converted == nil {
		_, stored := comparer.Stored(ctx, "a.txt", []byte("never stored\n"))
		_, checkedOut := comparer.CheckedOut(ctx, "a.txt", []byte("never stored\n"))
		converted = errors.Join(stored, checkedOut)
	}
	_, blame := repo.Blame(ctx, "a.txt")
	_, remotes := repo.Remotes(ctx)
	return errors.Join(status, counts, blob, entries, untracked, ignored, matched, log, followed, converted, blame, remotes)
}

func TestNoHelperRuns(t *testing.T) {
	for _, hc := range helperCases() {
		for _, nested := range []bool{false, true} {
			name, triggers := hc.name, hc.triggers
			if nested {
				name = name + " in a submodule"
				triggers = hc.inSubmodule
			}
			if len(triggers) == 0 {
				continue
			}
			t.Run(name, func(t *testing.T) {
				eachGit(t, func(t *testing.T, d gittest.Dir) {
					if !atLeast(d, hc.since) {
						t.Skip("this git is older than the feature")
					}
					marker, configured := d.Abs("../marker"), d
					d.Write("../program", "#!/bin/sh\necho ran > '"+marker+"'\n")
					if nested {
						configured = d.Sub("middle/inner")
					}
					hc.install(configured, d.Abs("../program"), func() {
						if nested { // two deep, and in no .gitmodules
							d.Sub("middle").Init("m.txt", "m\n")
							d.Init("a.txt", "outer\n").Git("config", "diff.submodule", "diff")
						}
					})
					d.Check(os.RemoveAll(marker))
					touch(configured, 0)
					before := snapshot(d)
					d.Check(readEverything(d, triggers...))
					unchanged(d, before)
					if exists(marker) {
						t.Fatal("a read ran the program")
					}
					for i, line := range triggers {
						touch(configured, i)
						runPlainGit(d, line, hc.name == "pager")
						if os.Remove(marker) != nil {
							t.Errorf("plain git %s does not run the program, so this proves nothing", line)
						}
					}
				})
			})
		}
	}
}

func runPlainGit(d gittest.Dir, line string, onTerminal bool) {
	cmd := d.Command(strings.Fields(line)...)
	if onTerminal {
		outer, inner, err := pty.Open()
		d.Check(err)
		defer outer.Close()
		defer inner.Close()
		cmd.Stdout = inner
	}
	_ = cmd.Run() // the program speaks no protocol, so git may fail
}

func TestFilterAddedLaterIsSeen(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		repo := open(d.Init("a.txt", "one\n", ".gitattributes", "a.txt filter=f\n"))
		for _, configured := range []bool{false, true} {
			if configured {
				d.Git("config", "filter.f.clean", "echo ran > ../marker")
			}
			d.Write("a.txt", "two\n")
			status, err := repo.Status(t.Context())
			d.Check(err)
			same(t, status.Filtered, configured)
			same(t, exists(d.Abs("../marker")), false)
		}
	})
}

func TestPartialCloneNeverFetches(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		origin := d.Sub("../origin").Init("a.txt", "one\n")
		origin.Commit("second", "a.txt", "two\n")
		origin.Git("config", "uploadpack.allowFilter", "true")
		d.Git("clone", "-q", "--filter=blob:none", "file://"+origin.Path, ".")
		d.Git("config", "remote.origin.uploadpack", "echo ran > '"+d.Abs("../marker")+"'; git upload-pack")
		before, hint := snapshot(d), "upgrade git"
		if atLeast(d, 45) {
			hint = "approved command"
			_, err := run(d, "status")
			d.Check(err)
		}
		_, show := run(d, "show HEAD~:a.txt")
		_, log := run(d, "log -p")
		_, blob := open(d).Blob(t.Context(), "HEAD~", "a.txt")
		for _, err := range []error{show, log, blob} {
			if err == nil || !strings.Contains(err.Error(), hint) {
				t.Errorf("got %v, want an error with %q", err, hint)
			}
		}
		entries, err := open(d).IndexEntries(t.Context())
		d.Check(err)
		same(t, len(entries), 1)
		unchanged(d, before)
		same(t, exists(d.Abs("../marker")), false)
		d.Git("show", "HEAD~:a.txt")
		same(t, exists(d.Abs("../marker")), true)
	})
}

func TestNothingOutsideIsShown(t *testing.T) {
	const secret = "s3cret!"
	configure := func(pairs ...string) func(gittest.Dir) {
		return func(d gittest.Dir) { d.Git("config", pairs[0], strings.ReplaceAll(pairs[1], "OUT", d.Abs("../out"))) }
	}
	for name, c := range map[string]struct {
		read    string
		prepare func(gittest.Dir)
	}{
		"work tree":        {"diff", configure("core.worktree", "OUT")},
		"revisions file":   {"blame a.txt", configure("blame.ignoreRevsFile", "OUT/a.txt")},
		"mailmap":          {"log --format=%aN", configure("mailmap.file", "OUT/a.txt")},
		"attributes file":  {"blame a.txt", configure("core.attributesFile", "OUT/a.txt")},
		"no index":         {"diff a.txt ../out/a.txt", func(gittest.Dir) {}},
		"linked refs file": {"branch", func(d gittest.Dir) { d.Check(os.Symlink(d.Abs("../out/a.txt"), d.Abs(".git/packed-refs"))) }},
		"linked folder": {"blame dir/a.txt", func(d gittest.Dir) {
			d.Check(os.RemoveAll(d.Abs("dir")))
			d.Check(os.Symlink("../out", d.Abs("dir")))
		}},
		"index entry": {"diff", func(d gittest.Dir) {
			d.Commit("more", "AA/out/a.txt", "x\n")
			index, err := os.ReadFile(d.Abs(".git/index"))
			d.Check(err)
			index = bytes.Replace(index[:len(index)-sha1.Size], []byte("AA/out"), []byte("../out"), 1)
			sum := sha1.Sum(index)
			d.Write(".git/index", string(index)+string(sum[:]))
		}},
		"submodule work tree": {"diff --submodule=diff", func(d gittest.Dir) {
			sub := d.Sub("sub").Init("a.txt", "x\n")
			d.Commit("add")
			sub.Git("config", "core.worktree", d.Abs("../out"))
			if out, err := run(d, "status -s"); out != "" || err != nil || d.Git("status", "-s") == "" {
				d.T.Errorf("status looked outside: %q, %v", out, err)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			eachGit(t, func(t *testing.T, d gittest.Dir) {
				d.Init("a.txt", "one\n", "dir/a.txt", "one\n").Write("../out/a.txt", "x "+secret+" <test@example.com>\n")
				c.prepare(d)
				out, err := run(d, c.read)
				if err != nil {
					out += err.Error()
				}
				if strings.Contains(out, secret) || name == "attributes file" && strings.Contains(out, "attribute") {
					t.Errorf("the read showed it: %s", out)
				}
				if out, _ := d.Command(strings.Fields(c.read)...).CombinedOutput(); !bytes.Contains(out, []byte(secret)) {
					t.Errorf("plain git does not show it, so this proves nothing: %s", out)
				}
			})
		})
	}
}

func TestInheritedVariablesAreIgnored(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		other := d.Sub("../other").Init("other.txt", "x\n")
		d.Init("a.txt", "one\n").Write("a.txt", "two\n")
		d.Env = append(d.Env, "GIT_DIR="+other.Abs(".git"), "GIT_WORK_TREE="+other.Path, "GIT_INDEX_FILE="+other.Abs(".git/index"),
			"GIT_OBJECT_DIRECTORY="+other.Abs(".git/objects"), "GIT_TRACE="+d.Abs("trace"), "GIT_EXTERNAL_DIFF=false")
		out, err := run(d, "status -s")
		d.Check(err)
		same(t, out, " M a.txt\n")
		same(t, gitread.CleanEnv([]string{"GIT_DIR=x", "GIT_AUTHOR_NAME=a", "A=b"}), []string{"GIT_AUTHOR_NAME=a", "A=b"})
	})
}

func TestOtherIndexFormsAreNotWritten(t *testing.T) {
	for _, setup := range []string{"update-index --split-index", "config core.untrackedCache true", "sparse-checkout set --cone --sparse-index dir"} {
		t.Run(setup, func(t *testing.T) {
			eachGit(t, func(t *testing.T, d gittest.Dir) {
				if !atLeast(d, 35) {
					t.Skip("this git is older than the feature")
				}
				d.Init("a.txt", "one\n", "touched.txt", "same\n", "dir/b.txt", "b\n", "away/c.txt", "c\n").Git(strings.Fields(setup)...)
				d.Write("dir/b.txt", "staged\n")
				d.Git("add", "dir")
				touch(d, 0)
				before := snapshot(d)
				d.Check(readEverything(d, "diff", "ls-files"))
				files, err := run(d, "ls-files")
				d.Check(err)
				same(t, files, "a.txt\naway/c.txt\ndir/b.txt\ntouched.txt\n")
				unchanged(d, before)
			})
		})
	}
}
