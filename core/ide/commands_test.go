//go:build unix

package ide_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/internal/confine"
	"kazma/core/shell"
	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
)

func TestWhatACommandChangedIsUndoneLikeAPatch(t *testing.T) {
	files := []string{"tracked.txt", lines(30), "doomed/x.txt", "x\n", "same.txt", "aaa\n", "run.sh", "echo\n", ".gitignore", "*.log\n"}
	for name, prepare := range map[string]func(gittest.Dir){
		"repository": func(d gittest.Dir) { d.Init(files...) },
		"no git":     func(d gittest.Dir) { d.Write(files...) },
		"autocrlf": func(d gittest.Dir) {
			d.Init().Git("config", "core.autocrlf", "true")
			d.Commit("files", append(files, "doomed/crlf.txt", "a\r\nb\r\n")...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := gittest.Folder(t, "")
			prepare(dir)
			b := idetest.In(dir)
			b.Write("untracked é.txt", "mine\n", "tracked.txt", lines(30, 1, "dirty"))
			if name != "no git" {
				b.Check(os.Symlink("../same.txt", b.Abs("doomed/link")))
				b.Git("add", "doomed/link")
			}
			before := idetest.Tree(t, b.Path)
			index, _ := os.ReadFile(b.Abs(".git/index"))

			result := b.Apply("shell_exec", "command", `echo more >> tracked.txt; rm -r doomed untracked*; echo bbb > same.txt; chmod +x run.sh; mkdir made; echo new > made/new.txt; echo done`)
			b.Says(result.Output, "done\n", "Changed ")
			for _, name := range []string{"tracked.txt", "doomed/x.txt", "untracked é.txt", "same.txt", "run.sh", "made/new.txt"} {
				if !slices.Contains(result.Files, name) {
					t.Errorf("%s is not among %q", name, result.Files)
				}
			}
			b.Says(b.Show(result.Card).Text(), "+more", "-mine")
			b.Is(b.W.Checkpoints.Undo(b.Ctx, result.Card), ide.OK)
			sameTree(b, before)
			if now, _ := os.ReadFile(b.Abs(".git/index")); string(now) != string(index) {
				t.Error("git's index was written")
			}
		})
	}
}

func TestUndoOfACommandNeedsNothingOfGit(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	b.Apply("shell_exec", "command", "echo b > a.txt")
	b.Check(os.RemoveAll(b.Abs(".git")))
	b.Is(b.Reopen().W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("a.txt", "a\n")
}

// running accepts a command in another process, and returns once it has printed "ready".
func running(t *testing.T, b *idetest.Fixture, command string) (ide.ID, <-chan ide.Result) {
	id := b.Card("shell_exec", "command", command)
	decider, err := b.Open(ide.Options{}).Workspace(b.Ctx)
	b.Check(err)
	done := make(chan ide.Result, 1)
	go func() { done <- decider.Cards.Accept(b.Ctx, id, ide.Decision{By: "tester"}) }()
	waittest.Until(t, "output on the card", func() bool {
		d := b.Show(id)
		return d.Status == ide.CardRunning && d.Result != nil && strings.Contains(d.Result.Output, "ready")
	})
	return id, done
}

func TestSavesWhileACommandRunsAreNotItsDoing(t *testing.T) {
	b := idetest.New(t, "saved.txt", "a\n", "both.txt", lines(20), ".gitignore", "go\n")
	id, done := running(t, b, "echo ready; until test -e go; do sleep 0.01; done; echo command >> both.txt")
	_, _, err := b.W.Files.Save(b.Ctx, "saved.txt", []byte("a\n"), []byte("saved\n"))
	b.Check(err)
	b.Apply("file_write", "path", "both.txt", "content", lines(20, 1, "card"))
	b.Write("go", "")
	if files := b.Is(<-done, ide.OK).Files; !slices.Equal(files, []string{"both.txt"}) {
		t.Errorf("the command is said to have changed %q", files)
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	b.Holds("saved.txt", "saved\n", "both.txt", lines(20, 1, "card"))
}

func TestACommandIsCancelledFromAnotherProcess(t *testing.T) {
	b := idetest.New(t)
	id, done := running(t, b, "echo x > made.txt; echo ready; sleep 600")
	b.Check(b.W.Cards.Cancel(b.Ctx, id, "tester"))
	b.Is(<-done, ide.Error, "cancelled", "ready", "made.txt")
	fails(b, b.W.Cards.Cancel(b.Ctx, id, "tester"), "only a running command")
	b.Is(b.W.Checkpoints.Undo(b.Ctx, 0), ide.OK)
	b.Holds("made.txt", gone)
}

func TestACommandReportsItsEnd(t *testing.T) {
	b := idetest.New(t, "tool.sh", "echo from $0\n").Reopen("OPENAI_API_KEY=sk-secret", "KAZMA_API_KEY=sk-secret")
	if result := b.Is(b.Accept(b.Card("shell_exec", "command", "cat; echo oops >&2; exit 7")), ide.Error, "oops", "exit status 7"); *result.ExitCode != 7 {
		t.Errorf("exit code %d", *result.ExitCode)
	}
	b.Is(b.Accept(b.Card("shell_exec", "command", "sleep 600", "timeout", 1)), ide.Error, "time limit of 1 s")
	if out := b.Apply("shell_exec", "command", "env").Output; strings.Contains(out, "sk-secret") || !strings.Contains(out, "PATH=") {
		t.Errorf("the environment is:\n%s", out)
	}
	b.Says(b.Apply("run_file", "path", "tool.sh").Output, "from ./tool.sh")

	id := b.Card("run_file", "path", "tool.sh")
	b.Says(b.Show(id).Text(), "echo from $0")
	b.Write("tool.sh", "echo swapped\n")
	b.Is(b.Accept(id), ide.Error, "changed while the card waited")
}

func TestAConfinedCommandCannotWriteKazmasStore(t *testing.T) {
	if ok, why := confine.LandlockAvailable(); !ok {
		b := idetest.New(t)
		b.Says(b.Show(b.Card("shell_exec", "command", "true")).Text(), "not confined", why)
		return
	}
	b := idetest.New(t)
	b.Reopen("TARGET=" + b.Service.Config().DataDir + "/planted")
	id := b.Card("shell_exec", "command", `touch "$TARGET"`)
	b.Says(b.Show(id).Text(), "Confined", "Runs: touch")
	decided := b.Is(b.Accept(id), ide.Error, "Permission denied", "confinement is lifted")
	if text := decided.Output + b.Show(id).Text(); strings.Contains(text, "request_path_access") {
		t.Errorf("the user is told of a tool:\n%s", text)
	}
	b.Is(b.W.Tools.Wait(b.Ctx, b.Agent, ide.Result{Status: ide.Pending, Card: id}), ide.Error, "call request_path_access")
	b.Is(b.W.Cards.Accept(b.Ctx, b.Card("shell_exec", "command", `touch "$TARGET"`), ide.Decision{Unconfined: true}), ide.OK)
}

func TestRulesCoverParsedCommands(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	always := ide.Decision{By: "tester", Always: true}
	b.Is(b.W.Cards.Accept(b.Ctx, b.Card("shell_exec", "command", "cat a.txt && echo hi"), always), ide.OK)
	b.Is(b.Call("shell_exec", "command", "echo hi; cat 'a.txt'"), ide.OK, "hi\na\n")
	for _, command := range []string{"cat a.txt; rm a.txt", "cat a.txt > b.txt", "echo $(rm a.txt)", "X=1 cat a.txt", "cat -n a.txt"} {
		b.Card("shell_exec", "command", command)
	}
	b.Is(b.W.Cards.Accept(b.Ctx, b.Card("shell_exec", "command", "echo $(date)"), always), ide.Error, "no rule can cover")
	b.Is(b.Call("shell_exec", "command", strings.Repeat("a $(", 65)+strings.Repeat(")", 65)), ide.Error, "64 levels", "limits.command_depth")

	other := idetest.In(b.Sub("../other"), "KAZMA_DATA_DIR="+b.Service.Config().DataDir)
	other.Card("shell_exec", "command", "echo hi")

	rules, err := b.W.Access.Rules(b.Ctx)
	b.Check(err)
	for _, rule := range rules {
		b.Check(b.W.Access.RemoveRule(b.Ctx, rule.ID))
	}
	b.Card("shell_exec", "command", "echo hi")
}

func TestDockerForce(t *testing.T) {
	b := idetest.New(t, "job.py", "print(1)\n")
	bin := b.Sub("../bin")
	bin.Write("docker", "#!/bin/sh\necho docker \"$@\"\ncat\n")
	waiting := b.Card("shell_exec", "command", "true")
	b.Reopen("KAZMA_CODE_EXEC_DOCKER=force", "PATH="+bin.Path+":"+b.Host.Getenv("PATH"))

	b.Is(b.Call("shell_exec", "command", "true"), ide.Error, "KAZMA_HOST_SHELL=1")
	b.Is(b.Accept(waiting), ide.Error, "KAZMA_HOST_SHELL=1")
	b.Says(b.Apply("python_exec", "code", "print(2)").Output, "docker run", "--network none", b.Path, "python:3-slim", "-u -", "print(2)")
	b.Says(b.Apply("run_file", "path", "job.py").Output, "docker run", "./job.py")
	b.Says(b.Apply("run_file", "path", "job.py").Output, fmt.Sprintf("--user %d:%d ", os.Getuid(), os.Getgid()))
	if shell.DockerIsRootless(b.Ctx, b.W.Config().Env) {
		t.Error("an engine that does not answer counts as rootless")
	}
	bin.Write("docker", `#!/bin/sh
[ "$1" != info ] || exec echo '{"SecurityOptions": ["name=seccomp,profile=builtin", "name=rootless"]}'
echo docker "$@"`)
	if !shell.DockerIsRootless(b.Ctx, b.W.Config().Env) {
		t.Error("a rootless engine is not recognised")
	}
	b.Says(b.Apply("run_file", "path", "job.py").Output, "--user 0:0 ")
	b.Reopen("KAZMA_HOST_SHELL=1").Is(b.Accept(waiting), ide.OK)
}
