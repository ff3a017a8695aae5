package gitpane

import (
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

// messageTab names a commit message, both as a scratch tab and in the store.
const messageTab = "commit message"

// persistMessage keeps the commit message in the store until it has been committed.
func (m *Model) persistMessage() {
	m.KeepUnsent(messageTab, func() string {
		if text, open := m.editor.ScratchText(messageTab); open {
			return text
		}
		return m.message
	})
	m.RecoverUnsent(messageTab, func(text string) {
		m.message = text
		m.Notify("Your unsent commit message is back: %s in the git pane shows it", m.Keys.Key(keymap.GitCommit))
	})
}

func (m *Model) askMessage(inEditor bool) {
	_, tabOpen := m.editor.ScratchText(messageTab)
	switch {
	case m.status.Operation != "merge" && !slices.ContainsFunc(m.rows, func(r row) bool { return r.staged }):
		m.Notify("Nothing is staged: press %s to stage a file, or %s to stage all", m.Keys.Key(keymap.GitStage), m.Keys.Key(keymap.GitStageAll))
	case inEditor || tabOpen || strings.Contains(m.message, "\n"):
		m.writeMessage(m.message)
	default:
		text := "Say what the staged changes do. For a longer message, use " + m.Keys.Key(keymap.GitCommitLong) + " instead."
		if dirty := m.editor.DirtyPaths(); len(dirty) > 0 {
			text += "\n\nYour unsaved edits to " + strings.Join(dirty, ", ") + " will not be in the commit."
		}
		m.PromptTracked("Commit", text, m.message, func(typed string) { m.message = typed }, m.commit)
	}
}

func (m *Model) writeMessage(text string) {
	m.editor.OpenScratch(pane.Scratch{ID: messageTab, Title: "Commit message", Data: []byte(text), Purpose: "commit", Kept: true})
	m.Focus(keymap.Editor)
}

func (m *Model) commit(message string) {
	m.Notify("Committing…")
	m.LaunchCommand("git commit", m.tool("git_commit", map[string]any{"message": message}), func(result ide.Result) {
		if result.Status == ide.Error {
			result.Error = "Not committed: " + result.Error
			m.ShowResult(result)
			if strings.TrimSpace(message) != "" && m.Focused {
				m.writeMessage(message)
			}
			return
		}
		m.message = ""
		m.editor.CloseScratch(messageTab)
		subject, _, _ := strings.Cut(message, "\n")
		m.reload(func() { m.Notify("Committed %.7s %s", m.status.Head, subject) })
	})
}
