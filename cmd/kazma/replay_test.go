//go:build unix

package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// replay proposes a repository's commits one by one in an empty folder. Each
// must give git's tree, and so must its undo and the undo of that.
func replay(t *testing.T, repository string) {
	model := gittest.Folder(t, "")
	model.Git("clone", "--quiet", "--no-checkout", repository, ".")
	model.Write(".git/info/attributes", "* -text -ident -filter\n")
	d := newDriver(gittest.Folder(t, ""))
	same := func(step string, want map[string]string) {
		t.Helper()
		if difference := idetest.Differ(idetest.Tree(t, d.Path), want); difference != "" {
			t.Fatalf("%s: %s", step, difference)
		}
	}
	parent, before := strings.TrimSpace(model.Git("hash-object", "-t", "tree", os.DevNull)), map[string]string{}
	commits := strings.Fields(model.Git("rev-list", "--reverse", "--first-parent", "HEAD"))
	for _, commit := range commits {
		diff, err := model.Command("diff", "--binary", "--find-renames", "--find-copies", parent, commit).Output()
		model.Check(err)
		if len(diff) == 0 {
			continue
		}
		model.Git("checkout", "--quiet", "--force", commit)
		after := idetest.Tree(t, model.Path)
		id := d.propose(string(diff))
		d.must("", "cards", "accept", id)
		same("accepting "+commit, after)
		undo := d.must("", "undo", "--json")
		same("undoing "+commit, before)
		var result struct{ Checkpoint string }
		d.Check(json.Unmarshal([]byte(undo.stdout), &result))
		d.must("", "undo", result.Checkpoint)
		same("redoing "+commit, after)
		parent, before = commit, after
	}
	t.Logf("replayed %d commits", len(commits))
}

func TestReplayOfARepository(t *testing.T) {
	repository := os.Getenv("KAZMA_REPLAY")
	if repository == "" {
		t.Skip("set KAZMA_REPLAY to the absolute path of a repository")
	}
	replay(t, repository)
}

func TestReplayOfEveryKindOfChange(t *testing.T) {
	r := gittest.Folder(t, "").Init("a.txt", strings.Repeat("same\n", 30)+"end", "dos é.txt", "\ufeffa\r\nb\r\n", "empty", "", "logo.bin", "\x00\x01\x02", "thing", "file\n")
	r.Commit("edits", "a.txt", strings.Repeat("same\n", 15)+"mid\n"+strings.Repeat("same\n", 15)+"end\n", "dos é.txt", "\ufeffa\r\nb\nc\r\n", "logo.bin", "\x00\x03", "old.txt", "caf\xe9\n")
	r.Sub("deep/er").Git("mv", "../../a.txt", "b \"q\".txt")
	r.Check(os.Chmod(r.Abs("old.txt"), 0o755))
	r.Check(os.Remove(r.Abs("thing")))
	r.Check(os.Symlink("empty", r.Abs("link")))
	r.Commit("shapes", "thing/inside.txt", "now a folder\n")
	r.Git("rm", "-r", "deep", "thing", "link", "empty")
	r.Commit("back", "thing", "a file again\n", "link", "no link\n")
	replay(t, r.Path)
}
