package gitpane

import (
	"fmt"
	"strings"

	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/tui/internal/pane"
)

func (m *Model) fetch() {
	m.run(task{action: gitaction.Fetch{}, doing: "Fetching", done: func() string {
		switch s := m.status; {
		case s.Upstream == "":
			return "Fetched"
		case s.Behind == 0:
			return "Fetched: " + s.Upstream + " has nothing new"
		default:
			return fmt.Sprintf("Fetched: %s has %s to pull", s.Upstream, pane.Plural(s.Behind, "commit"))
		}
	}})
}

// pull pulls. If git's settings do not say how to join branches that have diverged, it asks.
func (m *Model) pull(how gitaction.Reconcile) {
	before := m.status.Head
	m.runOnFiles(task{action: gitaction.Pull{Reconcile: how}, doing: "Pulling",
		done: func() string {
			if m.status.Head == before {
				return m.status.Branch + " is up to date"
			}
			return "Pulled " + m.status.Upstream
		},
		failed: func(result ide.Result) bool {
			if !m.Focused || how != gitaction.BySettings || !gitaction.NeedsReconcile(result.Error) {
				return false
			}
			s := m.status
			m.Ask("Pull", fmt.Sprintf("The branches have diverged. %s has %s of its own, and %s has %d.", s.Branch, pane.Plural(s.Ahead, "commit"), s.Upstream, s.Behind),
				pane.Choice{Key: "r", Label: "rebase yours onto theirs", Do: func() { m.pull(gitaction.ByRebase) }},
				pane.Choice{Key: "m", Label: "merge theirs into yours", Do: func() { m.pull(gitaction.ByMerge) }})
			return true
		},
	})
}

// push asks, and pushes. If the remote's branch has commits that this one lacks, it offers to pull or to force.
func (m *Model) push(force bool) {
	m.preview(gitaction.Push{}, func(plan gitaction.Plan) {
		push := func(action gitaction.Push, done string) func() {
			return func() { m.run(task{action: action, doing: "Pushing", done: says(done, m.status.Branch)}) }
		}
		if len(plan.Warnings) == 0 {
			text := plan.Summary + "? A push cannot be undone."
			if force {
				text = "The remote has no commit that would be lost, so no force is needed. " + text
			}
			m.Ask("Push", text, pane.Choice{Key: "y", Label: "push", Do: push(gitaction.Push{}, "Pushed %s")})
			return
		}
		m.Ask("Push", strings.Join(plan.Warnings, "\n\n")+"\n\nA forced push cannot be undone. It is refused if the remote has changed since you fetched.",
			pane.Choice{Key: "n", Label: "do not push", Do: func() {}},
			pane.Choice{Key: "p", Label: "pull first", Do: func() { m.pull(gitaction.BySettings) }},
			pane.Choice{Key: "f", Label: "force the push, with a lease", Do: push(gitaction.Push{Force: true, Lease: plan.Lease}, "Force-pushed %s")})
	})
}
