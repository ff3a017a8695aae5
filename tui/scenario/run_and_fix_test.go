//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"kazma/core/agent/agenttest"
	"kazma/tui/screentest"
)

// findBad fails for each line of a file that has the word "bad".
const findBad = `grep -Hn bad src/a-rather-long-name-for-a-file-so-that-its-place-wraps-on-a-narrow-screen-too.txt b.txt && exit 1; echo all good`

func TestRunOpenThePlacesFixAndRunAgain(t *testing.T) {
	const long = "src/a-rather-long-name-for-a-file-so-that-its-place-wraps-on-a-narrow-screen-too.txt"
	app := screentest.Start(t, screentest.Files{long: "one\nbad\n", "b.txt": "bad\nfine\nbad too\n", "check": findBad}, screentest.Size(80, 24))
	app.Sees("b.txt").Press("alt+!").Type("sh check\n").Sees("exit status 1 · 3 places")
	app.Press("enter").Sees("1 of 3").Press("delete").Sees("b.txt:3:bad too")
	app.Press("f9").Sees("2 of 3").Press("delete").Type("\n\n")
	app.Press("f9").Sees("3 of 3").Press("delete") // the place has moved with its line
	app.Press("alt+;").Sees("all good", "sh check: done")
	app.FileIs(long, "one\nad\n").FileIs("b.txt", "\n\nad\nfine\nad too\n")
}

func TestACommandTakesKeysIsScrolledAndUndone(t *testing.T) {
	app := startShop(t, "docs/notes.txt")
	app.Press("alt+!").Type(`seq 1000 $((1099+1)); read -p "name? " name; echo "$name" >made.txt; echo docs/notes.txt:$((1+1))`+"\n").Sees("1100", "name?", "1 job")
	app.Press("f3").Type("mine ").Press("ctrl+s").Sees("Saved", "name?")
	app.Press("alt+7", "pgup").Sees("1088").NotSees("1100").Press("esc").Sees("name?")
	app.Resize(90, 30).Type("Ada\n").Sees("name? Ada", "Changed", "made.txt]").FileIs("made.txt", "Ada\n")
	app.Press("u").NoFile("made.txt")
	app.ClickOn("docs/notes.txt:2").Sees("1 of 1").Type("X").Press("ctrl+s").Sees("Saved")
	if saved, _ := os.ReadFile(filepath.Join(app.Dir, "docs/notes.txt")); !strings.HasPrefix(string(saved), "mine one\nX") {
		t.Errorf("the file holds %q", saved)
	}
}

func TestJobsAreListedStoppedAndEndWithAKilledKazma(t *testing.T) {
	app := startShop(t)
	app.Press("alt+!").Type("echo $$ >pid; echo up$((1+1)); exec sleep 1000\n").Sees("up2")
	app.Press("alt+!").Type("echo up$((1+2)); exec sleep 1001\n").Sees("up3", "2 jobs")
	app.Press("ctrl+c").Sees("exit status 130", "1 job")
	app.Press("alt+8").Sees("running · user").Type("1000\n").Sees("up2")
	app.Press("ctrl+q").Sees("would be stopped").Press("n")
	written, _ := os.ReadFile(filepath.Join(app.Dir, "pid"))
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	if err != nil {
		t.Fatal(err)
	}
	app.Kill().Until("the job to end", func() bool { return syscall.Kill(pid, 0) != nil })
}

func TestAnAgentsJobShowsInTheRunPane(t *testing.T) {
	app := startShop(t)
	call(t, app, "shell_exec", map[string]any{"command": "echo up$((1+1)); sleep 1000", "background": true})
	app.Press("f5").Sees("No time limit", ready).Press("a").Sees("runs on as job 2", "1 job")
	app.Press("alt+7").Sees("up2", "running").Press("alt+up", ";").Sees("not run again unconfined")
	app.Press("ctrl+c").Sees("stopped").NotSees("1 job")
}

func TestAnAgentsCommandShowsItsColoursAndNoOtherEscape(t *testing.T) {
	app := startShop(t)
	call(t, app, "shell_exec", map[string]any{"command": `printf '\033[32mgr%s\033[0m \033[2Jrest' een`})
	app.Press("f5").Sees(ready).Press("a").Sees("Finished", "green ␛[2Jrest")
	app.Until("green text", func() (green bool) {
		x, y := app.Find("green ␛")
		app.Inspect(func(screen *vt.Emulator) { green = screen.CellAt(x, y).Style.Fg == ansi.Green })
		return green
	})
}

func TestOutputGoesToTheAgentWhoseAnswerLeadsToTheEditor(t *testing.T) {
	model := agenttest.Start(t, agenttest.Say("The cause is in `cart.go:9`, and cart.go:3:2 calls it. Not in gone.go:1."))
	app := withModel(t, model)
	app.Press("alt+!").Type(`printf '\033[31mbroken %s\033[m\n' sum; exit 2` + "\n").Sees("exit status 2").Press("alt+y").Sees("opens 2 places")
	says(t, model.Request(0).Prompt(), "\nbroken sum\n", "exit 2`. It failed (exit status 2)")
	app.Press("enter").Sees("1 of 2").Press("right").Sees(" 9:2 ")
	app.ClickOn("cart.go:3:2").Sees(" 3:2 ").Press("f8").Sees("Problems", "The cause is")
}
