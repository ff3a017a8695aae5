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

func TestSameWordsAsRipgrep(t *testing.T) {
	t.Parallel()
	d := gittest.Folder(t, "")
	d.Write("f", "un café\ndeux cafés\ncafe\u0301\nпересчёт\nсчёт готов\n名前 = ٣\nx-a\n-a\na_b\naa a\n“a”\n")
	x := open(d, false)
	for _, pattern := range list(`café`, `cafe`, `\bсчёт\b`, `^\w+ = \w$`, `-a`, `a`, `caf|cafés`, `\Ba`, `\W\w\W`) {
		for _, flag := range list("--case-sensitive", "--word-regexp") {
			out, _ := exec.Command(ripgrep(t), "--no-config", "--line-number", flag, "-e", pattern, d.Abs("f")).Output() // no hit is an error
			got := ""
			for _, hit := range hits(t, x, Query{Pattern: pattern, Regex: true, Word: flag == "--word-regexp"}) {
				got += fmt.Sprintf("%d:%s\n", hit.Line, hit.Text)
			}
			if got != string(out) {
				t.Errorf("%s %s finds\n%sripgrep finds\n%s", flag, pattern, got, out)
			}
		}
	}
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
	patterns := list(`^\w+$`, `^$`, `[a-z]$`, `^.a`, `\ba`, `\Bb`, `\d|z`, `(?i)[ké]`, `[^\x00-\x7f]`, `\pL\pL`, `\s$|z`, `a.$`, `\b\w\b`, `^\W`, `\B\w`, `\b |z`, `\Ba`)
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
