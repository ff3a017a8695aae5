package gitpane

import (
	"errors"
	"slices"
	"strings"

	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Title implements pane.Pane.
func (m *Model) Title() string { return m.Heading("Git", visible.Line(m.status.Branch)) }

// footer returns the lines that stay below the list.
func (m *Model) footer() (lines []string) {
	if operation := visible.Line(m.describeOperation()); operation != "" {
		if m.halt.Total == "" {
			operation += " in progress"
		}
		lines = append(lines, pane.WrapWithSign(m.Theme, m.Theme.Warning, "!", operation, m.Width)...)
	}
	if m.halt.Autostash {
		lines = append(lines, pane.WrapWithSign(m.Theme, m.Theme.Muted, "!", "Your edits are stashed until it ends", m.Width)...)
	}
	if m.status.Filtered {
		lines = append(lines, pane.WrapWithSign(m.Theme, m.Theme.Muted, "!", "Filtered files are compared raw", m.Width)...)
	}
	return lines[:min(len(lines), m.Height/2+m.Height%2)]
}

// View implements pane.Pane.
func (m *Model) View() []string {
	t := m.Theme
	footer := m.footer()
	height := m.Height - len(footer)
	var rows []string
	switch {
	case errors.Is(m.err, gitread.ErrNotRepository):
		rows = m.EmptyState(m.Width, height, "Not a git repository", "git init makes one")
	case m.err != nil:
		rows = m.EmptyState(m.Width, height, "Git failed", visible.Text(m.err.Error()))
	case len(m.rows) == 0 && m.status.Unborn:
		rows = m.EmptyState(m.Width, height, "No commits yet", "New files show here")
	case len(m.rows) == 0 && m.status.Operation != "":
		rows = m.EmptyState(m.Width, height, "Nothing to resolve", m.Keys.Key(keymap.GitJoin)+" here continues")
	case len(m.rows) == 0 && m.loaded:
		rows = m.EmptyState(m.Width, height, "No changes", m.Keys.Key(keymap.GitLog)+" here shows the log")
	default:
		current := theme.Style{}
		if m.Focused {
			current = t.Selected
		}
		rows = pane.Rows(t, &m.list, m.Width, height, current, m.draw)
	}
	return append(rows, t.Block(footer, m.Width, len(footer))...)
}

func (m *Model) draw(i int) string {
	t, r := m.Theme, m.rows[i]
	if r.heading != "" {
		return " " + t.Muted.Render(r.heading)
	}
	name := visible.Line(r.entry.Path)
	counts := t.Counts(r.count.Added, r.count.Deleted) + " "
	if base := name[strings.LastIndexByte(name, '/')+1:]; t.Width(base+counts)+4 > m.Width {
		counts = "" // the name matters more
	}
	letter := r.entry.WorkTreeLetter()
	if r.staged {
		letter = r.entry.Staged
	}
	return t.Spread(" "+pane.GitMark(t, letter)+" "+t.Tail(name, m.Width-3-t.Width(counts)), counts, m.Width)
}

// Hints implements pane.Hinter.
func (m *Model) Hints() []keymap.Hint {
	hints := m.actionHints()
	switch {
	case m.Viewer() == nil:
		return hints
	case m.viewer.Selecting():
		return append([]keymap.Hint{{Key: m.Keys.Key(keymap.GitStageHunk), Text: "stage or unstage lines"}}, m.viewer.Hints()...)
	}
	if !m.viewer.HasWholeScreen {
		hints = slices.Insert(hints, min(len(hints), 5), m.Keys.HintsFor(keymap.WholeScreen)...)
	}
	return slices.Concat(hints, m.Keys.HintsFor(keymap.NextHunk, keymap.DiffDown), m.viewer.Hints())
}

// actionHints returns the pane's own keys, with those first that the moment calls for.
func (m *Model) actionHints() (hints []keymap.Hint) {
	add := func(action keymap.Action, text string) {
		hints = append(hints, keymap.Hint{Key: m.Keys.Key(action), Text: text})
	}
	if m.activity != nil || m.cancelDraft != nil {
		add(keymap.GitStop, "stop")
		add(keymap.FocusRun, "output")
		return hints
	}
	if m.current().entry.Conflicted {
		add(keymap.GitOpen, "resolve")
		add(keymap.GitStage, "stage")
		add(keymap.GitDiscard, "take a side")
	}
	if m.status.Operation != "" {
		add(keymap.GitJoin, "continue or abort")
	}
	if len(m.rows) == 0 && m.status.Operation == "" {
		return append(hints, m.Keys.HintsFor(keymap.GitLog, keymap.GitBranches, keymap.GitPull, keymap.GitPush, keymap.GitFetch, keymap.GitAmend, keymap.GitJoin)...)
	}
	if len(m.rows) == 0 || m.current().entry.Conflicted {
		return hints
	}
	if m.status.Operation != "" {
		return append(hints, m.Keys.HintsFor(keymap.GitStage, keymap.GitStageHunk, keymap.GitStageAll, keymap.GitDiscard, keymap.GitCommit)...)
	}
	return append(hints, m.Keys.Hints(keymap.Git)...)
}
