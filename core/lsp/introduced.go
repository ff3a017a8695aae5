package lsp

import (
	"context"
	"slices"
)

// Serves reports whether a language server is turned on for any of the files.
func (e *Engine) Serves(ctx context.Context, paths []string) bool {
	allowed, _ := e.options.Allowed(ctx) // if the store fails, the caller's other calls report that
	return e.options.Config.LSP.Enabled && len(allowed) > 0 && slices.ContainsFunc(paths, func(path string) bool {
		return slices.ContainsFunc(e.candidates(path), func(server string) bool { return slices.Contains(allowed, server) })
	})
}

// Introduced returns the errors that a file's language server finds after an edit and did not find
// before it. It returns none if no server is turned on. Errors are compared by their messages, because
// an edit moves lines. Before is nil for a new file.
func (e *Engine) Introduced(ctx context.Context, path string, before, after []byte) ([]Diagnostic, error) {
	c, s, err := e.prepare(ctx, Question{path, after, 1, 1})
	if s == nil {
		return nil, err
	}
	return askServer(ctx, s, "diagnostics", path, func(ctx context.Context) ([]Diagnostic, error) {
		found, err := s.diagnostics(ctx, c)
		found = slices.DeleteFunc(found, func(d Diagnostic) bool { return d.Severity != "error" })
		if len(found) == 0 || before == nil {
			return found, err
		}
		defer s.markChanged([]string{path}) // so that the server drops the text from before the edit
		c.text = before
		earlier, err := s.diagnostics(ctx, c)
		had := map[string]int{}
		for _, d := range earlier {
			had[d.Message]++
		}
		return slices.DeleteFunc(found, func(d Diagnostic) bool {
			had[d.Message]--
			return had[d.Message] >= 0
		}), err
	})
}
