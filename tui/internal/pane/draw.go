package pane

import (
	"strings"

	"kazma/core/visible"
	"kazma/tui/theme"
)

// Rule draws a line across a pane, with a styled label if one is given.
func Rule(t *theme.Theme, label string, width int) string {
	if label != "" {
		label = t.Border.Render("─ ") + label + " "
	}
	return t.Fit(label+t.Border.Render(strings.Repeat("─", max(width-t.Width(label), 0))), width)
}

// Split puts two blocks of one height side by side, with a line between them.
func Split(t *theme.Theme, left, right []string) []string {
	line := make([]string, len(left))
	for i := range line {
		line[i] = t.Border.Render("│")
	}
	return theme.Beside(left, line, right)
}

// Highlighted makes text safe to draw in one row, and highlights each
// character for whose offset highlighted returns true.
func Highlighted(t *theme.Theme, text string, base theme.Style, highlighted func(offset int) bool) string {
	var out strings.Builder
	for from := 0; from < len(text); {
		to, style := from, base
		for to < len(text) && highlighted(to) == highlighted(from) {
			n, _ := visible.Next(text[to:])
			to += n
		}
		if highlighted(from) {
			style = t.Warning.With(theme.Bold | theme.Underline)
		}
		out.WriteString(style.Render(visible.Line(text[from:to])))
		from = to
	}
	return out.String()
}

// WrapWithSign wraps text into styled lines of a bar, after a one-cell sign.
func WrapWithSign(t *theme.Theme, style theme.Style, sign, text string, width int) []string {
	lines := t.Wrap(visible.Text(text), width-3)
	for i, line := range lines {
		lines[i] = style.Render(" " + sign + " " + line)
		sign = " "
	}
	return lines
}

// EmptyState fills an empty pane with a headline and what to do next, both safe to draw.
func (e *Env) EmptyState(width, height int, headline string, paragraphs ...string) []string {
	var lines []string
	style := e.Theme.Strong
	for _, text := range append([]string{headline}, paragraphs...) {
		for _, line := range e.Theme.Wrap(text, width-2) {
			lines = append(lines, style.Render(line))
		}
		style = e.Theme.Muted
	}
	return e.Theme.Center(lines, width, height)
}
