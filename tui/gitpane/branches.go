package gitpane

import (
	"context"

	"kazma/core/ide"
	"kazma/gitread"
	"kazma/tui/internal/pane"
)

func (m *Model) pickBranch() {
	item := func(label, name, detail string) pane.Item {
		return pane.Item{Label: label, Detail: detail, Do: func() {
			m.runSlow("Switching…", "git switch", m.tool("git_branch", map[string]any{"name": name}), func() { m.Notify("On branch %s", m.status.Branch) })
		}}
	}
	readRepo(m.Env, func(ctx context.Context, repo *gitread.Repo) ([]gitread.Branch, error) { return repo.Branches(ctx) }, func(branches []gitread.Branch) {
		var items, deletions []pane.Item
		for _, b := range branches {
			switch {
			case b.Current:
				items = append(items, pane.Item{Label: b.Name, Detail: "current", Do: func() {}})
			case b.Remote:
				items = append(items, item(b.Name, b.Name, "remote"))
			default:
				items = append(items, item(b.Name, b.Name, ""))
				deletions = append(deletions, pane.Item{Label: b.Name, Do: func() {
					m.change(m.tool("git_branch", map[string]any{"name": b.Name, "action": "delete"}), func(ide.Result) { m.Notify("Deleted branch %s", b.Name) })
				}})
			}
		}
		if deletions != nil {
			items = append(items, pane.Item{Label: "Delete a merged branch…", Do: func() { m.Pick("Delete a branch", "Its name", deletions, nil) }})
		}
		m.Pick("Branches", "A branch to switch to, or a new name", items, func(name string) pane.Item { return item("Create "+name, name, "new branch") })
	})
}
