package patch

import (
	"reflect"
	"strings"
	"testing"
)

func TestPatchShapes(t *testing.T) {
	const plain = "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
	hunk := plain[strings.Index(plain, "@@"):]
	for name, patch := range map[string]string{
		"plain":              plain,
		"no final newline":   strings.TrimSuffix(plain, lf),
		"saved with CRLF":    strings.ReplaceAll(plain, lf, crlf),
		"saved with a BOM":   bom + plain,
		"saved as UTF-16":    utf16LE(strings.ReplaceAll(plain, lf, crlf)),
		"indented":           "  " + strings.ReplaceAll(plain, lf, "\n  "),
		"prose and fence":    "Here:\n\n```diff\n" + plain + "```\n\n- changes b\n",
		"list after it":      plain + "\n- changes b\n",
		"no prefixes":        "--- f\n+++ f\n" + hunk,
		"two trees":          "diff -ru old/f new/f\n--- old/f\t2024-01-02 03:04:05.000000000 +0100\n+++ new/f\t2024-01-02 03:04:06.000000000 +0100\n" + hunk + "Only in new: g\n",
		"spaces before date": "--- f  2024-01-02 03:04:05\n+++ f  2024-01-02 03:04:06\n" + hunk,
		"backup file":        "--- f.orig\n+++ f\n" + hunk,
		"new file suffix":    "--- f\n+++ f.new\n" + hunk,
		"other prefixes":     "diff --git i/f w/f\n--- i/f\n+++ w/f\n" + hunk,
		"one stray folder":   "--- project/f\n+++ project/f\n" + hunk,
		"svn":                "Index: f\n=====\n--- f\t(revision 1)\n+++ f\t(working copy)\n" + hunk,
		"git line only":      "diff --git a/f b/f\n" + hunk,
		"no @@ line":         "--- a/f\n+++ b/f\n a\n-b\n+B\n",
		"dots for numbers":   "--- a/f\n+++ b/f\n@@ ... @@\n-b\n+B\n",
		"counts too low":     "--- a/f\n+++ b/f\n@@ -1,2 +1,1 @@\n a\n-b\n+B\n c\n",
		"context lost space": "--- a/f\n+++ b/f\n@@\na\n-b\n+B\nc\n",
		"mail, miscounted":   "From " + strings.Repeat("a", 40) + " Mon Sep 17 00:00:00 2001\nSubject: x\n\n---\n--- a/f\n+++ b/f\n@@ -1,9 +1,9 @@\n a\n-b\n+B\n c\n-- \n2.39.5\n\n",
		"envelope with CRLF": "*** Begin Patch\r\n*** Update File: f\r\n a\r\n-b\r\n+B\r\n*** End Patch\r\n",
		"envelope, heredoc":  "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: f\n@@\n-b\n+B\n\n*** End Patch\nEOF\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := tree{"f": "a\nb\nc\n"}.patched(patch, "")
			check(t, []byte(got["f"]), err, "a\nB\nc\n")
		})
	}
}

func TestApplyHunks(t *testing.T) {
	twice := rows("a x b a x b")
	for _, c := range []struct{ name, file, hunks, want, note string }{
		{"offset", rows("n n a x b c"), "@@ -2,3 +2,3 @@\n a\n-x\n+y\n b\n", rows("n n a y b c"), "offset of +1"},
		{"line number picks, as git", twice, "@@ -3,3 +3,3 @@\n a\n-x\n+y\n b\n", rows("a x b a y b"), "offset of +1"},
		{"line number picks, recounted", twice, "@@ -4,9 +4,9 @@\n a\n-x\n+y\n b\n", rows("a x b a y b"), "recounted"},
		{"near is not enough when recounted", twice, "@@ -3,9 +3,9 @@\n a\n-x\n+y\n b\n", "!fits at lines 1 and 4", ""},
		{"order picks", rows("x m x"), "@@\n-m\n+M\n@@\n-x\n+y\n", rows("x M y"), ""},
		{"heading picks", rows("one x two x three x"), "@@ two\n-x\n+y\n", rows("one x two y three x"), ""},
		{"repeated heading", rows("h x h x"), "@@ h\n-x\n+y\n", "!fits at lines 2 and 4", ""},
		{"nested headings", rows("A f x B f x"), "@@ B\n@@ f\n-x\n+y\n", rows("A f x B f y"), ""},
		{"out of order", rows("a b c"), "@@\n-c\n+C\n@@\n-a\n+A\n", rows("A b C"), ""},
		{"shared context", rows("a b c"), "@@\n-a\n+A\n b\n@@\n b\n-c\n+C\n", rows("A b C"), ""},
		{"same line twice", rows("a b"), "@@\n-a\n+A\n@@\n-a\n+B\n", "!both change line 1", ""},
		{"no context", rows("a b c d"), "@@ -1,0 +2 @@\n+n\n@@ -3 +3,0 @@\n-c\n", rows("a n b d"), ""},
		{"addition with no place", rows("a b"), "@@\n+n\n", "!only adds lines", ""},
		{"added lines past the count", "", "@@ -0,0 +1,1 @@\n+a\n+b\n", rows("a b"), "recounted"},
		{"lines that look like a header", "-- a\nz\n", "@@ -1,2 +1,2 @@\n--- a\n+++ b\n z\n", "++ b\nz\n", ""},
		{"no match", rows("alpha beta gamma"), "@@\n alpha\n-betas\n+x\n gamma\n", "!hunk 1 has no match; the closest text is at lines 1-3", ""},
		{"mixed endings", "a\r\nb\nc\r\n", "@@\n a\n-b\n+B\n c\n+d\n", "a\r\nB\nc\r\nd\r\n", ""},
		{"marker left out", "a\nb", "@@ -1,2 +1,3 @@\n a\n b\n+c\n", "a\nb\nc", ""},
		{"marker on CRLF", "a\r\nb\r\n", "@@ -2 +2 @@\n-b\n+b\n\\ No newline at end of file\n", "a\r\nb", ""},
		{"BOM left out", bom + "a\nb\n", "@@ -1,2 +1,3 @@\n+n\n a\n b\n", bom + "n\na\nb\n", ""},
		{"BOM sent", bom + "a\r\n", "@@ -1 +1 @@\n-" + bom + "a\n+" + bom + "b\n", bom + "b\r\n", ""},
		{"UTF-16", utf16LE("é\r\nb\r\n"), "@@ -1,2 +1,2 @@\n é\n-b\n+ü\n", utf16LE("é\r\nü\r\n"), ""},
		{"UTF-8 into a legacy file", "\xe9\nb\n", "@@ -2 +2 @@\n-b\n+é\n", "!not UTF-8", ""},
		{"legacy bytes into a legacy file", "\xe9\nb\n", "@@ -2 +2 @@\n-b\n+\xe8\n", "\xe9\n\xe8\n", ""},
		{"legacy file converted", "\xe9\n", "@@ -1 +1 @@\n-\xe9\n+é\n", "é\n", ""},
		{"spaces for tabs", "{\n\ta\n\tb\n}\n", "@@\n {\n     a\n-    b\n+    if c {\n+        b\n+    }\n", "{\n\ta\n\tif c {\n\t\tb\n\t}\n}\n", "only by ignoring"},
		{"nothing changes", "a\n", "@@\n a\n", "!no line of f is added or removed", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, notes, err := tree{"f": c.file}.patched(c.hunks, "f")
			check(t, []byte(got["f"]), err, c.want)
			if all := strings.Join(notes, lf); !strings.Contains(all, c.note) || c.note == "" && all != "" {
				t.Errorf("notes are %q, want %q", notes, c.note)
			}
		})
	}
}

func TestPatchTrees(t *testing.T) {
	const epoch, later = "\t1969-12-31 19:00:00.000000000 -0500\n", "\t2024-01-02 03:04:05.000000000 +0000\n"
	before := tree{"f": "x\nx\n", "a/g": "g\n"}
	for _, c := range []struct {
		name, patch string
		want        tree
	}{
		{"diff -N", "--- o/f" + later + "+++ n/f" + epoch + "@@ -1,2 +0,0 @@\n-x\n-x\n--- o/h i" + epoch + "+++ n/h i" + later + "@@ -0,0 +1 @@\n+h\n", tree{"a/g": "g\n", "h i": "h\n"}},
		{"a folder really called a", "--- a/g\n+++ a/g\n@@ -1 +1 @@\n-g\n+G\n", tree{"f": "x\nx\n", "a/g": "G\n"}},
		{"new file keeps its folder", "--- /dev/null\n+++ src/n\n@@\n+n\n", tree{"f": "x\nx\n", "a/g": "g\n", "src/n": "n\n"}},
		{"new file not marked so", "--- a/n\n+++ b/n\n@@ -0,0 +1 @@\n+n\n", tree{"f": "x\nx\n", "a/g": "g\n", "n": "n\n"}},
		{"count swallows the next header", "--- a/a/g\n+++ b/a/g\n@@ -1,2 +1,2 @@\n-g\n+G\n--- a/f\n+++ /dev/null\n@@\n-x\n-x\n", tree{"a/g": "G\n"}},
		{"delete without lines", "--- a/f\n+++ /dev/null\n", tree{"a/g": "g\n"}},
		{"envelope", "*** Begin Patch\n*** Delete File: a/g\n*** Update File: f\n*** Move to: é f\n@@\n-x\n+y\n*** End of File\n*** Add File: n\n+1\n\n+2\n*** Add File: empty\n*** End Patch",
			tree{"é f": "x\ny\n", "n": "1\n\n2\n", "empty": ""}},
		{"envelope appends", "*** Begin Patch\n*** Update File: f\n@@\n+z\n*** End Patch", tree{"f": "x\nx\nz\n", "a/g": "g\n"}},
	} {
		if got, _, err := before.patched(c.patch, ""); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
	for patch, want := range map[string]string{
		"hello":                                       "changes no file",
		"@@\n-x\n+y\n":                                "names no file",
		"diff --cc f\n":                               "combined diff",
		"*** Begin Patch\nhi":                         `not "hi"`,
		"--- a/f\n+++ b/f\n":                          "no line of f",
		"diff --git a/f b/f\n":                        "no line of f",
		"*** Add File: n\nplain":                      "line 2 does not",
		"*** Begin Patch\n*** Add File: n\n+cut":      "cut short",
		"--- a/f\n+++ /dev/null\n@@ -2 +0,0 @@\n-x\n": "does not list all",
		"diff --git a/f b/f\ndeleted file mode 100644\nindex e69de29..0000000\n":    "not the one",
		"diff --git a/f b/f\r--- a/f\r+++ b/f\r@@ -1 +1 @@\r-x\r+y\r":               "carriage return",
		`diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-x\n+y\n`:               "one line",
		"diff --git a/f b/f --- a/f +++ b/f @@ -1 +1 @@ -x +y":                      "no line of",
		"\x1b[1mdiff --git a/f b/f\x1b[m\n\x1b[1m--- a/f\x1b[m\n":                   "--no-color",
		"diff --git a/f b/f\nBinary files a/f and b/f differ\n":                     "--binary",
		"diff --git a/f b/f\nGIT binary patch\nliteral 3\nxx\n\n":                   "damaged",
		"diff --git a/s b/s\nindex 1234567..89abcde 160000\n--- a/s\n+++ b/s\n@@\n": "submodule",
	} {
		_, _, err := before.patched(patch, "")
		wantError(t, err, want)
	}
}

func TestModes(t *testing.T) {
	files, err := Parse([]byte("diff --git a/x y b/x y\nold mode 100644\nnew mode 100755\n"+
		"diff --git \"a/\\303\\251\\n\" \"b/\\303\\251\\n\"\nnew file mode 120000\n--- /dev/null\n+++ \"b/\\303\\251\\n\"\n@@ -0,0 +1 @@\n+t\n\\ No newline at end of file\n"), "")
	if err != nil || len(files) != 2 {
		t.Fatal(files, err)
	}
	if f := files[0]; f.Op != Modify || f.NewPath != "x y" || f.OldMode != 0o100644 || f.NewMode != 0o100755 {
		t.Errorf("got %+v", f)
	}
	res, err := files[1].Apply(nil)
	if f := files[1]; f.Op != Create || f.NewPath != "é\n" || f.NewMode != 0o120000 || string(res.Data) != "t" || err != nil {
		t.Errorf("got %+v, %q, %v", f, res.Data, err)
	}
}
