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
	app := startDiverged(t).Press("m").Sees("stopped at conflicts in docs/notes.txt", "merge in progress")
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
	app.Press("r").Sees("skip this commit").Press("a").Sees("The rebase is aborted").FileIs("docs/notes.txt", "ours\n")
	app.Press("u").Sees("Abort the rebase").Press("y").Sees("rebase (1 of 1)").FileIs("docs/notes.txt", half)

	app.Write("docs/notes.txt", "both\n").NotSees("left over").Press("space").Sees("Staged")
	app.Press("r").Sees("No conflict is left").Press("c").Sees("› Our notes").Type(", and theirs\n").Sees("The rebase is finished")
	historyIs(app, "Our notes, and theirs, Their notes, Start")
}
