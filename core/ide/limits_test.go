package ide_test

import (
	"fmt"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestManyEditsOfOneFileTakeOnePassOrAreRefused(t *testing.T) {
	b := idetest.New(t).Configure("[limits]\npatch_bytes = 20_000\n")
	var text, want strings.Builder
	var exact, loose []map[string]string
	for i := range 500 {
		padding := strings.Repeat("filler\n", 10)
		fmt.Fprintf(&text, "\tline %d;\n%s", i, padding)
		fmt.Fprintf(&want, "\tLINE %d;\n%s", i, padding)
		exact = append(exact, map[string]string{"path": "f.txt", "old_string": fmt.Sprintf("line %d;", i), "new_string": fmt.Sprintf("LINE %d;", i)})
		loose = append(loose, map[string]string{"path": "f.txt", "old_string": fmt.Sprintf("  line %d;", i), "new_string": fmt.Sprintf("  LINE %d;", i)})
	}
	b.Write("f.txt", text.String())
	b.Is(b.Call("file_apply_patch_set", "patches", loose[:400]), ide.Error, "limits.patch_bytes", "into one diff")
	b.Apply("file_apply_patch_set", "patches", exact)
	b.Holds("f.txt", want.String())
}

func TestAnEditorConfigRangeIsNotSpelledOut(t *testing.T) {
	b := idetest.New(t, ".editorconfig", "[part{5..100000000000}.txt]\nindent_size = 2\n[v1{-3..3}]\nindent_size = 3\n")
	for name, want := range map[string]string{"part77777.txt": "2", "part4.txt": "", "n.txt": "", "part.txt": "", "v12": "3", "v1-2": "3", "v14": ""} {
		properties, err := b.W.Files.EditorConfig(b.Ctx, name)
		b.Check(err)
		if properties["indent_size"] != want {
			t.Errorf("%s has %q, want %q", name, properties["indent_size"], want)
		}
	}
}
