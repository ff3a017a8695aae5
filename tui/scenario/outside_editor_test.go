//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"testing"

	"kazma/tui/screentest"
)

func TestAnOutsideEditorKeepsBothSidesEdits(t *testing.T) {
	t.Parallel()
	editor := filepath.Join(t.TempDir(), "nano")
	script := "#!/bin/sh\necho \"editing at $1\"\nread -r line\necho \"$line\" >> \"$2\"\n[ \"$line\" != fail ]\n"
	if err := os.WriteFile(editor, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	app := screentest.Start(t, screentest.Files{"my notes.txt": "a\nbc\nd\ne\n"}, screentest.Args("tui", "my notes.txt:2:2"), screentest.Env("VISUAL="+editor))
	app.Sees("2:2").Press("alt+%").Sees("editing at +2,2").Type("outside\n").Sees("outside", "2:2")

	app.Type("1").Press("alt+%").Sees("would not see").Press("o").Sees("editing at +2,3").Type("again\n").Sees("merged with your edits", "b1c")
	app.FileIs("my notes.txt", "a\nbc\nd\ne\noutside\nagain\n")

	app.Type("2").Press("alt+%").Sees("would not see").Press("s").Sees("editing at +2,4").Type("fail\n").Sees("exit status 1", "b12c")
	app.FileIs("my notes.txt", "a\nb12c\nd\ne\noutside\nagain\nfail\n")
}
