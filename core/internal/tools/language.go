package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kazma/core/lsp"
	"kazma/core/patch"
	"kazma/core/workspace"
)

type languageArgs struct {
	Op     string `json:"op" jsonschema:"hover, definition, references, completion or diagnostics"`
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty" jsonschema:"from 1"`
	Column int    `json:"column,omitempty" jsonschema:"from 1"`
}

func language(ctx context.Context, c *call, args languageArgs) (string, error) {
	if !c.config.LSP.Enabled {
		return "", lsp.ErrOff
	}
	target, err := c.guard.Resolve(args.Path, workspace.Read)
	if err != nil {
		return "", err
	}
	if err := c.checkRead(args.Path); err != nil {
		return "", err
	}
	raw, err := c.guard.ReadFile(target.Name)
	if err != nil {
		return "", err
	}
	if patch.IsBinary(raw) {
		return "", errors.New(target.Name + " is a binary file; name a source file")
	}
	text, _ := patch.Decode(raw)
	engine := c.tree.Language()
	q := lsp.Question{Path: target.Name, Text: text, Line: args.Line, Column: cmp.Or(args.Column, 1)}
	withheld := c.secretFiles()
	place := func(p lsp.Place) string {
		if withheld.has(p.Path) {
			p.Text = "[a line of a secret file, left out]"
		}
		return fmt.Sprintf("%s:%d:%d: %s", p.Path, p.Line, p.Column, p.Text)
	}
	switch args.Op {
	case "hover":
		found, err := engine.Hover(ctx, q)
		return noted(found.Value, found.Note, "Nothing is known of that place."), err
	case "definition":
		found, err := engine.Definition(ctx, q)
		return listed(found, "No definition found.", place), err
	case "references":
		found, err := engine.References(ctx, q)
		return listed(found, "No references found.", place), err
	case "completion", "complete":
		found, err := engine.Complete(ctx, q)
		return listed(found, "No completions.", func(c lsp.Completion) string { return strings.TrimSpace(c.Label + "\t" + c.Detail) }), err
	case "diagnostics":
		found, err := engine.Diagnostics(ctx, q.Path, text)
		return listed(found, "No problems found.", func(d lsp.Diagnostic) string {
			return fmt.Sprintf("%s:%d:%d: %s: %s", q.Path, d.Line, d.Column, d.Severity, d.Message)
		}), err
	}
	return "", fmt.Errorf("the op is %q; it must be hover, definition, references, completion or diagnostics", args.Op)
}

func listed[T any](found lsp.Answer[[]T], none string, line func(T) string) string {
	lines := make([]string, len(found.Value))
	for i, item := range found.Value {
		lines[i] = line(item)
	}
	return noted(strings.Join(lines, "\n"), found.Note, none)
}

func noted(text, note, none string) string {
	if note == "" {
		return cmp.Or(text, none)
	}
	return strings.TrimPrefix(text+"\n["+note+"]", "\n")
}
