//go:build interop

package index

import (
	"fmt"
	"os/exec"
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
