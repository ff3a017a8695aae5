package gitpane

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kazma/core/conflict"
	"kazma/core/gitaction"
	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// joinOrResume starts a merge or a rebase. While an operation is in progress, it offers how that can go on.
func (m *Model) joinOrResume() {
	if m.status.Operation != "" {
		m.askHowToResume()
		return
	}
	m.pickOtherBranch("Merge or rebase", m.mergeOrRebase)
}

func (m *Model) mergeOrRebase(branch string) {
	current := cmp.Or(m.status.Branch, "HEAD")
	m.Ask("Join "+current+" and "+branch, "A merge keeps every commit as it is. A rebase makes those of "+current+" again, after those of "+branch+".",
		pane.Choice{Key: "m", Label: "merge " + visible.Line(branch) + " into " + visible.Line(current), Do: func() { m.merge(branch) }},
		pane.Choice{Key: "r", Label: "rebase " + visible.Line(current) + " onto " + visible.Line(branch), Do: func() { m.rebase(branch) }})
}

func (m *Model) merge(branch string) {
	m.runOnFiles(task{action: gitaction.Merge{Branch: branch}, doing: "Merging", done: says("Merged %s", branch)})
}

func (m *Model) rebase(branch string) {
	action := gitaction.Rebase{Onto: branch}
	m.confirmWarnings(action, func() { m.runOnFiles(task{action: action, doing: "Rebasing", done: says("Rebased onto %s", branch)}) })
}

// conflicts returns the paths that have conflicts.
func (m *Model) conflicts() (paths []string) {
	for _, e := range m.status.Entries {
		if e.Conflicted {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// showConflicts selects the first file with a conflict, and says how to go on.
func (m *Model) showConflicts() {
	if m.Focused {
		m.Focus(keymap.Git) // this closes the log or the stashes
	}
	m.list.Select(0)
	m.cursorMoved(1)
	next := fmt.Sprintf("They come from your stashed changes, which stay in the stash (%s) until you drop them.", m.Keys.Key(keymap.GitStashes))
	if m.status.Operation != "" {
		next = fmt.Sprintf("%s then continues or aborts the %s.", m.Keys.Key(keymap.GitJoin), m.status.Operation)
	}
	m.ShowError("Git stopped at conflicts in %s. In the git pane, %s opens a file, and %s stages it once it is resolved. %s",
		gitaction.List(m.conflicts(), ", "), m.Keys.Key(keymap.GitOpen), m.Keys.Key(keymap.GitStage), next)
}

// readHalt describes the operation of a status. After an error, the operation is shown without its details.
func (m *Model) readHalt(ctx context.Context, status gitread.Status) (halt gitread.Stop) {
	if repo, err := m.Workspace.Git.Repo(); err == nil && status.Operation != "" {
		halt, _ = repo.Stop(ctx, status.Operation)
	}
	return halt
}

// describeOperation names the operation in progress, with the step that a rebase is at.
func (m *Model) describeOperation() string {
	if m.halt.Total == "" {
		return m.status.Operation
	}
	return fmt.Sprintf("%s (%s of %s)", m.status.Operation, m.halt.Done, m.halt.Total)
}

// askHowToResume offers what can be done with the operation in progress.
func (m *Model) askHowToResume() {
	operation := m.status.Operation
	text := "No conflict is left."
	choices := []pane.Choice{{Key: "c", Label: "continue", Do: func() { m.continueOperation(false) }}}
	if conflicts := m.conflicts(); len(conflicts) > 0 {
		text = "Before it can continue, resolve and stage " + gitaction.List(conflicts, ", ") + "."
		choices[0] = pane.Choice{Key: "e", Label: "edit " + visible.Line(conflicts[0]), Do: func() { m.openConflict(conflicts[0]) }}
	}
	if operation != "merge" && operation != "bisect" {
		choices = append(choices, pane.Choice{Key: "s", Label: "skip this commit", Do: m.skip})
	}
	choices = append(choices, pane.Choice{Key: "a", Label: "abort, and go back to before the " + operation, Do: m.abort})
	m.Ask("The "+m.describeOperation()+" has stopped", text, choices...)
}

// saysResumed returns a task's done function that says whether the operation has ended.
func (m *Model) saysResumed() func() string {
	operation := m.status.Operation
	return func() string {
		if m.status.Operation == "" {
			return "The " + operation + " is finished"
		}
		return fmt.Sprintf("The %s has stopped again: %s continues it", m.describeOperation(), m.Keys.Key(keymap.GitJoin))
	}
}

// continueOperation asks for the message of the commit that is due, if one is, and continues.
func (m *Model) continueOperation(inEditor bool) {
	use := func(text string) task {
		return task{action: gitaction.Continue{Message: text}, doing: "Continuing", done: m.saysResumed()}
	}
	var due string
	m.offerToSave("Continuing", func() {
		m.Try(func(ctx context.Context) (err error) {
			due, err = m.Workspace.Git.MessageDue(ctx)
			return err
		}, func() {
			switch {
			case due != "":
				m.editMessage("Commit", fmt.Sprintf("continue the %s at %.7s", m.status.Operation, m.status.Head), due, inEditor, use)
			case m.halt.Message != "" && !m.halt.Committed:
				m.askToSkipEmptyCommit()
			default:
				m.run(use(""))
			}
		})
	})
}

// askToSkipEmptyCommit asks first, because a rebase would drop such a commit without a word.
func (m *Model) askToSkipEmptyCommit() {
	subject, _, _ := strings.Cut(m.halt.Message, "\n")
	m.Ask("Continue the "+m.status.Operation, "Nothing is staged, so nothing is left of this commit:\n"+subject,
		pane.Choice{Key: "s", Label: "skip it, and go on", Do: m.skip})
}

func (m *Model) skip() {
	m.runOnFiles(task{action: gitaction.Skip{}, doing: "Skipping", done: m.saysResumed()})
}

func (m *Model) abort() {
	m.runOnFiles(task{action: gitaction.Abort{}, doing: "Aborting", done: says("The %s is aborted", m.status.Operation)})
}

// explainConflict adds a note to the diff of a conflict that has no markers to show. It may be called in the background.
func (m *Model) explainConflict(entry gitread.Entry, diffs []ide.Diff, operation string) []ide.Diff {
	if entry.Submodule {
		return []ide.Diff{{Path: entry.Path, Labels: []string{"submodule"}, Notes: []string{m.submoduleAdvice()}}}
	}
	if len(diffs) == 0 {
		diffs = []ide.Diff{{Path: entry.Path}}
	}
	var note string
	switch ours, theirs := conflict.Origins(operation); {
	case entry.MissingOurs && entry.MissingTheirs:
		note = "Both sides have deleted or moved this file."
	case entry.MissingOurs:
		note = "Only their side has this file. Our side (" + ours + ") has deleted it, or has it under another name."
	case entry.MissingTheirs:
		note = "Only our side has this file. Their side (" + theirs + ") has deleted it, or has it under another name."
	case len(diffs[0].Hunks) == 0:
		note = "There are no lines to compare: the file is binary, or the same as our side."
	default:
		return diffs
	}
	diffs[0].Notes = append(diffs[0].Notes, note, fmt.Sprintf("%s takes one side, and %s stages the file as it is.", m.Keys.Key(keymap.GitDiscard), m.Keys.Key(keymap.GitStage)))
	return diffs
}

func (m *Model) submoduleAdvice() string {
	return "The sides disagree about this submodule. Check out the commit that you want in it, then stage it with " + m.Keys.Key(keymap.GitStage) + "."
}

// askForSide resolves a file's conflict by taking one side whole, which is the only way for a binary file.
func (m *Model) askForSide(entry gitread.Entry) {
	if entry.Submodule {
		m.Notify("%s", m.submoduleAdvice())
		return
	}
	path := entry.Path
	take := func(key string, side conflict.Side, origin string, missing bool) pane.Choice {
		label := side.String() + ": " + origin
		if missing {
			label += " (deletes the file)"
		}
		action := gitaction.TakeSide{Path: path, Theirs: side == conflict.Theirs}
		return pane.Choice{Key: key, Label: label, Do: func() {
			m.runOnFiles(task{action: action, doing: "Resolving", done: says("Resolved %s", path)})
		}}
	}
	ours, theirs := conflict.Origins(m.status.Operation)
	m.Ask("Resolve "+path, "Take one side's version of the whole file.",
		pane.Choice{Key: "e", Label: "edit the file instead", Do: func() { m.openConflict(path) }},
		take("o", conflict.Ours, ours, entry.MissingOurs),
		take("t", conflict.Theirs, theirs, entry.MissingTheirs))
}

func (m *Model) openConflict(path string) {
	m.Open(pane.Location{Path: path, Line: pane.FirstConflict})
}
