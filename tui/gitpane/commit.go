package gitpane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/gitaction"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// anyMessage stands for the message in the preview of an action, which comes before the user writes one.
const anyMessage = "message"

func (m *Model) commitTask(text string) task {
	return task{action: gitaction.Commit{Message: text}, doing: "Committing", done: m.saysHead("Committed", text)}
}

// saysHead returns a task's done function that names the new last commit.
func (m *Model) saysHead(verb, message string) func() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return func() string { return fmt.Sprintf("%s %.7s %s", verb, m.status.Head, subject) }
}

// commit asks for a message and commits. While git waits for a conflict to be resolved, it continues instead.
func (m *Model) commit(inEditor bool) {
	switch {
	case m.status.Operation != "" && m.status.Operation != "bisect" && m.halt.Message != "":
		m.continueOperation(inEditor)
	case m.checkStaged():
		advice := "Say what the staged changes do."
		if dirty := m.editor.DirtyPaths(); len(dirty) > 0 {
			advice = "Your unsaved edits to " + strings.Join(dirty, ", ") + " will not be in the commit.\n\n" + advice
		}
		m.askFor(&m.fresh, advice, inEditor)
	}
}

// checkStaged reports whether anything is staged, and says so if not.
func (m *Model) checkStaged() bool {
	staged := slices.ContainsFunc(m.rows, func(r row) bool { return r.staged })
	if !staged {
		m.Notify("Nothing is staged: press %s to stage a file, or %s to stage all", m.Keys.Key(keymap.GitStage), m.Keys.Key(keymap.GitStageAll))
	}
	return staged
}

// draftMessage has the agent write the commit message, and then shows that for the user to change.
func (m *Model) draftMessage() {
	switch {
	case !m.checkStaged():
	case !m.Chat.HasModel():
		m.Perform(keymap.FocusChat) // it offers to set a model up
	case m.cancelDraft != nil:
		m.Notify("The message is still being drafted: %s stops that", m.Keys.Key(keymap.GitStop))
	case strings.TrimSpace(m.textOf(&m.fresh)) != "":
		m.Ask("Draft a commit message", "You have begun a message:\n\n"+m.textOf(&m.fresh),
			pane.Choice{Key: "n", Label: "keep it", Do: func() {}},
			pane.Choice{Key: "y", Label: "replace it", Do: m.requestDraft})
	default:
		m.requestDraft()
	}
}

func (m *Model) requestDraft() {
	before, asked := m.textOf(&m.fresh), m.LastInput
	ctx, cancel := context.WithCancel(m.Ctx)
	m.cancelDraft = cancel
	m.Chat.DraftCommitMessage(ctx, func(text string, err error) {
		stopped := ctx.Err() != nil
		cancel()
		m.cancelDraft = nil
		switch {
		case stopped:
			m.Notify("Drafting was stopped")
		case err != nil:
			m.ShowError("No message was drafted: %v", err)
		case m.textOf(&m.fresh) != before:
			m.Notify("You have changed the message meanwhile, so the draft was not used")
		default:
			m.forget(&m.fresh)
			m.fresh.text = text
			m.fresh.original = text
			if m.Focused && m.LastInput.Equal(asked) {
				m.askFor(&m.fresh, "The agent has drafted this message. Change it, or keep it.", false)
			} else {
				m.Notify("The commit message is drafted: %s in the git pane shows it", m.Keys.Key(keymap.GitCommit))
			}
		}
	})
}

// withCommit passes the commit that a revision names to then.
func (m *Model) withCommit(rev string, then func(gitread.StoredCommit)) {
	if m.status.Unborn {
		m.Notify("There are no commits yet")
		return
	}
	readRepo(m.Env, func(ctx context.Context, repo *gitread.Repo) (gitread.StoredCommit, error) {
		return repo.CommitAt(ctx, rev)
	}, then)
}

func (m *Model) amend() {
	m.withCommit("HEAD", func(last gitread.StoredCommit) {
		m.confirmWarnings(gitaction.Amend{Head: last.ID, Message: anyMessage}, func() {
			m.editMessage("Amend", fmt.Sprintf("amend %.7s", last.ID), last.Message, false, func(text string) task {
				return task{action: gitaction.Amend{Head: last.ID, Message: text}, doing: "Amending", done: m.saysHead("Amended, now", text)}
			})
		})
	})
}

// undoCommit takes the last commit off the branch. Its message is offered for the next one.
func (m *Model) undoCommit() {
	m.withCommit("HEAD", func(last gitread.StoredCommit) {
		action := gitaction.UndoCommit{Head: last.ID}
		m.confirm(action, "Its changes stay staged, and its message is kept for the next commit.", "undo the commit", task{doing: "Undoing the commit", done: func() string {
			if m.textOf(&m.fresh) == "" {
				m.forget(&m.fresh)
				m.fresh.text = last.Message
				m.fresh.original = last.Message
			}
			return "The changes of " + last.Subject() + " are staged again"
		}})
	})
}

// confirm asks before it runs a task with an action. If the action has warnings, Enter does not say yes.
func (m *Model) confirm(action gitaction.Action, effect, label string, t task) {
	t.action = action
	m.preview(action, func(plan gitaction.Plan) {
		choices := []pane.Choice{{Key: "y", Label: label, Do: func() { m.runOnFiles(t) }}}
		if len(plan.Warnings) > 0 {
			choices = slices.Insert(choices, 0, pane.Choice{Key: "n", Label: "leave it as it is", Do: func() {}})
		}
		m.Ask(t.doing, strings.Join(slices.Concat([]string{plan.Summary + "?", effect}, plan.Warnings), "\n\n"), choices...)
	})
}
