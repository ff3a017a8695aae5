package language

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"kazma/core/lsp"
	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
)

func (m *Model) check(path string) {
	text, err := m.text(path)
	if err != nil {
		return
	}
	if m.files[path] == nil {
		m.files[path] = &file{}
		m.offerServer(path)
	}
	f := m.files[path]
	f.checking.Go(m.Env, func(ctx context.Context) func() {
		found, err := m.Workspace.Language.Diagnostics(ctx, path, text)
		return func() {
			// If the text has changed since the request, another check will follow.
			if now, _ := m.text(path); err != nil || !bytes.Equal(now, text) {
				return
			}
			marks := make([]pane.Diagnostic, len(found.Value))
			for i, d := range found.Value {
				marks[i] = pane.Diagnostic{Line: d.Line, Column: d.Column, EndLine: d.EndLine, EndColumn: d.EndColumn, Severity: severity(d), Message: d.Message}
			}
			f.found = found
			m.editor.SetDiagnostics(path, marks)
		}
	})
}

func severity(d lsp.Diagnostic) pane.Severity {
	return map[string]pane.Severity{"error": pane.SeverityError, "warning": pane.SeverityWarning, "info": pane.SeverityInfo}[d.Severity]
}

// Summary counts a file's problems for the status line, or is empty.
func (m *Model) Summary(path string) string {
	if f := m.files[path]; f != nil && len(f.found.Value) > 0 {
		return pane.Plural(len(f.found.Value), "problem")
	}
	return ""
}

// Problems lists the problems of the open files, and the places in the latest output.
func (m *Model) Problems() {
	var items []pane.Item
	for _, path := range m.editor.Paths() {
		conflicts := m.editor.ConflictLines(path)
		for _, line := range conflicts {
			items = append(items, m.item("merge conflict", lsp.Place{Path: path, Line: line}))
		}
		if f := m.files[path]; f != nil && len(conflicts) == 0 {
			for _, d := range f.found.Value {
				label := d.Severity + ": " + strings.Join(strings.Fields(d.Message), " ")
				items = append(items, m.item(label, lsp.Place{Path: path, Line: d.Line, Column: d.Column}))
			}
		}
	}
	if list := m.Hits.Places(); list != nil {
		for _, p := range list.Items {
			item := m.item(strings.Join(strings.Fields(p.Text), " "), lsp.Place{Path: p.Path, Line: p.Line})
			item.Do = func() { m.Hits.OpenPlace(list, p.Location) }
			items = append(items, item)
		}
	}
	if len(items) > 0 {
		m.Pick("Problems", "Narrow the list", items, nil)
		return
	}
	if m.cursor().Path == "" {
		m.Notify("Open a file first")
		return
	}
	m.Focus(keymap.Editor)
	ask(m, func(ctx context.Context, q lsp.Question) (lsp.Answer[[]lsp.Diagnostic], error) {
		return m.Workspace.Language.Diagnostics(ctx, q.Path, q.Text)
	}, func(_ lsp.Question, found lsp.Answer[[]lsp.Diagnostic]) {
		if len(found.Value) == 0 {
			m.Notify("%s", cmp.Or(found.Note, "No problems in the open files"))
		} else {
			m.Open(pane.Location{Path: m.cursor().Path, Line: found.Value[0].Line, Column: found.Value[0].Column})
		}
	})
}
