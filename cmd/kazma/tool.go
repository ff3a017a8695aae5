package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/patch"
)

func (a *app) toolCommand() *cobra.Command {
	var noWait bool
	var names, safe, danger []string
	for _, tool := range ide.Catalog() {
		names = append(names, tool.Name)
		if tool.Safe {
			safe = append(safe, tool.Name)
		} else {
			danger = append(danger, tool.Name)
		}
	}
	cmd := &cobra.Command{
		Use:   "tool NAME JSON|-",
		Short: "Call one tool as an agent would, and print a result",
		Long: "Calls one tool with a JSON object of arguments, given here or on stdin.\n\nThese answer at once:\n  " +
			strings.Join(safe, "\n  ") + "\n\nThese make a card, and wait for its decision:\n  " + strings.Join(danger, "\n  "),
		Example: `  kazma tool file_read '{"path": "README.md", "limit": 5}'
  kazma tool file_write '{"path": "hello.txt", "content": "hello\n"}' --no-wait
  kazma tool shell_exec '{"command": "go test ./..."}'`,
		Args:      argCount(1, 2),
		ValidArgs: names,
		RunE: a.printsResults(a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) (err error) {
			arguments := []byte(append(args, "{}")[1])
			if string(arguments) == "-" {
				// A JSON escape can take six bytes for one byte of text.
				arguments, err = a.input(ctx, "-", 6*w.Config().Limits.PatchBytes)
				if err != nil {
					return err
				}
				arguments, _ = patch.Decode(arguments)
			}
			caller := ide.Caller{Source: "tool"}
			result := w.Tools.Call(ctx, caller, args[0], arguments)
			if !noWait {
				result = a.wait(ctx, w, caller, result)
			}
			return a.result(result)
		})),
	}
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "return at once with the pending card")
	return cmd
}
