//go:build unix

package scenario

import (
	"testing"

	"kazma/tui/screentest"
)

func TestFindReviewAcceptTwoHunksAndUndo(t *testing.T) {
	t.Parallel()
	server := "package http\n\n// ListenAndServeTLS serves.\nfunc ListenAndServeTLS() {}\n"
	app := screentest.Start(t, screentest.Files{"a.txt": "ListenAndServeTLS\n", "b.txt": "two\n", "c.txt": "three\n", "http/server.go": server})
	app.Press("ctrl+t").Type("ListenAndServeTLS").Sees("1 definition, 3 lines")
	app.Press("enter").Sees("server.go", "4:6")

	app.Propose("--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-ListenAndServeTLS\n+ONE\n" +
		"--- a/b.txt\n+++ b/b.txt\n@@ -1 +1 @@\n-two\n+TWO\n--- a/c.txt\n+++ b/c.txt\n@@ -1 +1 @@\n-three\n+THREE\n")
	app.Sees("1 card waiting", "[x] 1", "[x] 2", "[x] 3")
	app.Press("f5", "j", "space").Sees("[ ] 2", "+ TWO", ready)
	app.Press("a").Sees("Applied 2 of 3 hunks").Sees("M a.txt", "M c.txt")
	app.FileIs("a.txt", "ONE\n").FileIs("b.txt", "two\n").FileIs("c.txt", "THREE\n")

	app.Press("f4", "j").Sees("- three", "+ THREE")
	app.Press("f5", "u").Sees("Undid card 1").Sees("No changes")
	app.FileIs("a.txt", "ListenAndServeTLS\n").FileIs("c.txt", "three\n")
}
