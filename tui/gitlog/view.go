package gitlog

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"kazma/core/visible"
	"kazma/gitread"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// Title implements pane.Pane. It says which commits are listed.
func (l *Log) Title() string {
	name := "Log"
	var remarks []string
	if l.filter.Path != "" {
		name = "History"
		remarks = append(remarks, l.Theme.Tail(visible.Line(l.filter.Path), l.Width/3))
	}
	if l.filter.AllBranches {
		remarks = append(remarks, "all branches")
	}
	if l.filter.Search != "" {
		remarks = append(remarks, "“"+l.Theme.Shorten(visible.Line(l.filter.Search), 24)+"”")
	}
	switch first, last := l.selectedRange(); {
	case l.Count == 0:
	case l.anchor != "":
		remarks = append(remarks, pane.Plural(last-first+1, "commit")+" selected")
	case l.more:
		remarks = append(remarks, fmt.Sprintf("%d of %d+", l.List.Index()+1, l.Count))
	default:
		remarks = append(remarks, fmt.Sprintf("%d of %d", l.List.Index()+1, l.Count))
	}
	return l.Heading(name, strings.Join(remarks, " · "))
}

// Hints implements pane.Hinter.
func (l *Log) Hints() []keymap.Hint {
	hints := l.HintsWith(keymap.Log)
	for i, hint := range hints {
		if hint.Key == l.Keys.Key(keymap.LogAllBranches) && l.filter.AllBranches {
			hints[i].Text = "this branch"
		}
	}
	return hints
}

// entry draws a commit's row: its id, the graph, its refs and subject, and on the right its author and age.
func (l *Log) entry(i, width int) []string {
	t, commit := l.Theme, l.commits[i]
	sign := " "
	if first, last := l.selectedRange(); l.anchor != "" && first <= i && i <= last {
		sign = t.Accent.Render("▌")
	}
	left := sign + t.Warning.Render(fmt.Sprintf("%.7s ", commit.ID)) + l.drawGraph(i, width/4) + l.drawRefs(commit.Refs, width/3)
	authorWidth := min(width/6, 18)
	author := t.Fit(t.Shorten(visible.Line(commit.Author), authorWidth), authorWidth)
	right := t.Muted.Render(fmt.Sprintf(" %s %4s ", author, pane.Age(l.Now, commit.Time)))
	subject := t.Shorten(visible.Line(commit.Subject), width-t.Width(left)-t.Width(right))
	return []string{t.Spread(left+subject, right, width)}
}

// drawGraph colours a row of the graph by lane. It is as wide as the widest row in view, so that the subjects line up.
func (l *Log) drawGraph(i, most int) string {
	if l.rows == nil {
		return ""
	}
	t, width := l.Theme, 0
	first, end := l.List.Visible()
	for _, row := range l.rows[first:end] {
		width = max(width, utf8.RuneCountInString(row))
	}
	width = min(width, most)
	colours := []theme.Style{t.Accent, t.Success, t.Keyword, t.Warning, t.Type, t.Error}
	var drawn strings.Builder
	for cell, piece := range []rune(l.rows[i]) {
		drawn.WriteString(colours[(cell+1)/2%len(colours)].Render(string(piece)))
	}
	return t.Fit(drawn.String(), width)
}

// drawRefs names as many refs as fit, and counts the rest.
func (l *Log) drawRefs(refs []gitread.Ref, most int) string {
	t := l.Theme
	styles := [...]theme.Style{gitread.CurrentRef: t.Accent.With(theme.Bold), gitread.BranchRef: t.Success, gitread.RemoteRef: t.Error, gitread.TagRef: t.Warning}
	var names []string
	for i, ref := range refs {
		name := visible.Line(ref.Name)
		switch {
		case ref.Kind == gitread.TagRef:
			name = "tag: " + name
		case ref.Kind == gitread.CurrentRef && name != "HEAD":
			name = "*" + name
		}
		if i > 0 && t.Width(name) > most {
			names = append(names, t.Muted.Render(fmt.Sprintf("+%d", len(refs)-i)))
			break
		}
		names = append(names, styles[ref.Kind].Render(t.Shorten(name, most)))
		most -= t.Width(name) + len(", ")
	}
	if len(names) == 0 {
		return ""
	}
	return t.Muted.Render("(") + strings.Join(names, t.Muted.Render(", ")) + t.Muted.Render(") ")
}
