//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

// awkwardNames are names that a patch must quote or end with care.
func awkwardNames() []string {
	return []string{"plain.txt", "with space.txt", "née.txt", `qu"ote`, "tab\there", "new\nline", `back\slash`, "-dash", "dir/inner.txt", "dir/deep/er.txt", "a b/c d", "swap", "swap/inside"}
}

// scramble gives some of the awkward names new contents, modes and kinds, and renames or removes others.
func scramble(d gittest.Dir, random *rand.Rand) {
	long := func(word string) string {
		return "first\n" + strings.Repeat("the same line\n", 8) + word + "\n1\n2\n3\n4\n5\n6\n7\nlast " + word
	}
	contents := []string{"", "one\n", "one\ntwo", "one\r\ntwo\r\n", "one\r\ntwo\nthree\r", "\ufeffone\n", "\ufeffone\ntwo\n", "\xff\xfeo\x00n\x00e\x00\n\x00",
		"caf\xe9\n", "\x00\x01" + strings.Repeat(fmt.Sprint(random.Uint64()), 40), "#!/bin/sh\n", "-- a\n++ b\n\\ c\n", "\x1b[2J\n", long("a"), long("b") + "\n"}
	names := awkwardNames()
	free := func(name string) string {
		if info, err := os.Lstat(filepath.Dir(d.Abs(name))); err == nil && !info.IsDir() {
			d.Check(os.Remove(filepath.Dir(d.Abs(name))))
		}
		d.Check(errors.Join(os.RemoveAll(d.Abs(name)), os.MkdirAll(filepath.Dir(d.Abs(name)), 0o755)))
		return d.Abs(name)
	}
	for _, name := range names {
		info, _ := os.Lstat(d.Abs(name))
		if parent, err := os.Lstat(filepath.Dir(d.Abs(name))); err != nil || !parent.IsDir() {
			info = nil
		}
		regular := info != nil && info.Mode().IsRegular()
		switch action := random.IntN(8); {
		case action == 0:
			free(name)
		case action == 1:
			d.Check(os.Symlink(fmt.Sprint("target ", random.IntN(3)), free(name)))
		case action == 2 && regular:
			d.Check(os.Chmod(d.Abs(name), info.Mode()^0o111))
		case action == 3 && regular:
			d.Check(os.Rename(d.Abs(name), free(name+" moved")))
		case action < 7:
			free(name)
			d.Write(name, contents[random.IntN(len(contents))])
		}
	}
}

// filesOf describes a tree without its folders, which a patch does not hold.
func filesOf(d gittest.Dir) map[string]string {
	tree := idetest.Tree(d.T, d.Path)
	maps.DeleteFunc(tree, func(_, what string) bool { return what == "(folder)" })
	return tree
}

func gitApply(d gittest.Dir, patch string, options ...string) {
	d.T.Helper()
	apply := d.Command(append([]string{"apply", "--whitespace=nowarn"}, options...)...)
	apply.Stdin = strings.NewReader(patch)
	if out, err := apply.CombinedOutput(); err != nil {
		d.T.Fatalf("git apply %s: %s\n%s", options, out, patch)
	}
}

func TestAPatchAppliedToTheStartGivesTheEnd(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(16, seed))
			top := gittest.Folder(t, "").Init("README", "")
			d := newDriver(top.Sub([]string{".", "sub folder"}[seed%2]))
			d.Write("keep", "")
			d.Env = append(d.Env, "KAZMA_WORKSPACE="+d.Path, "CHANGE="+top.Abs("../change.diff"))
			for range 4 {
				d.Commit("start")
				start := filesOf(d.Dir)
				d.must("", "mark")
				scramble(d.Dir, random)
				end := filesOf(d.Dir)
				patches := map[string]string{"the mark": d.must("", "review", "--patch").stdout}
				d.must("", "mark", "--clear")
				patches["HEAD"] = d.must("", "review", "--patch").stdout
				d.Commit("end")
				patches["the commit"] = d.must("", "review", "--patch", "HEAD").stdout
				top.Write("../change.diff", patches["HEAD"])
				d.Git("checkout", "-q", "--force", "HEAD~1")
				card := d.proposeCommand(`git apply "$CHANGE"`)
				d.must("", "cards", "accept", card)
				d.Git("add", "-A")
				patches["the command"] = d.must("", "review", "--patch", "--card", card).stdout
				d.Git("checkout", "-q", "--force", "main")
				for name, patch := range patches {
					d.Git("checkout", "-q", "--force", "HEAD~1")
					if differs := idetest.Differ(filesOf(d.Dir), start); differs != "" {
						t.Fatalf("the start was not checked out: %s", differs)
					}
					gitApply(d.Dir, patch, "--index")
					if differs := idetest.Differ(filesOf(d.Dir), end); differs != "" {
						t.Fatalf("after the patch since %s, %s\n%s", name, differs, patch)
					}
					d.Git("checkout", "-q", "--force", "main")
				}
			}
		})
	}
}

func TestATurnsPatchAndItsComments(t *testing.T) {
	t.Parallel()
	model := agenttest.Start(t,
		agenttest.Reply{Calls: []agenttest.Call{
			agenttest.Tool("file_write", "path", "new/b.txt", "content", "beta\ngamma"),
			agenttest.Tool("file_move", "from", "a.txt", "to", "c d.txt"),
		}},
		agenttest.Say("Done."), agenttest.Reply{Status: 400, Body: `{"error":{"message":"no"}}`},
		agenttest.Reply{Calls: []agenttest.Call{agenttest.Tool("file_append", "path", "new/b.txt", "content", "\ndelta\n")}}, agenttest.Say("Fixed."))
	d := askDriver(t, model.Env("openai")...)
	d.must("", "ask", "--mode", "edits", "add beta")
	end := filesOf(d.Dir)
	start := d.Sub("../start")
	start.Write("a.txt", "alpha\n")
	gitApply(start, d.must("", "review", "--turn", "1", "--patch").stdout)
	if differs := idetest.Differ(filesOf(start), end); differs != "" {
		t.Fatal(differs)
	}

	d.must("", "comments", "add", "new/b.txt:1", "Add delta too.")
	if run := d.finish(d.command("", "ask", "--continue", "--comments")); run.code != 1 {
		t.Fatalf("a refused request gave %+v", run)
	}
	containsAll(t, d.must("", "comments").stdout, "Add delta too.")
	d.must("", "ask", "--continue", "--mode", "edits", "--comments", "One more thing.")
	containsAll(t, model.Request(3).Prompt(), "One more thing.\n\nI reviewed", "new/b.txt:1\n\n```txt\nbeta\n```\n\nAdd delta too.")
	containsAll(t, d.must("", "review", "--json").stdout, `"added":3,"removed":0,"seen":false,"since_seen":{"hunks":1,"added":2,"removed":1}}],"comments":[]`)
	if run := d.finish(d.command("", "ask", "--continue", "--comments")); run.code != 1 || !strings.Contains(run.stderr, "no comment is waiting") {
		t.Errorf("with no comments: %+v", run)
	}
}

func TestAReviewOnATerminal(t *testing.T) {
	t.Parallel()
	files := screentest.Files{"a.txt": "plain \x1b[2Jhidden\n"}
	app := screentest.Start(t, files, screentest.Args("review", "--patch", "HEAD"))
	if code := app.Sees("+plain ␛[2Jhidden").ExitCode(); code != 0 {
		t.Errorf("status %d", code)
	}
	screentest.Start(t, files, screentest.Args("review", "HEAD")).Sees("First commit", "plain ␛[2Jhidden")
}
