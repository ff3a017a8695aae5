package patch

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzUnified reads any text as a patch. It then makes the true diff of two
// texts, which must apply, and must not apply in part once it is damaged.
func FuzzUnified(f *testing.F) {
	f.Add("diff --git a/f b/g\nrename from f\nrename to g\nindex 1234..5678 100644\n--- a/f\n+++ b/g\n@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline\n+c\n-- \n2.0\n", "a\nb", "a\nc\n", uint16(30))
	f.Add("diff --git \"a/f\" \"b/f\"\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\n", "", "x y\n", uint16(3))
	f.Add("```\n--- f\t1970-01-01 00:00:00 +0000\n+++ f\n@@\n+a\n```\n@@ -0,0 +1 @@\n+b", bom, "a", uint16(9))
	f.Add("@@ -2,9 +2,9 @@ a\n b\n-c\n+C\nd\n\n- item\n", rows("a b c d e f g h i j k"), rows("a long b c d e f g h i J k"), uint16(24))
	f.Fuzz(func(t *testing.T, patch, before, after string, at uint16) {
		checkAnyPatch(t, patch, before)
		if before == after || !isPlainText(before) || !isPlainText(after) {
			return
		}
		diff := Unified(Diff([]byte(before), []byte(after)))
		got, notes, err := tree{"f": before}.patched(diff, "f")
		if err != nil || got["f"] != after || notes != nil {
			t.Fatalf("%q gives %q, %q, %v", diff, got, notes, err)
		}

		cut := int(at) % len(diff)
		start := strings.LastIndexByte(diff[:cut], '\n') + 1
		end := start + strings.IndexByte(diff[start:], '\n') + 1
		contextFollows := strings.HasPrefix(diff[end:], " ")
		if _, _, err := (tree{"f": before}).patched(diff[:start]+"\x1b[32m"+diff[start:], "f"); err == nil && diff[start] != '\\' {
			t.Fatalf("%q applies with a colour code at byte %d", diff, start)
		}
		if cut == start || !contextFollows {
			return
		}
		if got, _, err := (tree{"f": before}).patched(diff[:cut], "f"); err == nil {
			t.Fatalf("%q, cut in a line, gives %q", diff[:cut], got)
		}
		const tail = "wrapped-tail"
		wrapped := diff[:end] + tail + lf + diff[end:]
		if got, _, err := (tree{"f": before}).patched(wrapped, "f"); err == nil && !strings.Contains(before, tail) {
			t.Fatalf("%q gives %q", wrapped, got)
		}
	})
}

// FuzzEnvelope reads any text as the inside of an envelope. It then sends a true
// change of one line, which must land on that line or be refused as ambiguous.
func FuzzEnvelope(f *testing.F) {
	f.Add("*** Update File: f\n*** Move to: g\n@@ a\n-  b\n+  “c”\n*** End of File\n*** Add File: h\n+x\n*** Delete File: i\n", "a\r\n\tb\r\n", "x", uint8(1))
	f.Add("*** Update File: f\n@@ class A\n@@ def b\n+x\n", "class A:\n  def a():\n    x\n  def b():\n    x\n", "    y", uint8(4))
	f.Fuzz(func(t *testing.T, inside, content, added string, row uint8) {
		checkAnyPatch(t, "*** Begin Patch\n"+inside+"\n*** End Patch\n", content)
		if _, err := Parse([]byte("*** Begin Patch\n"+inside), "f"); err == nil && !strings.Contains(inside, "*** End Patch") {
			t.Fatal("an envelope without its end was taken")
		}
		if !isPlainText(content+added) || !utf8.ValidString(added) || strings.Contains(content+added, "\r") || strings.Contains(added, lf) {
			return
		}
		content += lf
		lines := slices.Collect(strings.Lines(content))
		creation := "*** Begin Patch\n*** Add File: f\n+" + strings.Join(lines, "+") + "*** End Patch\n"
		if got, _, err := (tree{}).patched(creation, ""); err != nil || got["f"] != content {
			t.Fatalf("%q gives %q, %v", creation, got, err)
		}

		// The line above serves as the heading.
		at := int(row) % len(lines)
		heading := "@@\n"
		if at > 0 && !strings.Contains(lines[at-1], "@") && lines[at-1] != lines[at] {
			heading = "@@ :" + lines[at-1]
			lines[at-1] = ":" + lines[at-1]
		}
		update := "*** Begin Patch\n*** Update File: f\n" + heading + "-" + lines[at] + "+" + added + "\n*** End Patch\n"
		got, _, err := tree{"f": strings.Join(lines, "")}.patched(update, "")
		lines[at] = added + lf
		if err != nil && !strings.Contains(err.Error(), "fits at lines") || err == nil && got["f"] != strings.Join(lines, "") {
			t.Fatalf("%q gives %q, %v", update, got, err)
		}
	})
}

func isPlainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(text, "\x00"+bom)
}

// checkAnyPatch checks what holds for every input: each file that is read is
// well formed, and applying it invents no line and leaves its argument alone.
func checkAnyPatch(t *testing.T, patch, content string) {
	files, err := Parse([]byte(patch), "f")
	if (err == nil) == (len(files) == 0) {
		t.Fatalf("got %d files and %v", len(files), err)
	}
	for _, file := range files {
		if (file.OldPath == "") != (file.Op == Create) || (file.NewPath == "") != (file.Op == Delete) {
			t.Fatalf("paths do not fit the operation: %+v", file)
		}
		given := []byte(content)
		res, err := file.Apply(given)
		if string(given) != content {
			t.Fatal("Apply changed its argument")
		}
		if err != nil || file.binary != nil {
			continue
		}
		if countLF(res.Data) > strings.Count(content, lf)+strings.Count(patch, lf)+2 {
			t.Fatalf("%q has more lines than the file and the patch together", res.Data)
		}
	}
}
