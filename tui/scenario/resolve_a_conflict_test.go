//go:build unix

package scenario

import (
	"strings"
	"testing"

	"kazma/tui/screentest"
)

// startDiverged starts the screen on main, which has changed the same line of docs/notes.txt as the branch other.
func startDiverged(t *testing.T) *screentest.App {
	app := startShop(t)
	app.Git("switch", "-qc", "other")
	commit(app, "Their notes", "docs/notes.txt", "theirs\n")
	app.Git("switch", "-q", "main")
	commit(app, "Our notes", "docs/notes.txt", "ours\n")
	return app.Press("f4", "B").Sees("A branch, a tag or a commit").Type("other\n").Sees("rebase main onto other")
}

func TestAMergeResolvedToOurSideIsCommitted(t *testing.T) {
	app := startDiverged(t).Press("m").Sees("stopped at conflicts in docs/notes.txt", "merge in progress", "main (merge)")
	app.Press("d").Sees("Take one side").Press("o").Sees("Nothing to resolve").FileIs("docs/notes.txt", "ours\n")
	app.Press("c").Sees("› Merge branch 'other'").Press("enter").Sees("The merge is finished")
	if got := app.Git("log", "-1", "--format=%B%P"); strings.Contains(got, "Conflicts") || len(strings.Fields(got)) != 5 {
		t.Errorf("the last commit is %q", got)
	}
}

func TestARebaseIsAbortedTakenUpAgainAndContinued(t *testing.T) {
	app := startDiverged(t).Press("r").Sees("stopped at conflicts", "rebase (1 of 1)")
	const half = "both\n>>>>>>> left over\n"
	app.Write("docs/notes.txt", half).Sees("left over").Press("space").Sees("notes.txt:2 still has a conflict marker").Press("esc")
	app.Press("B").Sees("skip this commit").Press("a").Sees("The rebase is aborted").FileIs("docs/notes.txt", "ours\n")
	app.Press("u").Sees("Abort the rebase").Press("y").Sees("rebase (1 of 1)").FileIs("docs/notes.txt", half)

	app.Write("docs/notes.txt", "both\n").NotSees("left over").Press("space").Sees("Staged")
	app.Press("B").Sees("No conflict is left").Press("c").Sees("› Our notes").Type(", and theirs\n").Sees("The rebase is finished")
	historyIs(app, "Our notes, and theirs, Their notes, Start")
}

func TestTheFocusReturnsToTheGitPaneAfterASaveAndAfterAMessage(t *testing.T) {
	app := startDiverged(t).Press("m").Sees("stopped at conflicts", "Conflict: from our side")
	app.Press("enter").Sees("merged from other").Press("shift+f6").Sees("Kept theirs")
	app.Press("f4", "space").Sees("save them first").Press("s").Sees("Staged: from HEAD")
	app.Press("C").Sees("Commit message").Press("ctrl+s").Sees("The merge is finished (u undoes it)")
	app.Press("L").Sees("Log 1 of").FileIs("docs/notes.txt", "theirs\n")
}

func TestARebaseNamesItsBranchAndAsksBeforeItDropsAnEmptyCommit(t *testing.T) {
	app := startDiverged(t).Write("cart.go", withTax).Press("r").Sees("stopped at conflicts", "rebasing main", "Your edits are")
	app.Press("d").Sees("ours: the branch you rebase onto").Press("o").Sees("Nothing to resolve")
	app.Press("c").Sees("nothing is left of this commit", "Our notes").Press("s").Sees("The rebase is finished").FileIs("cart.go", withTax)
	historyIs(app, "Their notes, Start")
}

func TestARebaseGoesOnAfterACommitInAShell(t *testing.T) {
	app := startDiverged(t).Press("r").Sees("stopped at conflicts").Write("docs/notes.txt", "both\n")
	app.Git("commit", "-qam", "Both")
	app.Sees("Nothing to resolve").Press("B").Sees("No conflict is left").Press("c").Sees("The rebase is finished")
	historyIs(app, "Both, Their notes, Start")
}

func TestAConflictWithoutMarkersIsExplained(t *testing.T) {
	app := startShop(t)
	app.Git("switch", "-qc", "other")
	app.Git("rm", "-q", "docs/notes.txt")
	commit(app, "Their logo", "logo.bin", "\x00theirs")
	app.Git("switch", "-q", "main")
	commit(app, "Our notes", "docs/notes.txt", "ours\n")
	commit(app, "Our logo", "logo.bin", "\x00ours")
	app.Press("f4", "B").Sees("A branch, a tag or a commit").Type("other\n").Sees("rebase main onto other").Press("m")
	app.Sees("stopped at conflicts", "Only our side has this file").Press("enter").Sees("(deletes the file)").Press("t").Sees("Resolved").NoFile("docs/notes.txt")
	app.Sees("no lines to compare").Press("enter").Sees("Resolve logo.bin").Press("t").Sees("Resolved logo.bin").FileIs("logo.bin", "\x00theirs")
}

func TestAConflictOfASubmoduleSaysHowToResolveIt(t *testing.T) {
	app := startShop(t)
	app.Git("init", "-q", "lib")
	moveLib := func(message string) {
		app.Git("-C", "lib", "checkout", "-q", "--orphan", message)
		app.Git("-C", "lib", "-c", "user.name=Ann", "-c", "user.email=ann@example.com", "commit", "-q", "--allow-empty", "-m", message)
		app.Git("add", "lib")
		app.Git("commit", "-qm", message)
	}
	moveLib("first")
	app.Git("switch", "-qc", "other")
	moveLib("theirs")
	app.Git("switch", "-q", "main")
	moveLib("ours")
	app.Press("f4", "B").Sees("A branch, a tag or a commit").Type("other\n").Sees("rebase main onto other").Press("m")
	app.Sees("stopped at conflicts in lib", "lib · submodule", "The sides disagree").Press("space").Sees("Nothing to resolve")
}
