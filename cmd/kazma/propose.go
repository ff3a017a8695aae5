package main

import (
	"context"

	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) proposeCommand() *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use:   "propose [FILE|-]",
		Short: "Turn a diff into one card, and print its id",
		Long: `Turns a unified diff, a format-patch mail or a "*** Begin Patch" envelope into
one card. Nothing is written until the card is accepted.`,
		Example: `  kazma propose fix.diff
  git diff main feature | kazma propose --wait`,
		Args: argCount(0, 1),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			if len(args) == 0 && isTerminal(a.stdin) {
				return usagef("no diff is given; name a file, or pipe one in")
			}
			diff, err := a.input(ctx, append(args, "-")[0], w.Config().Limits.PatchBytes)
			if err != nil {
				return err
			}
			caller := ide.Caller{Source: "propose", Person: true}
			result := w.Tools.Propose(ctx, caller, diff)
			if result.Status == ide.Pending && !a.json {
				a.printText(result.Card.String())
				if !wait {
					return nil
				}
			}
			if wait {
				result = a.wait(ctx, w, caller, result)
			}
			return a.result(result)
		}),
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the decision, and exit with 3 if it is a rejection")
	return cmd
}
