package tree

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/core/internal/notebook"
	"kazma/core/patch"
	"kazma/index"
)

// Diagnose names, for each file, the first syntax error that it did not have before.
func (t *Tree) Diagnose(changes changeset.Set) []string {
	if !t.options.Config.LSP.Enabled {
		return nil
	}
	problems := make([]string, len(changes))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range changes {
		// A notebook is large because of its plots, which are not parsed as code.
		if c.After.IsRegular() && !c.After.IsBlob() && (int64(len(c.After.Data)) <= t.options.Config.Limits.ParseBytes || notebook.Named(c.Path)) {
			group.Go(func() error {
				problems[i] = newSyntaxError(c)
				return nil
			})
		}
	}
	_ = group.Wait() // none of them fails
	return slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
}

// newSyntaxError compares errors by their messages, since an edit moves lines.
func newSyntaxError(c changeset.Change) string {
	if c.From == "" && c.Before.IsRegular() && index.AddsNoSyntaxErrors(c.Path, c.Before.Data, c.After.Data) {
		return ""
	}
	after := syntaxErrors(c.Path, c.After.Data)
	if len(after) == 0 {
		return ""
	}
	had := map[string]int{}
	if c.Before.IsRegular() {
		before := syntaxErrors(c.Source(), c.Before.Data)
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

func syntaxErrors(name string, data []byte) []index.SyntaxError {
	if notebook.Named(name) {
		text, _ := patch.Decode(data)
		return notebook.SyntaxErrors(text)
	}
	errs, _ := index.SyntaxErrors(name, data)
	return errs
}
