package gitpane

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kazma/core/gitaction"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// mostPicked is how many commits a picker lists. The log reaches the others.
const mostPicked = 500

// pickCommit lets the user choose among some commits, or type the name of any.
func (m *Model) pickCommit(title string, set gitread.CommitSet, then func(rev string)) {
	if m.status.Unborn {
		m.Notify("There are no commits yet")
		return
	}
	readRepo(m.Env, func(ctx context.Context, repo *gitread.Repo) ([]string, error) {
		return repo.Summaries(ctx, set, mostPicked)
	}, func(lines []string) {
		if len(lines) == 0 {
			m.Notify("The current branch has every commit of %s", set.Tip)
			return
		}
		var items []pane.Item
		for _, line := range lines {
			id, _, _ := strings.Cut(line, " ")
			items = append(items, pane.Item{Label: line, Do: func() { then(id) }})
		}
		m.Pick(title, "Words of its subject, or its id", items, func(rev string) pane.Item {
			return pane.Item{Label: "The commit named " + rev, Do: func() { then(rev) }}
		})
	})
}

// pickOwnCommit is pickCommit among those of the current branch.
func (m *Model) pickOwnCommit(title string, then func(rev string)) {
	m.pickCommit(title, gitread.CommitSet{Tip: "HEAD"}, then)
}

func (m *Model) pickFixup() {
	if m.checkStaged() {
		m.pickOwnCommit("Add what is staged to", m.fixup)
	}
}

func (m *Model) pickCherry() {
	m.pickOtherBranch("Cherry-pick from", func(branch string) {
		m.pickCommit("Cherry-pick", gitread.CommitSet{Tip: branch, Without: []string{"HEAD"}}, func(rev string) { m.cherryPick(rev) })
	})
}

func (m *Model) reword(rev string) {
	m.withCommit(rev, func(c gitread.StoredCommit) {
		m.confirmWarnings(gitaction.Reword{Commit: c.ID, Message: anyMessage}, func() {
			m.editMessage("Reword", fmt.Sprintf("reword %.7s", c.ID), c.Message, false, func(text string) task {
				subject, _, _ := strings.Cut(text, "\n")
				return task{action: gitaction.Reword{Commit: c.ID, Message: text}, doing: "Rewording", done: says("Reworded to %s", subject)}
			})
		})
	})
}

func (m *Model) fixup(rev string) {
	m.confirm(gitaction.Fixup{Commit: rev}, "What is staged goes into that commit, and the later ones are made again.", "fix it up",
		task{doing: "Fixing up", done: says("The staged changes are now part of that commit")})
}

func (m *Model) revert(revs ...string) {
	m.confirm(gitaction.Revert{Commits: revs}, "The changes are reversed in a new commit.", "revert",
		task{doing: "Reverting", done: says("Reverted %s", pane.Plural(len(revs), "commit"))})
}

func (m *Model) cherryPick(revs ...string) {
	m.confirm(gitaction.CherryPick{Commits: revs}, "The changes are committed again on "+cmp.Or(m.status.Branch, "the detached HEAD")+".", "cherry-pick",
		task{doing: "Cherry-picking", done: says("Cherry-picked %s", pane.Plural(len(revs), "commit"))})
}

func (m *Model) branchAt(rev string) {
	m.Prompt("Create a branch", fmt.Sprintf("Name the branch to create at %.7s.", rev), "", func(name string) {
		m.run(task{action: gitaction.CreateBranch{Branch: strings.TrimSpace(name), From: rev}, doing: "Creating the branch", done: says("Created branch %s", name)})
	})
}

// actOnCommit does what the user asked for in the log.
func (m *Model) actOnCommit(action keymap.Action, ids []string) {
	switch action {
	case keymap.LogReword:
		m.reword(ids[0])
	case keymap.LogFixup:
		m.fixup(ids[0])
	case keymap.LogRevert:
		m.revert(ids...)
	case keymap.LogCherryPick:
		m.cherryPick(ids...)
	case keymap.LogBranch:
		m.branchAt(ids[0])
	case keymap.LogUndo:
		m.viewer.Undos.Undo(m.Env)
	}
}
