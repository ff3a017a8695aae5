package gitpane

import (
	"context"
	"fmt"
	"strings"

	"kazma/core/gitaction"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

func (m *Model) withBranches(then func([]gitread.Branch)) {
	readRepo(m.Env, func(ctx context.Context, repo *gitread.Repo) ([]gitread.Branch, error) { return repo.Branches(ctx) }, then)
}

func (m *Model) pickBranch() {
	item := func(label, name, detail string) pane.Item {
		return pane.Item{Label: label, Detail: detail, Do: func() { m.switchBranch(gitaction.Switch{Branch: name}, false) }}
	}
	m.withBranches(func(branches []gitread.Branch) {
		var items, deletions []pane.Item
		for _, b := range branches {
			switch {
			case b.Current:
				items = append(items, pane.Item{Label: b.Name, Detail: "current", Do: func() {}})
			case b.Remote:
				items = append(items, item(b.Name, b.Name, "remote"))
			default:
				items = append(items, item(b.Name, b.Name, ""))
				deletions = append(deletions, pane.Item{Label: b.Name, Do: func() { m.deleteBranch(b.Name) }})
			}
		}
		if deletions != nil {
			items = append(items, pane.Item{Label: "Delete a branch…", Do: func() { m.Pick("Delete a branch", "Its name", deletions, nil) }})
		}
		m.Pick("Branches", "A branch to switch to, or a new name", items, func(name string) pane.Item { return item("Create "+name, name, "new branch") })
	})
}

// pickOtherBranch lets the user choose a branch that is not the current one, or type any revision.
func (m *Model) pickOtherBranch(title string, then func(name string)) {
	m.withBranches(func(branches []gitread.Branch) {
		var items []pane.Item
		for _, b := range branches {
			if !b.Current {
				items = append(items, pane.Item{Label: b.Name, Do: func() { then(b.Name) }})
			}
		}
		m.Pick(title, "A branch, a tag or a commit", items, func(rev string) pane.Item {
			return pane.Item{Label: "The tag or commit " + rev, Do: func() { then(rev) }}
		})
	})
}

// deleteBranch forces the deletion, since it has asked about commits that would be lost, and can be undone.
func (m *Model) deleteBranch(name string) {
	action := gitaction.DeleteBranch{Branch: name, Force: true}
	m.confirmWarnings(action, func() {
		m.run(task{action: action, doing: "Deleting the branch", done: says("Deleted branch %s", name)})
	})
}

// switchBranch asks about commits that the switch would leave behind, unless the user has
// said to leave them, and then about changes that are in its way.
func (m *Model) switchBranch(action gitaction.Switch, leaveCommits bool) {
	m.preview(action, func(plan gitaction.Plan) {
		switch {
		case len(plan.Orphans) > 0 && !leaveCommits:
			m.askAboutOrphans(action, plan.Orphans)
		case len(plan.Blocking) > 0:
			m.askToStash(action, plan.Blocking)
		default:
			m.run(m.switchTask(action))
		}
	})
}

func (m *Model) switchTask(action gitaction.Switch) task {
	return task{action: action, doing: "Switching", done: func() string {
		if action.Stash && !action.Bring {
			return fmt.Sprintf("On branch %s; %s lists the stash with your changes", m.status.Branch, m.Keys.Key(keymap.GitStashes))
		}
		return "On branch " + m.status.Branch
	}}
}

func (m *Model) askAboutOrphans(action gitaction.Switch, commits []string) {
	m.Ask("Leave the detached HEAD", "These commits are on no branch:\n"+gitaction.List(commits, "\n"),
		pane.Choice{Key: "b", Label: "give them a branch, then switch", Do: func() {
			m.Prompt("Create a branch", "Name the branch for these commits.", "", func(name string) {
				action.KeepAs = strings.TrimSpace(name)
				m.switchBranch(action, false)
			})
		}},
		pane.Choice{Key: "l", Label: "leave them behind", Do: func() { m.switchBranch(action, true) }})
}

func (m *Model) askToStash(action gitaction.Switch, blocking []string) {
	stash := func(bring bool) func() {
		return func() {
			action.Stash = true
			action.Bring = bring
			m.runOnFiles(m.switchTask(action))
		}
	}
	m.Ask("Switch to "+action.Branch, "The switch would overwrite your changes to "+gitaction.List(blocking, ", ")+".",
		pane.Choice{Key: "s", Label: "stash your changes, and switch", Do: stash(false)},
		pane.Choice{Key: "b", Label: "bring them along, and merge them there", Do: stash(true)})
}
