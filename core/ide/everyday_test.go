package ide_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/index"
)

func TestAccentsNameTheFileHoweverTheyAreComposed(t *testing.T) {
	const stored, typed = "données/re\u0301sume\u0301.txt", "donne\u0301es/résumé.txt"
	b := idetest.New(t, stored, "one\n")
	b.Is(b.Call("file_read", "path", typed), ide.OK, "one")
	b.Apply("file_write", "path", typed, "content", "two\n")
	b.Apply("file_apply_patch", "patch", "--- a/"+typed+"\n+++ b/"+typed+"\n@@ -1 +1 @@\n-two\n+three\n")
	b.Holds(stored, "three\n")
	b.Apply("git_stage", "paths", []string{typed})
	b.Apply("file_move", "from", typed, "to", "old/")
	b.Is(b.Call("file_list", "path", "old"), ide.OK, filepath.Base(stored))
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Is(b.Call("file_write", "path", "~/notes/n.txt", "content", "n\n"), ide.Error, "request_path_access")
	b.Apply("request_path_access", "path", "~/notes", "mode", "write", "reason", "notes")
	b.Apply("file_write", "path", "~/notes/n.txt", "content", "n\n")
	if got, err := os.ReadFile(filepath.Join(b.Host.Home, "notes", "n.txt")); string(got) != "n\n" {
		t.Errorf("the home folder has %q, %v", got, err)
	}
	b.Holds("a.txt", "a\n")
}

func TestACommandIsUndoneWithNoGitInstalled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	b := idetest.New(t, "a.txt", "a\n")
	bin := t.TempDir()
	b.Check(os.Symlink("/bin/sh", filepath.Join(bin, "sh")))
	b.Reopen("PATH=" + bin)
	b.Is(b.Call("git_read", "args", []string{"status"}), ide.Error, "not found")
	result := b.Is(b.Apply("shell_exec", "command", "echo b > a.txt"), ide.OK, ": a.txt]")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.OK)
	b.Holds("a.txt", "a\n")
}

func TestStagingInANestedRepositorySaysWhere(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Sub("lib").Init("l.txt", "l\n").Write("l.txt", "m\n")
	b.Is(b.Call("git_stage", "paths", []string{"lib/l.txt"}), ide.Error, "a repository of its own")
}

func TestSearchingAnUnreadablePathSaysSo(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions do not stop this user")
	}
	b := idetest.New(t, "a.txt", "needle\n")
	b.Check(os.Chmod(b.Abs("a.txt"), 0))
	b.Is(b.Call("file_search", "pattern", "needle", "path", "a.txt"), ide.Error, "permission denied")
}

func TestARegexReplacementReadsAsWritten(t *testing.T) {
	b := idetest.New(t, "a.txt", "get(x)\r\n")
	b.Is(b.Accept(b.W.Search.Replace(b.Ctx, index.Query{Pattern: `(get)\((\w)\)`, Regex: true}, `$1_old\n\t$$2 $2`).Card), ide.OK)
	b.Holds("a.txt", "get_old\r\n\t$2 x\r\n")
}

func TestAPatchSavedOnWindowsGivesTheFilesOfACleanOne(t *testing.T) {
	const (
		edit   = "--- a/a.txt\r\n+++ b/a.txt\r\n@@ -1 +1 @@\r\n-one\r\n+two\r\n"
		create = "--- /dev/null\r\n+++ b/n.txt\r\n@@ -0,0 +1 @@\r\n+new\r\n"
	)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(create)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ before, diff, edited, created, note string }{
		"CRLF":                {"one\n", create + edit, "two\n", "new\n", ""},
		"a BOM too":           {"one\n", "\ufeff" + edit + create, "two\n", "new\n", ""},
		"UTF-16":              {"one\n", wide, "one\n", "new\n", ""},
		"git would take it":   {"one\r\n", edit + create, "two\r\n", "new\r\n", "saved with CRLF"},
		"it only makes files": {"one\n", create, "one\n", "new\r\n", "saved with CRLF"},
	} {
		t.Run(name, func(t *testing.T) {
			b := idetest.New(t, "a.txt", c.before)
			id := b.Is(b.W.Tools.Propose(b.Ctx, b.Agent, []byte(c.diff)), ide.Pending).Card
			b.Says(b.Show(id).Text(), c.note)
			b.Is(b.Accept(id), ide.OK)
			b.Holds("a.txt", c.edited, "n.txt", c.created)
		})
	}
}
