package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/tui/theme"
)

// drawSettings is everything besides the entry itself that affects how an entry is drawn.
type drawSettings struct {
	width    int
	palette  theme.Palette
	method   ansi.Method
	selected bool
}

// rows returns the rows of an entry, drawing them only if something has changed.
func (m *Model) rows(index int) []string {
	e := m.transcript.entries[index]
	now := drawSettings{m.Width, m.Theme.Palette, m.Theme.Method, e == m.transcript.selected}
	if e.drawnWith != now {
		e.text.Invalidate()
	} else if !e.stale {
		return e.rows
	}
	e.drawnWith = now
	e.stale = false
	e.rows = e.rows[:0]
	if index > 0 && (e.kind == agent.Asked || e.worker != nil) {
		e.rows = append(e.rows, theme.Spaces(m.Width))
	}
	e.rows = append(e.rows, m.drawEntry(e)...)
	if now.selected {
		e.rows[0] = theme.Fill(e.rows[0], m.Theme.Selected)
	}
	return e.rows
}

func (m *Model) drawEntry(e *entry) []string {
	t := m.Theme
	plain := func(sign string, signStyle, style theme.Style) []string {
		return m.indented(signStyle.Render(sign), e.text.String(), style)
	}
	answer := func() []string {
		return m.renderer.Indent("   ", "   ", m.Width, func(width int) []string { return m.renderer.Rows(&e.text, width) })
	}
	switch {
	case e.worker != nil:
		style := t.Success
		if e.worker.State != string(agent.Finished) {
			style = t.Warning
		}
		head := t.Fit(" "+style.Render("◆ "+e.worker.Name+" "+strings.ReplaceAll(e.worker.State, "_", " "))+" "+t.Muted.Render(visible.Line(e.worker.Task)), m.Width)
		if e.text.String() == "" {
			return []string{head}
		}
		return append([]string{head}, answer()...)
	case e.kind == agent.Text:
		return answer()
	case e.kind == agent.Asked:
		return plain(">", t.Accent.With(theme.Bold), t.Strong)
	case e.kind == agent.Noticed:
		return plain("•", t.Muted, t.Muted)
	case e.kind == turnEnded:
		return plain("◆", t.Accent, t.Accent)
	case e.kind == agent.Done:
		return plain("✗", t.Error, t.Error)
	case e.kind == agent.Thought && e.unfolded:
		return plain("▾", t.Muted, t.Muted.With(theme.Italic))
	case e.kind == agent.Thought:
		text := strings.TrimSpace(e.text.String())
		latest := t.Tail(visible.Line(text[max(strings.LastIndexByte(text, '\n')+1, len(text)-4*m.Width):]), m.Width-13)
		return []string{t.Fit(t.Muted.Render(" ▸ thought  ")+t.Muted.With(theme.Italic).Render(latest), m.Width)}
	case e.kind == agent.Called:
		return m.drawCall(e)
	}
	return plain(" ", theme.Style{}, theme.Style{})
}

// indented wraps plain text after a styled sign of one cell.
func (m *Model) indented(sign, text string, style theme.Style) []string {
	return m.renderer.Indent(" "+sign+" ", "   ", m.Width, func(width int) []string { return m.renderer.Plain(text, style, width) })
}

func (m *Model) drawCall(e *entry) []string {
	t := m.Theme
	style, state := t.Muted, "…"
	title := e.call.Title
	switch {
	case e.result == nil && e.card != 0:
		style = t.Warning.With(theme.Bold)
		state = "in the queue"
	case e.result == nil:
	case e.result.Status == ide.OK && e.result.Hunks > 0:
		style = t.Warning
		state = fmt.Sprintf("✓ %d of %d", e.result.Taken, e.result.Hunks)
		title = e.call.Tool + " " + strings.Join(e.result.Files, " ")
	case e.result.Status == ide.OK:
		style = t.Success
		state = "✓"
	case e.result.Status == ide.Rejected:
		style = t.Warning
		state = "rejected"
	default:
		first, _, _ := strings.Cut(e.result.Error, "\n")
		style = t.Error
		state = "✗ " + t.Shorten(visible.Line(first), m.Width/2)
	}
	if e.card != 0 {
		state = fmt.Sprintf("card %s %s", e.card, state)
	}
	sign := " ▸ "
	if e.unfolded {
		sign = " ▾ "
	}
	title = t.Shorten(visible.Line(title), m.Width-t.Width(state)-5)
	rows := []string{t.Fit(t.Muted.Render(sign+title)+" "+style.Render(state), m.Width)}
	if !e.unfolded {
		return rows
	}
	var args bytes.Buffer
	if json.Indent(&args, e.call.Args, "", "  ") == nil {
		rows = append(rows, m.indented(" ", m.Workspace.Tools.Clip(args.String()), t.Muted)...)
	}
	if e.result != nil {
		said := strings.TrimSpace(e.result.Error + "\n" + e.result.Output)
		rows = append(rows, m.indented(" ", m.Workspace.Tools.Clip(cmp.Or(said, "(no output)")), theme.Style{})...)
	}
	return rows
}
