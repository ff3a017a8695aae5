//go:build unix

package ide_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/core/terminal"
	"kazma/gitread/waittest"
)

func startJob(b *idetest.Fixture, t *testing.T, command string) *ide.Job {
	t.Helper()
	job, result := b.W.Jobs.Start(b.Ctx, command, ide.JobOptions{Width: 70, Height: 9})
	b.Is(result, ide.OK)
	return job
}

func prints(t *testing.T, job *ide.Job, text string) {
	t.Helper()
	waittest.Until(t, text, func() bool { return strings.Contains(job.Terminal.Snapshot().Tail(1000), text) })
}

func TestATypedCommandHasATerminalAndIsNotConfined(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n").Reopen("KAZMA_API_KEY=my-own-key-for-my-tests")
	outside := t.TempDir() + "/out"
	job := startJob(b, t, `stty size; read -p "name? " name </dev/tty; stty size; echo $name $KAZMA_API_KEY >`+outside+`; exit 3`)
	prints(t, job, "9 70\nname?")
	job.Terminal.Resize(50, 7)
	job.Terminal.Press(terminal.Key{Code: 'z', Mod: uv.ModCtrl}) // it must go on after that
	job.Terminal.Paste("Ada")
	prints(t, job, "Ada")
	job.Terminal.Paste("\n")
	b.Is(job.Result(), ide.Error, "7 50", "exit status 3")
	if written, _ := os.ReadFile(outside); string(written) != "Ada my-own-key-for-my-tests\n" {
		t.Errorf("it wrote %q", written)
	}
	b.Is(b.Call("job", "id", job.ID), ide.Error, "no such job")
}

func TestWorkGoesOnDuringAJobAndIsNotUndoneWithIt(t *testing.T) {
	b := idetest.New(t, "saved.txt", "old\n", "built.txt", "old\n")
	job := startJob(b, t, "echo new >built.txt; echo ready; read")
	prints(t, job, "ready")
	_, _, err := b.W.Files.Save(b.Ctx, "saved.txt", []byte("old\n"), []byte("mine\n"))
	b.Check(err)
	b.Apply("file_write", "path", "card.txt", "content", "card\n")
	if idetest.KnowsWriters() {
		b.Write("elsewhere.txt", "another editor\n")
		b.Is(startJob(b, t, "echo second >second.txt").Result(), ide.OK)
	}
	job.Terminal.Paste("\n")
	if result := b.Is(job.Result(), ide.OK); !slices.Equal(result.Files, []string{"built.txt"}) {
		t.Errorf("its changes are %q", result.Files)
	}
	b.Is(b.W.Checkpoints.Undo(b.Ctx, job.ID), ide.OK)
	b.Holds("built.txt", "old\n", "saved.txt", "mine\n", "card.txt", "card\n")
}

func TestJobsEndWithTheWorkspaceAndKeepTheirCheckpoints(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	job := startJob(b, t, "sleep 1000 & echo $! >pid; echo ready; wait")
	prints(t, job, "ready")
	b.Check(b.Service.Release(b.W))
	b.Is(job.Result(), ide.Error, "cancelled", "pid")
	written, _ := os.ReadFile(b.Abs("pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	b.Check(err)
	waittest.Until(t, "the process to end", func() bool { return syscall.Kill(pid, 0) != nil })
}

func TestAnAgentStartsReadsAndStopsAJob(t *testing.T) {
	b := idetest.New(t, ".gitignore", ".env\n")
	b.Write(".env", "API_TOKEN=sk-live-0123456789abcdef\n")
	card := b.Card("shell_exec", "command", `printf '\033[32mserving\033[m '; cat .e*; sleep 1000`, "background", true)
	b.Says(b.Show(card).Text(), "No time limit")
	b.Is(b.W.Cards.Accept(b.Ctx, card, ide.Decision{Always: true}), ide.Error, "no rule")
	b.Is(b.Accept(card), ide.OK, "runs on as job 2")

	other := b.Reopen() // as another process, which has only the store
	b.Is(other.Call("job"), ide.OK, "Job 2 is running")
	var output string
	waittest.Until(t, "the output", func() bool {
		output = other.Call("job", "id", 2).Output
		return strings.Contains(output, "serving API_TOKEN=")
	})
	if strings.Contains(output, "0123456789") {
		t.Errorf("the secret is in %q", output)
	}
	b.Is(other.Call("job", "id", 2, "stop", true), ide.OK, "has ended", "serving")
	b.Is(other.Call("job"), ide.OK, "No job")
}

func TestACommandsResultSaysThatItsBackgroundWasEnded(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	result := b.Apply("shell_exec", "command", "sleep 1000 & echo begun")
	b.Says(result.Output, "left in the background were ended")
	b.Says(result.ForModel().Output, "background true")
}

func TestColoursAreKeptApartAndAModelGetsNoEscapes(t *testing.T) {
	b := idetest.New(t, "a.txt", "a\n")
	result := b.Apply("shell_exec", "command", `printf 'a \033[32mok\033[0m\033[2J!'`)
	stored := b.Show(result.Card).Result
	if want := []terminal.Span{{From: 2, To: 4, Fg: terminal.Paletted | 2}}; stored.Output != "a ok\x1b[2J!" || !slices.Equal(stored.Colours, want) {
		t.Errorf("the card has %q with %v", stored.Output, stored.Colours)
	}
	if got := result.ForModel().Output; got != "a ok!" {
		t.Errorf("a model gets %q", got)
	}
}
