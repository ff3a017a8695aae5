//go:build unix

package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kazma/tui/screentest"
)

// startWithHistory starts the screen on a repository with a merged branch, a rename, and a branch that is not merged.
func startWithHistory(t *testing.T) *screentest.App {
	app := startShop(t)
	app.Git("switch", "-qc", "tax")
	app.Write("cart.go", withTax).Git("commit", "-qam", "Add tax\n\nThe law asks for it.", "--author", "Åsa Berg <asa@example.test>")
	app.Git("switch", "-q", "main")
	app.Write("docs/notes.txt", "one\ntwo\n").Git("commit", "-qam", "Write notes")
	app.Git("merge", "-q", "-m", "Merge tax", "tax")
	app.Git("mv", "cart.go", "basket.go")
	app.Git("commit", "-qm", "Rename the cart")
	app.Git("switch", "-qc", "idea")
	app.Git("commit", "-q", "--allow-empty", "-m", "Try an idea")
	app.Git("switch", "-q", "main")
	return app.Sees("basket.go", "No changes")
}

func TestBrowseAndSearchTheLog(t *testing.T) {
	app := startWithHistory(t)
	app.Press("f4", "L").Sees("1 of 5", "(*main) Rename the cart", "○─╮", "(tax) Add tax", "Åsa Berg").NotSees("Try an idea")
	app.Press("tab").Sees("all branches", "(idea) Try an idea").Press("tab").NotSees("Try an idea")
	app.Press("ctrl+f").Type("åsa\n").Sees("1 of 1", "sum + tax").NotSees("Write notes")
	app.Press("enter").Sees("The law asks for it.").NotSees("1 of 1").Press("esc").Sees("1 of 1")
	app.Press("esc").Sees("of 5", "Write notes", "sum + tax")
	command(app, "git log --grep").Type("absent\n").Sees("No commit matches", "of 5")

	app.Press("g", "space", "G").Sees("5 commits selected").Press("enter").Sees("compared with the empty start", "basket.go")
	app.Press("esc", "esc").Git("commit", "-q", "--allow-empty", "-m", "Made meanwhile")
	app.Sees("Made meanwhile", "6 of 6")
}

func TestTheLogReadsMoreAsItIsScrolled(t *testing.T) {
	app := startShop(t)
	for n := range 130 {
		app.Git("commit", "-q", "--allow-empty", "-m", fmt.Sprint("Change ", n))
	}
	app.Press("f4", "L").Sees("1 of 100+").Press("G").Sees("131 of 131", "Start").Press("esc")
	app.Press("L").Sees("1 of 100+").Press(strings.Fields(strings.Repeat("alt+pgdown ", 20))...).Sees("of 131")
}

func TestAFilesHistoryAndBlame(t *testing.T) {
	app := startWithHistory(t)
	app.Press("ctrl+p").Type("basket\n").Sees("package shop")
	app.Press("shift+f4").Sees("History", "Rename the cart", "Add tax", "1 of 3").NotSees("Write notes")
	app.Press("j").Sees("cart.go", "sum + tax").Press("esc")

	app.Press("ctrl+g").Type("5\n").Press("alt+g").Sees("Åsa: Add tax", "Add tax · Åsa Berg")
	app.Press("shift+f8").Sees("The law asks for it.", "cart.go").Press("esc")
	app.Press("enter").NotSees("Åsa: Add tax").Press("ctrl+s").Sees("Åsa: Add tax", "not committed")

	app.Press("f4").Sees("Unstaged").Press("I").Sees("History", "Rename the cart").Press("esc")
	app.Press("f2", "g", "I").Sees("History", "Write notes", "1 of 2")
}

func TestResolveARebasesConflictInTheEditor(t *testing.T) {
	app := startShop(t)
	app.Git("config", "merge.conflictStyle", "diff3")
	app.Git("switch", "-qc", "mine")
	app.Write("cart.go", withBoth).Git("commit", "-qam", "Allow refunds")
	app.Git("switch", "-q", "main")
	theirs := strings.Replace(cart, "== 0", "< 1", 1)
	app.Write("cart.go", theirs).Git("commit", "-qam", "Round down")
	app.Git("switch", "-q", "mine")
	app.Git("-c", "alias.try=!git rebase main; true", "try")

	app.Sees("Conflicts").Press("f4", "enter").Sees("1 conflict", "15:1", "ours: the branch you rebase onto", "theirs: your commit").NotSees("problem")
	app.Press("ctrl+home", "ctrl+p").Type("cart\n").Sees("15:1")
	app.Press("shift+f6").Sees("No conflicts are left").Press("ctrl+z").Sees("1 conflict").Press("shift+f5", "ctrl+s")
	app.FileIs("cart.go", strings.Replace(withTax, "== 0", "< 1", 1))
}

func TestAnOutsideGitAddStartsFewProcessesHoweverManyTabsAreOpen(t *testing.T) {
	t.Parallel()
	const tabs = 200
	files := screentest.Files{}
	for n := range tabs {
		files[fmt.Sprintf("f%03d.txt", n)] = fmt.Sprintln("text", n)
	}
	log := filepath.Join(t.TempDir(), "log")
	app := screentest.Start(t, files, screentest.Args("tui"), screentest.Env("KAZMA_LOG="+log)).Sees("No changes", "f000.txt")
	for n := range tabs {
		app.Press("ctrl+p").Type(fmt.Sprintf("f%03d\n", n))
	}
	app.Sees("text 199").Write("f199.txt", "changed\n").Sees("Unstaged", "┆changed")
	started := func() (lines []string) {
		data, _ := os.ReadFile(log)
		for line := range strings.Lines(string(data)) {
			if strings.Contains(line, "process started") {
				lines = append(lines, line)
			}
		}
		return lines
	}
	before := len(started())
	app.Git("add", "f199.txt")
	app.Sees("Staged").NotSees("Unstaged", "┆changed")
	// The panes and the search index start about 15 in all. The watcher may report the add as several events.
	if since := started()[before:]; len(since) == 0 || len(since) > tabs/4 {
		t.Errorf("%d processes were started:\n%s", len(since), strings.Join(since, ""))
	}
}
