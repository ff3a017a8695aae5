//go:build interop

package index

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"kazma/gitread/gittest"
)

func ripgrep(t *testing.T) string {
	program, err := exec.LookPath("rg")
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestSameHitsAsGitGrepWithRipgrep(t *testing.T) {
	t.Parallel()
	compareWithGitGrep(t, ripgrep(t))
}

// The two regex engines differ over case, classes, word boundaries and bytes that are not UTF-8.
func TestRipgrepChangesNoHit(t *testing.T) {
	t.Parallel()
	d := gittest.Folder(t, "")
	for i := range ripgrepFiles {
		d.Write(fmt.Sprint("filler/", i), "-\n")
	}
	d.Write("crlf", "ab\r\n\r\nz\r\n", "bom", "\xef\xbb\xbfab\n", "bom-latin1", "\xef\xbb\xbf\xe9a\n", "utf16", "\xff\xfea\x00b\x00\n\x00\xe9\x00",
		"latin1", "\xe9a\xff\n", "-", "éa É ٣ \u212a\n", "late-nul", string(slices.Repeat([]byte("-\n"), 5000))+"\x00ab\n")
	bin := d.Sub("../bin")
	path := func(o *Options) { o.Env = list("PATH=" + bin.Path) }
	x := open(d, false, path)
	patterns := list(`^\w+$`, `^$`, `[a-z]$`, `^.a`, `\ba`, `\Bb`, `\d|z`, `(?i)[ké]`, `[^\x00-\x7f]`, `\pL\pL`, `\s$|z`, `a.$`)
	var without [][]Hit
	for _, pattern := range patterns {
		without = append(without, hits(t, x, Query{Pattern: pattern, Regex: true}))
	}
	d.Check(os.Symlink(ripgrep(t), bin.Abs("rg")))
	for i, pattern := range patterns {
		same(t, len(without[i]) > 0, true)
		same(t, hits(t, x, Query{Pattern: pattern, Regex: true}), without[i])
	}
}
