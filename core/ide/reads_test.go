package ide_test

import (
	"os"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// reader is an agent whose reads are followed, and which has read a.txt.
func reader(t *testing.T, settings string) *idetest.Fixture {
	b := idetest.New(t, "a.txt", lines(30)).Configure(settings)
	b.Agent.Reads = &ide.Reads{}
	b.Is(b.Call("file_read", "path", "./a.txt"), ide.OK)
	return b
}

func write(b *idetest.Fixture, content string) ide.Result {
	return b.Call("file_write", "path", "a.txt", "content", content)
}

func TestAStaleWriteKeepsTheUsersEdit(t *testing.T) {
	b := reader(t, "")
	b.Write("a.txt", lines(30, 20, "mine"))
	id := b.Is(write(b, lines(30, 2, "two")), ide.Pending).Card
	lacks(t, b.Show(id).Text(), "-mine")
	b.Is(b.Accept(id), ide.OK, "merged with changes made since")
	b.Is(b.Accept(write(b, lines(30, 2, "TWO")).Card), ide.OK)
	b.Holds("a.txt", lines(30, 2, "TWO", 20, "mine"))

	b.Is(write(b, lines(30, 2, "TWO", 20, "theirs")), ide.Error, "line 20", "read it again")
	b.Is(b.Call("file_read", "path", "a.txt"), ide.OK)
	b.Is(b.Accept(write(b, lines(30, 20, "theirs")).Card), ide.OK)
	b.Holds("a.txt", lines(30, 20, "theirs"))
}

func TestAPatchThatReplacesAFileIsAWholeWrite(t *testing.T) {
	b := idetest.New(t, "a.txt", "one\ntwo\n")
	b.Agent.Reads = &ide.Reads{}
	b.Is(b.Call("file_read", "path", "a.txt"), ide.OK)
	b.Write("a.txt", "one\ntwo\nmine\n")
	b.Apply("file_apply_patch", "patch", "*** Begin Patch\n*** Delete File: a.txt\n*** Add File: a.txt\n+ONE\n+two\n*** End Patch\n")
	b.Holds("a.txt", "ONE\ntwo\nmine\n")
}

func TestASecondWriteBringsNoDroppedHunkBack(t *testing.T) {
	b := reader(t, "")
	b.Is(b.Accept(write(b, lines(30, 2, "two", 25, "late")).Card, 1), ide.OK)
	b.Is(write(b, lines(30, 2, "two", 25, "late")), ide.Error, "only take that back")
	b.Is(b.Accept(write(b, lines(30, 2, "two", 12, "twelve", 25, "late")).Card), ide.OK)
	b.Holds("a.txt", lines(30, 2, "two", 12, "twelve"))
}

func TestARejectedWriteCanBeProposedAgain(t *testing.T) {
	b := reader(t, "")
	b.W.Cards.Reject(b.Ctx, write(b, lines(30, 2, "two")).Card, "", "tester", "")
	b.Is(b.Accept(write(b, lines(30, 2, "two", 25, "late")).Card), ide.OK)
	b.Holds("a.txt", lines(30, 2, "two", 25, "late"))
}

func TestAnAgentCanRewriteItsOwnPatchesAndMoves(t *testing.T) {
	b := reader(t, "")
	b.Write("a.txt", lines(30, 20, "mine"))
	b.Apply("file_apply_patch", "path", "a.txt", "old_string", "\n2\n", "new_string", "\ntwo\n")
	b.Apply("file_append", "path", "a.txt", "content", "end\n")
	b.Apply("file_move", "from", "a.txt", "to", "b.txt")
	b.Apply("file_write", "path", "b.txt", "content", lines(30, 2, "TWO"))
	b.Apply("file_write", "path", "a.txt", "content", "anew\n")
	b.Holds("b.txt", lines(30, 2, "TWO", 20, "mine"), "a.txt", "anew\n")
}

func TestAReadOfSomeLinesVouchesOnlyForThose(t *testing.T) {
	b := reader(t, "")
	b.Write("a.txt", lines(30, 3, "early", 20, "mine"))
	b.Is(b.Call("file_read", "path", "a.txt", "limit", 5), ide.OK, "early")
	b.Is(b.Accept(write(b, lines(30, 3, "EARLY")).Card), ide.OK)
	b.Holds("a.txt", lines(30, 3, "EARLY", 20, "mine"))

	b.Write("a.txt", lines(28, 3, "EARLY", 20, "mine"))
	b.Is(b.Call("file_read", "path", "a.txt", "offset", 15), ide.OK, "mine")
	b.Is(b.Accept(write(b, lines(30, 20, "MINE")).Card), ide.OK)
	b.Holds("a.txt", lines(30, 20, "MINE"))
}

func TestAClippedReadDoesNotVouchForItsMiddle(t *testing.T) {
	b := reader(t, "[limits]\noutput_bytes = 1000\n")
	b.Write("a.txt", lines(900))
	b.Is(b.Call("file_read", "path", "a.txt", "limit", 0), ide.OK, "cut:")
	for offset := 1; offset < 900; offset += 100 {
		b.Is(b.Call("file_read", "path", "a.txt", "offset", offset, "limit", 100), ide.OK)
	}
	b.Write("a.txt", lines(900, 450, "mine", 899, "seen"))
	b.Is(b.Call("file_read", "path", "a.txt"), ide.OK, "cut:", "seen")
	b.Is(b.Accept(write(b, lines(900, 899, "SEEN")).Card), ide.OK)
	b.Holds("a.txt", lines(900, 450, "mine", 899, "SEEN"))
}

func TestAWriteMeetsAFileThatCameOrWent(t *testing.T) {
	b := reader(t, "")
	b.Is(b.Call("file_read", "path", "new.txt"), ide.Error)
	b.Write("new.txt", "mine\n")
	b.Is(b.Call("file_write", "path", "new.txt", "content", "theirs\n"), ide.Error, "has been created", "read it again")

	b.Write("a.txt", "mine\n")
	b.Says(b.Show(b.Card("file_delete", "path", "a.txt")).Text(), "changed since the agent read it")
	b.Check(os.Remove(b.Abs("a.txt")))
	b.Is(write(b, "back\n"), ide.Error, "deleted or moved")
	b.Is(write(b, "back\n"), ide.Pending)
}

func TestAStaleWriteKeepsLineEndings(t *testing.T) {
	b := idetest.New(t, "a.txt", "\ufeffone\r\ntwo\r\n")
	b.Agent.Reads = &ide.Reads{}
	b.Is(b.Call("file_read", "path", "a.txt"), ide.OK)
	b.Write("a.txt", "\ufeffone\r\ntwo\r\nmine\r\n")
	b.Is(b.Accept(write(b, "ONE\ntwo\n").Card), ide.OK)
	b.Holds("a.txt", "\ufeffONE\r\ntwo\r\nmine\r\n")
}
