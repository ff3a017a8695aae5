package ide_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestFilesWithAWorkingTreeEncoding(t *testing.T) {
	for attributes, c := range map[string]struct {
		encoding     encoding.Encoding
		ending, word string
	}{
		"UTF-16LE-BOM eol=crlf": {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\r\n", "é日"},
		"UTF-16BE":              {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\n", "é日"},
		"ISO-8859-1":            {charmap.ISO8859_1, "\n", "é"},
		"SHIFT-JIS eol=crlf":    {japanese.ShiftJIS, "\r\n", "日本"},
	} {
		t.Run(attributes, func(t *testing.T) {
			t.Parallel()
			text := func(changes ...any) string { return c.word + "\n" + lines(40, changes...) }
			onDisk := func(changes ...any) string {
				encoded, err := c.encoding.NewEncoder().String(strings.ReplaceAll(text(changes...), "\n", c.ending))
				if err != nil {
					t.Fatal(err)
				}
				return encoded
			}
			b := idetest.New(t, ".gitattributes", "*.rc text working-tree-encoding="+attributes+"\n", "a.rc", onDisk())
			first, second := "first "+c.word, "second "+c.word
			b.Write("a.rc", onDisk(5, first, 6, second, 20, "middle", 38, "last"))
			shows(b, workingTree(b), "a.rc +4 -4")

			b.Is(b.W.Git.Stage(b.Ctx, gitDiff(b, "a.rc", false).Ref(3)), ide.OK)
			unstaged := ide.ReviewFile{Diff: gitDiff(b, "a.rc", false)}
			b.Is(b.W.Git.StageLines(b.Ctx, unstaged.Ref(0), pick(b, unstaged, "-5", "+"+first)), ide.OK)
			indexHolds(b, "a.rc", text(5, first, 38, "last"))

			b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "a.rc", false).Ref(2)), ide.OK)
			b.Holds("a.rc", onDisk(5, first, 6, second, 38, "last"))
			b.Is(act(b, b.W.Reviews.TakeBack, workingTree(b), "a.rc", "-6", "+"+second), ide.OK)
			b.Holds("a.rc", onDisk(5, first, 38, "last"))

			b.Write("a.rc", onDisk(5, first, 25, second, 30, "other", 38, "last"))
			b.Is(act(b, staging(b), workingTree(b), "a.rc", "-25", "+"+second), ide.OK)
			indexHolds(b, "a.rc", text(5, first, 25, second, 38, "last"))
			b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "a.rc", false).Ref(0)), ide.OK)
			b.Holds("a.rc", onDisk(5, first, 25, second, 38, "last"))
			b.Check(os.Remove(b.Abs("a.rc")))
			b.Is(b.W.Git.Discard(b.Ctx, gitDiff(b, "a.rc", false).Ref(0)), ide.OK)
			status(b, "M  a.rc")

			staged, err := b.W.Git.StagedFiles(b.Ctx, map[string]ide.StagedFile{"a.rc": {}}, 1<<20)
			b.Check(err)
			b.Holds("a.rc", string(staged["a.rc"].Data))
		})
	}
}

func TestStagingLinesSinceAMarkConvertsTheirEncoding(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, ".gitattributes", "*.rc text working-tree-encoding=ISO-8859-1\n", "a.rc", lines(20, 1, "caf\xe9"))
	b.Check(b.W.Reviews.Mark(b.Ctx, "test"))
	b.Write("a.rc", lines(20, 1, "caf\xe9", 2, "th\xe9", 19, "left"))
	b.Is(act(b, staging(b), workingTree(b), "a.rc", "-2", "+th\xe9"), ide.OK)
	indexHolds(b, "a.rc", lines(20, 1, "café", 2, "thé"))
}

func TestASubmodulesChangeSaysWhatIsInside(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", "a\n")
	b.Git("submodule", "add", "-q", b.Sub("../library").Init("f", "1\n").Path, "lib")
	b.Commit("Add the library")
	says := func(texts ...string) {
		t.Helper()
		b.Says(gitDiff(b, "lib", false).Text(), texts...)
		b.Says(fileOf(b, workingTree(b), "lib").Text(), texts...)
	}
	b.Write("lib/new", "untracked\n")
	says("-dirty", "uncommitted in the submodule: lib/new")
	b.Sub("lib").Commit("Second")
	head := strings.TrimSpace(b.Sub("lib").Git("rev-parse", "HEAD"))
	says("+Subproject commit "+head+"\n", "gains "+head[:7]+" Second")
	b.Write("lib/f", "2\n")
	says(head+"-dirty", "Second", "lib/f")
	b.Is(act(b, staging(b), workingTree(b), "lib"), ide.OK)
	b.Says(b.Git("ls-files", "--stage", "lib"), head)
}

func TestUndoingAStagingLeavesTheOthers(t *testing.T) {
	t.Parallel()
	b := idetest.New(t, "a.txt", lines(40), "from.txt", lines(20))
	b.Write("a.txt", lines(40, 2, "early"), "intended.txt", "x\n", "new.txt", "y\n")
	b.Git("add", "a.txt")
	b.Git("add", "-N", "intended.txt")
	b.Write("a.txt", lines(40, 2, "early", 4, "near", 30, "far"))
	b.Check(os.Rename(b.Abs("from.txt"), b.Abs("to.txt")))
	stage := func(name string, part ide.Selection) ide.Staged {
		review := workingTree(b)
		result, staged := b.W.Reviews.Stage(b.Ctx, review, fileOf(b, review, name), part)
		b.Is(result, ide.OK)
		return staged
	}
	before := b.Git("status", "--porcelain=v2")
	for _, name := range []string{"a.txt", "intended.txt", "new.txt", "to.txt"} {
		staged := stage(name, nil)
		b.Is(b.W.Reviews.UndoStage(b.Ctx, staged), ide.OK)
		if after := b.Git("status", "--porcelain=v2"); after != before || !staged.Changed() {
			t.Errorf("after staging %s and undoing that:\n%s\nwant:\n%s", name, after, before)
		}
	}
	firstHunk := stage("a.txt", ide.Selection{1: nil})
	b.Git("add", "a.txt")
	b.Is(b.W.Reviews.UndoStage(b.Ctx, firstHunk), ide.OK)
	indexHolds(b, "a.txt", lines(40, 2, "early", 30, "far"))

	whole := stage("a.txt", nil)
	b.Write("a.txt", lines(40, 4, "rewritten"))
	b.Git("add", "a.txt")
	b.Is(b.W.Reviews.UndoStage(b.Ctx, whole), ide.Error, "has changed since")
}
