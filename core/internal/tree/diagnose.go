package tree

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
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
		if c.After.IsRegular() && int64(len(c.After.Data)) <= t.options.Config.Limits.ParseBytes {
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
