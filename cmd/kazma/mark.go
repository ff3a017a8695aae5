package main

import (
	"context"

	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) markCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "mark",
		Short: "Record the working tree, so that kazma review shows only what changes after this",
		Long: `The mark stays until you set another or clear it, whatever is committed meanwhile.
It needs no git.`,
		Example: `  kazma mark
  kazma mark --clear`,
		Args: argCount(0, 0),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			if remove {
				return a.clearMark(ctx, w)
			}
			if err := w.Reviews.Mark(ctx, cliActor); err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: "Marked the working tree. `kazma review` shows what changes from now on."})
		}),
	}
	cmd.Flags().BoolVar(&remove, "clear", false, "remove the mark, so that kazma review compares with HEAD again")
	return cmd
}

func (a *app) clearMark(ctx context.Context, w *ide.Workspace) error {
	found, err := w.Reviews.ClearMark(ctx, cliActor)
	if err != nil {
		return err
	}
	if !found {
		return a.result(ide.Result{Status: ide.OK, Output: "There is no mark."})
	}
	return a.result(ide.Result{Status: ide.OK, Output: "Removed the mark."})
}
