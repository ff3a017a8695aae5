package editor

import (
	"strings"

	"kazma/core/visible"
	"kazma/tui/editor/internal/edit"
	"kazma/tui/internal/pane"
	"kazma/tui/internal/rope"
	"kazma/tui/theme"
)

// diagnostic is a pane.Diagnostic with its range as offsets, and a message that is safe to draw.
type diagnostic struct {
	from, to int
	severity pane.Severity
	message  string
}

func (d diagnostic) styleAndSign(t *theme.Theme) (style theme.Style, sign string) {
	switch d.severity {
	case pane.SeverityError:
		return t.Error, "●"
	case pane.SeverityWarning:
		return t.Warning, "▲"
	}
	return t.Accent, "·"
}

// diagnostics are the problems found in one document.
type diagnostics []diagnostic

// track moves the diagnostics with the text that they refer to.
func (all diagnostics) track(c edit.Change) {
	for i, d := range all {
		all[i].from = edit.Map(d.from, c)
		all[i].to = edit.Map(d.to, c)
	}
}

// worstOn returns the most severe diagnostic that starts on a line.
func (all diagnostics) worstOn(line rope.Line) (worst diagnostic, found bool) {
	for _, d := range all {
		if d.from >= line.Start && d.from <= line.End && (!found || d.severity < worst.severity) {
			worst = d
			found = true
		}
	}
	return worst, found
}

// shownDiagnostics returns none while the text has merge conflicts, because their markers would be reported as errors.
func (d *Document) shownDiagnostics() diagnostics {
	if len(d.conflicts()) > 0 {
		return nil
	}
	return d.diagnostics
}

// SetDiagnostics replaces the diagnostics of an open file. They move with the text as it is edited.
func (m *Model) SetDiagnostics(path string, found []pane.Diagnostic) {
	d := m.file(path)
	if d == nil {
		return
	}
	d.diagnostics = d.diagnostics[:0]
	for _, diag := range found {
		from := edit.Offset(d.Text(), diag.Line-1, diag.Column-1)
		to := edit.Offset(d.Text(), diag.EndLine-1, diag.EndColumn-1)
		if to <= from {
			_, to = edit.WordAt(d.Text(), from)
		}
		message := visible.Line(strings.Join(strings.Fields(diag.Message), " "))
		d.diagnostics = append(d.diagnostics, diagnostic{from, to, diag.Severity, message})
	}
}
