//go:build unix

package ide_test

import (
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/internal/writelog"
	"kazma/gitread/waittest"
)

// gated starts a command in two parts, and returns once the first has ended. Resume runs the second.
func gated(t *testing.T, b *idetest.Fixture, gate, first, second string) (id ide.ID, resume func() ide.Result) {
	id, done := running(t, b, first+`; echo ready; until test -e "${HOME%/}/`+gate+`"; do sleep 0.01; done; `+second)
	return id, func() ide.Result {
		b.Check(os.WriteFile(b.Host.Getenv("HOME")+"/"+gate, nil, 0o600))
		return b.Is(<-done, ide.OK)
	}
}

func needWriteLog(t *testing.T) {
	if !writelog.Available() {
		t.Skip("this system cannot tell which files a command wrote")
	}
	t.Parallel()
}

// settled waits until so many writes of the running commands have been seen to end.
func settled(t *testing.T, b *idetest.Fixture, writes int) {
	waittest.Until(t, "the end of the command's writes", func() bool {
		logs, _ := baselineFiles(b, "*.writes")
		count := 0
		for _, name := range logs {
			log, _ := os.ReadFile(name)
			count += strings.Count(string(log), `"op":"left"`)
		}
		return count >= writes
	})
}

func changed(b *idetest.Fixture, result ide.Result, want ...string) {
	b.T.Helper()
	if !slices.Equal(result.Files, want) {
		b.T.Fatalf("the command is said to have changed %q, want %q", result.Files, want)
	}
}

func TestAnotherEditorsSaveIsNotTheCommands(t *testing.T) {
	needWriteLog(t)
	b := idetest.New(t, "a.txt", "a\n", "mine.txt", "m\n")
	b.Apply("file_write", "path", "a.txt", "content", "agent\n")
	_, resume := gated(t, b, "gate", "true", "true")
	b.Write("mine.txt", "my edit\n", "new/mine.txt", "new\n")
	changed(b, resume())
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("a.txt", "a\n", "mine.txt", "my edit\n", "new/mine.txt", "new\n")
}

func TestEditsOfOneFileByACommandAndTheUserAreKeptApart(t *testing.T) {
	needWriteLog(t)
	b := idetest.New(t, "before.txt", lines(20), "after.txt", lines(20), "between.txt", lines(20))
	id, resume := gated(t, b, "gate", "echo one | tee -a after.txt >> between.txt", "echo two | tee -a before.txt >> between.txt")
	settled(t, b, 2)
	b.Write("before.txt", lines(20, 1, "mine"), "after.txt", lines(20, 1, "mine")+"one\n", "between.txt", lines(20, 1, "mine")+"one\n")
	b.Says(resume().Output, "Changed by this command: after.txt, before.txt, between.txt")
	if shown := b.Show(id).Text(); strings.Contains(shown, "+mine") {
		t.Errorf("the user's edit is on the card:\n%s", shown)
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("before.txt", lines(20, 1, "mine"), "after.txt", lines(20, 1, "mine"), "between.txt", lines(20, 1, "mine"))
}

func TestTheUsersNewFileComesBackWithAFolderThatALinkReplaced(t *testing.T) {
	needWriteLog(t)
	b := idetest.New(t, "lib/a.txt", "a\n")
	id, resume := gated(t, b, "gate", "true", "mv lib moved; ln -s moved lib")
	b.Write("lib/mine.txt", "mine\n")
	resume()
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	sameTree(b, map[string]string{"lib": "(folder)", "lib/a.txt": "a\n", "lib/mine.txt": "mine\n"})
}

func TestOverlappingCommandsEachGetTheirOwnChanges(t *testing.T) {
	needWriteLog(t)
	b := idetest.New(t, "shared.txt", lines(20))
	first, resumeFirst := gated(t, b, "first", "echo first >> shared.txt", "echo 1 > first.txt")
	settled(t, b, 1)
	second, resumeSecond := gated(t, b, "second", "sed -i s/^2$/second/ shared.txt; echo 2 > second.txt", "true")
	changed(b, resumeFirst(), "first.txt", "shared.txt")
	changed(b, resumeSecond(), "second.txt", "shared.txt")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, first), ide.OK)
	b.Holds("shared.txt", lines(20, 2, "second"), "first.txt", gone, "second.txt", "2\n")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, second), ide.OK)
	sameTree(b, map[string]string{"shared.txt": lines(20)})
}

func TestTheUsersCommitWhileACommandRunsIsNotUndoneWithIt(t *testing.T) {
	needWriteLog(t)
	b := idetest.New(t, "a.txt", "a\n")
	_, resume := gated(t, b, "gate", "true", "git status -s; echo made > made.txt")
	b.Commit("mine", "a.txt", "mine\n")
	head := b.Git("rev-parse", "HEAD")
	changed(b, resume(), "made.txt")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	if status := b.Git("status", "-s"); status != "" || b.Git("rev-parse", "HEAD") != head {
		t.Errorf("the commit is gone, or the status is %q", status)
	}
}

func TestWhatADaemonMayHaveDoneGetsACardOfItsOwn(t *testing.T) {
	needWriteLog(t)
	daemon, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer daemon.Close()
	b := idetest.New(t, "a.txt", "a\n").Reopen("DAEMON=/dev/tcp/" + strings.Replace(daemon.Addr().String(), ":", "/", 1))
	id, resume := gated(t, b, "gate", `bash -c 'echo format > "$DAEMON"'`, "true")
	b.Write("a.txt", "formatted\n")
	b.Says(resume().Output, "`kazma undo "+(id+1).String()+"`")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "nothing to undo")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id+1), ide.OK)
	b.Holds("a.txt", "a\n")
}

// A command that is not confined may use sudo, so it cannot be followed.
func TestChangesOfUnknownOriginNeedTheCardsID(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	id := b.Card("shell_exec", "command", "echo b > a.txt")
	b.Is(b.W.Cards.Accept(b.Ctx, id, ide.Decision{Unconfined: true}), ide.OK, "Changed while this ran: a.txt")
	b.Says(b.Show(id).Text(), "a.txt: changed while this ran")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.Error, "a.txt", "`kazma undo "+id.String()+"`")
	b.Holds("a.txt", "b\n")
	target, err := b.W.Checkpoints.UndoTarget(b.Ctx, 0)
	b.Check(err)
	if target.ID != id || !strings.Contains(target.Question(), "a.txt") {
		t.Errorf("the undo is said to be of %+v", target)
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	b.Holds("a.txt", "a\n")
}
