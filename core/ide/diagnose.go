package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kazma/core/internal/store"
	"kazma/core/lsp"
	"kazma/core/patch"
)

// withServerErrors adds to an applied card's result the errors that a language server now finds in its
// files. It runs in the proposer's process, so that the user who accepts the card does not wait for
// the server.
func (t Tools) withServerErrors(ctx context.Context, caller Caller, result Result) Result {
	if result.Status != OK || result.ExitCode != nil || !t.tree.Language().Serves(ctx, result.Files) {
		return result
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(t.config.LSP.TimeoutSeconds)*time.Second)
	defer cancel()
	changes, err := t.space.Changes(ctx, result.Card, store.Checkpointed)
	var lines []string
	for _, c := range changes {
		if !c.After.IsRegular() || c.After.IsBlob() || !t.tree.Language().Serves(ctx, []string{c.Path}) {
			continue
		}
		before, _ := patch.Decode(c.Before.Content())
		after, _ := patch.Decode(c.After.Data)
		var found []lsp.Diagnostic
		found, err = t.tree.Language().Introduced(ctx, c.Path, before, after)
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
		next := "; ask the lsp tool for diagnostics."
		if caller.Person {
			next = "."
		}
		lines = append(lines, "The language server has not checked every file ("+err.Error()+")"+next)
	}
	result.Output = strings.Join(slices.Insert(lines, 0, result.Output), "\n")
	return result
}
