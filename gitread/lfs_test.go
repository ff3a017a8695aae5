package gitread_test

import (
	"crypto/sha256"
	"testing"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

func TestStatusComparesAFileWithItsLFSPointer(t *testing.T) {
	for _, folder := range []string{".", "sub"} {
		t.Run(folder, func(t *testing.T) {
			eachGit(t, func(t *testing.T, top gittest.Dir) {
				pointer := string(gitread.LFSPointer{Hash: sha256.Sum256([]byte("large\n")), Size: 6}.Bytes())
				d := top.Init().Sub(folder)
				d.Commit("first", ".gitattributes", "*.bin filter=lfs\n", "dir/same.bin", pointer, "dir/changed.bin", pointer, "dir/a.txt", "one\n")
				d.Git("config", "filter.lfs.clean", "false")
				d.Write("dir/same.bin", "large\n", "dir/changed.bin", "LARGE\n", "dir/a.txt", "one\ntwo\n")
				counted, err := open(d).CountedStatus(t.Context())
				d.Check(err)
				want := []gitread.Entry{{Path: "dir/a.txt", Unstaged: 'M'}, {Path: "dir/changed.bin", Unstaged: 'M'}}
				same(t, counted.Entries, want)
				same(t, status(d).Entries, want)
				same(t, counted.UnstagedCounts, map[string]gitread.Count{"dir/a.txt": {Added: 1}})
				same(t, counted.Filtered, false)
			})
		})
	}
}
