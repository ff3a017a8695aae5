package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDamagedPatchesAreRefused(t *testing.T) {
	const start = "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n"
	const whole = start + "+B\n c\n"
	before := tree{"f": rows("a b c d e f g"), "g": "x\n"}
	for name, c := range map[string]struct {
		patch string
		line  int
		says  string
	}{
		"cut after a removed line":     {start, 5, "cut short"},
		"cut after an added line":      {start + "+B\n", 6, "cut short"},
		"cut, in a fence":              {"```diff\n" + start + "```\n", 6, "cut short"},
		"cut in a line":                {start + "+B = comp", 6, "middle of a line"},
		"cut in a line of a new file":  {"--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+one\n+tw", 5, "middle of a line"},
		"cut before a hunk's changes":  {whole + "@@ -5,3 +5,3 @@\n e\n", 9, "before the changes"},
		"cut in a hunk's header":       {whole + "@@ -5", 8, "header of a hunk"},
		"cut in a diff line":           {whole + "diff", 8, "middle of a line"},
		"cut before a new file's text": {whole + "diff --git a/n b/n\nnew file mode 100644\nindex 0000000..587be6b\n", 10, "index line"},
		"cut in a new name":            {whole + "diff --git a/g b/long\nrename from g\nrename to lo", 10, "header of a file"},
		"cut in a deletion":            {whole + "diff --git a/g b/g\ndeleted file mo", 9, "header of a file"},
		"cut before an index":          {whole + "diff --git a/n b/n\nnew file mode 100644\nind", 10, "header of a file"},
		"cut between two modes":        {whole + "diff --git a/g b/g\nold mode 100644\n", 9, "header of a file"},
		"cut in the last line":         {"diff --git a/g b/g\nindex 587be6b..1234567 100644\n--- a/g\n+++ b/g\n@@ -1 +1 @@\n-x\n+ha", 7, "index line"},
		"cut envelope":                 {"*** Begin Patch\n*** Update File: f\n-b\n+B\n", 4, "End Patch"},
		"wrapped":                      {start + "+B(one,\ntwo)\n c\n", 7, "wrapped"},
		"wrapped before a change":      {start + "+B(one,\ntwo)\n+C\n c\n", 7, "wrapped"},
		"wrapped, with no counts":      {"--- a/f\n+++ b/f\n@@\n-b\n+B(one,\ntwo)\n", 6, "wrapped"},
		"wrapped, with no context":     {"--- a/f\n+++ b/f\n@@ -2 +2 @@\n-b\n+B(one,\ntwo)\n@@ -4 +4 @@\n-d\n+D\n", 6, "wrapped"},
		"wrapped envelope":             {"*** Begin Patch\n*** Update File: f\n-b\n+B(one,\ntwo)\n c\n*** End Patch\n", 5, "wrapped"},
		"added line lost its plus":     {"--- a/f\n+++ b/f\n@@\n-b\n+B\n c\nnew\n d\n", 7, "no space, - or +"},
		"changes after a fence":        {"--- a/f\n+++ b/f\n@@\n-b\n+B\n```\n+more\n", 7, "outside any hunk"},
		"coloured line":                {start + "\x1b[32m+B\x1b[0m\n c\n", 6, "--no-color"},
		"coloured second file":         {whole + "\x1b[1mdiff --git a/g b/g\x1b[m\n", 8, "--no-color"},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := before.patched(c.patch, "")
			wantError(t, err, fmt.Sprintf("line %d of the patch", c.line))
			wantError(t, err, c.says)
		})
	}
	_, notes, err := before.patched("diff --git a/n b/n\nnew file mode 100644\nindex 0000000..1234567\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+ha", "")
	if err != nil || !strings.Contains(strings.Join(notes, lf), "cut short") {
		t.Errorf("a new file whose last line is in doubt gets the notes %q, %v", notes, err)
	}
	for _, pastCounts := range []string{"-not there\n+D\n", "--- a/g\n", "--- a/g\n+++ b/"} {
		if got, _, err := before.patched(whole+pastCounts, ""); err == nil {
			t.Errorf("%q was dropped, giving %q", pastCounts, got)
		}
	}
}

func TestMiscountedIsNotDamaged(t *testing.T) {
	for name, c := range map[string]struct{ file, patch, want string }{
		"context after it":       {rows("a b c d"), "@@ -1,7 +1,7 @@\n a\n-b\n+B\n c\n", rows("a B c d")},
		"blank context after it": {"a\nb\n\nd\n", "@@ -1,7 +1,7 @@\n a\n-b\n+B\n\n", "a\nB\n\nd\n"},
		"at the end of the file": {rows("a b"), "@@ -1,7 +1,7 @@\n a\n-b\n+B\n", rows("a B")},
		"too long on one side":   {rows("a b c"), "@@ -1,7 +1 @@\n a\n-b\n+B", rows("a B c")},
		"right counts, no LF":    {rows("a b c"), "@@ -2 +2 @@\n-b\n+B", rows("a B c")},
		"prose after a blank":    {rows("a b c"), "@@\n-b\n+B\n\nThat is all.\n", rows("a B c")},
		"in a here-document":     {rows("a b c"), "git apply <<'EOF'\n@@\n-b\n+B\nEOF\n", rows("a B c")},
		"in a tag":               {rows("a b c"), "<patch>\n@@\n-b\n+B\n</patch>", rows("a B c")},
		"colour as content":      {rows("a b"), "@@ -2 +2 @@\n-b\n+\x1b[32m+B\n", "a\n\x1b[32m+B\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := tree{"f": c.file}.patched(c.patch, "f")
			check(t, []byte(got["f"]), err, c.want)
		})
	}
}

func TestHunksStayUnderTheirHeadings(t *testing.T) {
	const file = "def refund(user):\n    limit = 10\n    return limit\n\n@logged\ndef pay(user):\n    limit = 20\n    log()\n    log()\n    return limit\n\ndef payment():\n    limit = 30\n"
	for name, c := range map[string]struct{ hunk, want string }{
		"lines of an earlier function": {"@@ def pay(user):\n-    limit = 10\n+    x\n", `!no match under its heading "def pay(user):", only at line 2`},
		"lines of a later function":    {"@@ def pay\n-    limit = 30\n+    x\n", "!only at line 13"},
		"numbered and miscounted":      {"@@ -2,5 +2,5 @@ def pay(user):\n-    limit = 10\n+    x\n     return limit\n", "!only at line 2"},
		"number against heading":       {"@@ -3,5 +3 @@ def pay(user):\n-    return limit\n+    x\n+    y\n", "!fits at lines 3 and 10"},
		"no such heading":              {"@@ def charge():\n-    limit = 10\n+    x\n", "!is not in the file"},
		"twice under it":               {"@@ def pay\n-    log()\n+    x\n", "!fits at lines 8 and 9"},
		"addition outside it":          {"@@ -2,0 +3 @@ def pay(user):\n+    x\n", "!only adds lines"},
		"picks among equals":           {"@@ def pay\n-    return limit\n+    x\n", strings.Replace(file, "log()\n    return limit", "log()\n    x", 1)},
		"includes its heading":         {"@@ def pay\n-@logged\n def pay(user):\n", strings.Replace(file, "@logged\n", "", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := tree{"f": file}.patched(c.hunk, "f")
			check(t, []byte(got["f"]), err, c.want)
		})
	}
	for heading, file := range map[string]string{"## One": "## One\na\n## Two\nb\n", "[one]": "[one]\na\n[two]\nb\n"} {
		_, _, err := tree{"f": file}.patched("@@ "+heading+"\n-b\n+B\n", "f")
		wantError(t, err, "only at line 4")
	}
}

func TestPatchesWithoutContext(t *testing.T) {
	for hunks, want := range map[string]string{
		"@@ -2,0 +3 @@\n+n\n":                      "a\r\nb\r\nn\r\nc\r\nd\r\n",
		"@@ -9,0 +10 @@\n+n\n":                     "!only adds lines",
		"@@ -2,0 +3 @@\n+n\n@@ -3 +4 @@\n-d\n+D\n": "!hunk 1 only adds lines",
	} {
		got, _, err := tree{"f": "a\r\nb\r\nc\r\nd\r\n"}.patched(hunks, "f")
		check(t, []byte(got["f"]), err, want)
	}

	random := rand.New(rand.NewPCG(4, 4))
	r := newRepo(t)
	before := tree{}
	after := tree{}
	for i := range 300 {
		name, text := fmt.Sprint("f", i), randomText(random)
		before[name], after[name] = text, mutate(random, text, 12)
	}
	r.commit(before)
	r.commit(after)
	files, err := Parse([]byte(r.git("diff", "-U0", "HEAD~", "HEAD")), "")
	r.must(err)
	files = slices.DeleteFunc(files, func(f File) bool { return !slices.ContainsFunc(f.fragments, fragment.onlyAdds) })
	if len(files) < 30 {
		t.Fatalf("only %d patches add lines", len(files))
	}
	for _, f := range files {
		res, err := f.Apply([]byte(before[f.OldPath]))
		check(t, res.Data, err, after[f.OldPath])
	}
}
