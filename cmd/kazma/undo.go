package main

import (
	"context"

	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undo [CARD]",
		Short: "Take back one card's change, and keep every later edit",
		Long: `Takes back what one card changed, merged three ways so that later edits survive.
On a conflict nothing is written. With no card named it takes the newest one that
changed files and is not undone, and skips your own saves: repeat it to walk back.
If another program may have made some of a command's changes, name the card.`,
		Example: `  kazma undo
  kazma undo 7`,
		Args: argCount(0, 1),
		RunE: a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			return a.result(w.Checkpoints.Undo(ctx, id))
		}),
	}
}
