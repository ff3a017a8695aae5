package ide

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/internal/store"
	"kazma/core/lsp"
	"kazma/core/patch"
	"kazma/index"
)

// Diagnose names, for each file, the first syntax error that it did not have before.
func (b *tree) Diagnose(changes changeset.Set) []string {
	if !b.config.LSP.Enabled {
		return nil
	}
	problems := make([]string, len(changes))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range changes {
		if c.After.IsRegular() && int64(len(c.After.Data)) <= b.config.Limits.ParseBytes {
			group.Go(func() error {
				problems[i] = newSyntaxError(c)
				return nil
			})
		}
	}
	_ = group.Wait() // none of them fails
	return slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
}

// withServerErrors adds to an applied card's result the errors that a language
// server now finds in its files. The proposer asks, so that nobody else waits.
func (t Tools) withServerErrors(ctx context.Context, result Result) Result {
	if result.Status != OK || result.ExitCode != nil || !t.tree.language.Serves(ctx, result.Files) {
		return result
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(t.config.LSP.TimeoutSeconds)*time.Second)
	defer cancel()
	changes, err := t.space.Changes(ctx, result.Card, store.Checkpointed)
	var lines []string
	for _, c := range changes {
		if !c.After.IsRegular() || c.After.IsBlob() || !t.tree.language.Serves(ctx, []string{c.Path}) {
			continue
		}
		before, _ := patch.Decode(c.Before.Content())
		after, _ := patch.Decode(c.After.Data)
		var found []lsp.Diagnostic
		found, err = t.tree.language.Introduced(ctx, c.Path, before, after)
		if err != nil {
			break
		}
		for _, d := range found {
			lines = append(lines, fmt.Sprintf("New error at %s:%d:%d: %s", c.Path, d.Line, d.Column, d.Message))
		}
	}
	const most = 20
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("There are %d more.", len(lines)-most))
	}
	if err != nil {
		lines = append(lines, "The language server has not checked every file ("+err.Error()+"); ask the lsp tool for diagnostics.")
	}
	result.Output = strings.Join(slices.Insert(lines, 0, result.Output), "\n")
	return result
}

// newSyntaxError compares errors by their messages, since an edit moves lines.
func newSyntaxError(c changeset.Change) string {
	after, _ := index.SyntaxErrors(c.Path, c.After.Data)
	if len(after) == 0 {
		return ""
	}
	had := map[string]int{}
	if c.Before.IsRegular() {
		before, _ := index.SyntaxErrors(c.Source(), c.Before.Data)
		for _, e := range before {
			had[e.Message]++
		}
	}
	for _, e := range after {
		had[e.Message]--
		if had[e.Message] < 0 {
			return fmt.Sprintf("New syntax error at %s:%d:%d: %s", c.Path, e.Line, e.Column, e.Message)
		}
	}
	return ""
}
