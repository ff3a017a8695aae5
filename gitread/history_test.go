package gitread_test

import (
	"strings"
	"testing"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

func TestLogFilters(t *testing.T) {
	eachGit(t, func(t *testing.T, d gittest.Dir) {
		text := strings.Repeat("a line that stays\n", 9)
		d.Init("old name.txt", text)
		d.Commit("Edit the file\n\nBecause of the TAX law.", "old name.txt", text+"more\n")
		d.Git("tag", "-am", "release", "v1")
		d.Git("mv", "old name.txt", "né[w].txt")
		d.Commit("Rename it")
		d.Git("switch", "-qc", "side")
		d.Git("commit", "-q", "--allow-empty", "-m", "On the side", "--author", "Åsa Berg <asa@example.com>")
		d.Git("switch", "-q", "main")
		d.Commit("Add a folder", "dir/a.txt", "a\n")
		d.Commit("Edit again", "né[w].txt", text+"last\n")
		d.Write("dir/a.txt", "stashed\n")
		d.Git("stash", "-q")
		renamed := strings.TrimSpace(d.Git("rev-parse", "HEAD~2"))
		log := func(o gitread.LogOptions) []gitread.Commit {
			commits, err := open(d).Log(t.Context(), o)
			d.Check(err)
			return commits
		}
		for want, o := range map[string]gitread.LogOptions{
			"Add a folder|Rename it":                   {Skip: 1, Limit: 2},
			"Edit again|Rename it|Edit the file|first": {Path: "né[w].txt"},
			"first":         {Path: "né[w].txt", Skip: 3, Limit: 5},
			"Add a folder":  {Path: "dir"},
			"Edit the file": {Search: "tax EDIT"},
			"Edit again":    {Search: "edit", Limit: 1},
			"On the side":   {Search: "åsa", AllBranches: true},
			"":              {Search: "wip", AllBranches: true},
			"Rename it":     {Search: renamed[:8]},
			"Edit again|Add a folder|Rename it|Edit the file": {Through: renamed, Limit: 2},
		} {
			var subjects []string
			for _, commit := range log(o) {
				subjects = append(subjects, commit.Subject)
			}
			same(t, strings.Join(subjects, "|"), want)
		}
		followed := log(gitread.LogOptions{Path: "né[w].txt"})
		same(t, []string{followed[1].Path, followed[2].Path, followed[3].Path}, []string{"né[w].txt", "old name.txt", "old name.txt"})
		same(t, followed[0].Refs, []gitread.Ref{{Name: "main", Kind: gitread.CurrentRef}})
		same(t, followed[2].Refs, []gitread.Ref{{Name: "v1", Kind: gitread.TagRef}})
	})
}

func TestAFileHistoryStaysInAWorkspaceBelowTheTop(t *testing.T) {
	eachGit(t, func(t *testing.T, top gittest.Dir) {
		inner := top.Init("outside.txt", "text\n").Sub("inner")
		top.Git("mv", "outside.txt", "inner/a.txt")
		top.Commit("move")
		commits, err := open(inner).Log(t.Context(), gitread.LogOptions{Path: "a.txt"})
		top.Check(err)
		same(t, []any{len(commits), commits[0].Path}, []any{1, "a.txt"})
		blame, err := open(inner).Blame(t.Context(), "a.txt")
		top.Check(err)
		same(t, blame[0].OldPath, "")
	})
}
