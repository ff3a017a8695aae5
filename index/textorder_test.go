package index

import (
	"testing"

	"kazma/gitread/gittest"
)

func TestSourceComesFirstAndUnsavedTextReplacesTheFile(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		for _, name := range list("a.min.js", "b.md", "c_test.go", "vendor/d.go", "z/e.go", "z/edited.go") {
			d.Write(name, "needle\n")
		}
		x := open(d, live)
		q := Query{Pattern: "needle", SourceFirst: true}
		same(t, filesWith(t, x, q), list("z/e.go", "z/edited.go", "c_test.go", "b.md", "vendor/d.go", "a.min.js"))

		q.Unsaved = map[string][]byte{"z/edited.go": []byte("gone"), "z/new.go": []byte("needle"), "zz.go": []byte("needle"), "z/new.md": []byte("needle")}
		q.Path = "z"
		q.Glob = "*.go"
		same(t, filesWith(t, x, q), list("z/e.go", "z/new.go"))
	})
}
