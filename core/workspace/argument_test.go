package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/gitread/gittest"
)

func TestArgument(t *testing.T) {
	d := gittest.Folder(t, "")
	d.Write("home/notes.txt", "", "home/repo/sub/a.go", "", "home/repo/odd:7", "", "home/other/sub/b.go", "", "home/plain/c.txt", "")
	for _, repo := range []string{"home", "home/repo", "home/other"} {
		d.Check(os.Mkdir(d.Abs(repo+"/.git"), 0o755))
	}
	for _, c := range []struct {
		named, arg, root, file string
		line, column           int
		fails                  string
	}{
		{arg: ".", root: "repo/sub"},
		{arg: "a.go", root: "repo", file: "repo/sub/a.go", line: 1, column: 1},
		{arg: "a.go:42", root: "repo", file: "repo/sub/a.go", line: 42, column: 1},
		{arg: "new.go:4:9", root: "repo", file: "repo/sub/new.go", line: 4, column: 9},
		{arg: "../odd:7", root: "repo", file: "repo/odd:7", line: 1, column: 1},
		{arg: "../../other/sub/b.go", root: "other", file: "other/sub/b.go", line: 1, column: 1},
		{arg: "../../plain/c.txt", root: "plain", file: "plain/c.txt", line: 1, column: 1},
		{named: "../../plain", arg: "c.txt", root: "plain", file: "plain/c.txt", line: 1, column: 1},
		{arg: "../../notes.txt", fails: "add -C"},
		{arg: "typo", fails: "does not exist"},
		{arg: "typo/a.go", fails: "does not exist"},
	} {
		terminal, place, err := Terminal{Named: c.named, Cwd: d.Abs("home/repo/sub"), Home: d.Abs("home")}.Argument(c.arg)
		if c.fails != "" {
			if err == nil || !strings.Contains(err.Error(), c.fails) {
				t.Errorf("%s: %v, want %s", c.arg, err, c.fails)
			}
			continue
		}
		want := Place{Line: c.line, Column: c.column}
		if c.file != "" {
			want.Path = d.Abs("home/" + c.file)
		}
		if root, _ := terminal.Scope(); err != nil || filepath.Clean(root) != d.Abs("home/"+c.root) || place != want {
			t.Errorf("%s: %s, %+v, %v", c.arg, root, place, err)
		}
	}
}
