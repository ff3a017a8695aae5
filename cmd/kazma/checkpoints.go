package main

import (
	"context"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/review"
)

func (a *app) checkpointsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "checkpoints",
		Short: "List, review and restore what files were before each change",
		Long:  "A checkpoint is taken before every card, save, undo and restore, and has the id of its card.",
		Example: `  kazma checkpoints
  kazma checkpoints review 7
  kazma checkpoints restore 7 --file cart.go --hunk 2`,
		Args: noSubcommand,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			cards, err := w.Checkpoints.List(ctx, 0)
			if err != nil {
				return err
			}
			return table(a, cards, "ID TAKEN STATUS FILES BEFORE", "No checkpoints yet. One is taken before every change.", func(c ide.Card) []string {
				return []string{c.ID.String(), formatTime(c.Decided), review.State(c), english.Plural(c.Changed, "file", ""), c.Summary}
			})
		}),
	}
	cmd.AddCommand(a.checkpointsReview(), a.checkpointsRestore())
	return cmd
}

func (a *app) checkpointsReview() *cobra.Command {
	return &cobra.Command{
		Use:     "review ID",
		Short:   "Show what differs now from a checkpoint, with hunks numbered in each file",
		Example: "  kazma checkpoints review 7",
		Args:    argCount(1, 1),
		RunE: a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			diffs, err := w.Checkpoints.Review(ctx, id)
			if err != nil {
				return err
			}
			type file struct {
				ide.Diff
				Patch string `json:"diff"`
			}
			files := make([]file, len(diffs))
			for i, diff := range diffs {
				files[i] = file{diff, diff.Text()}
			}
			if len(diffs) == 0 {
				return a.show(files, "Nothing differs from checkpoint "+id.String()+".")
			}
			return a.show(files, "# revision "+diffs[0].Revision+"\n"+ide.DiffText(diffs))
		}),
	}
}

func (a *app) checkpointsRestore() *cobra.Command {
	var part ide.HunkRef
	cmd := &cobra.Command{
		Use:   "restore ID",
		Short: "Put back all of a checkpoint, one file or one hunk",
		Example: `  kazma checkpoints restore 7
  kazma checkpoints restore 7 --file cart.go --hunk 2`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("hunk") && (part.Path == "" || part.Number < 1) {
				return usagef("hunks are numbered from 1 in each file; give --file too, and a number that `kazma checkpoints review` shows")
			}
			if cmd.Flags().Changed("file") && part.Path == "" {
				return usagef("--file is empty; name a file, or leave it out to restore all")
			}
			return argCount(1, 1)(cmd, args)
		},
		RunE: a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			return a.result(w.Checkpoints.Restore(ctx, id, part))
		}),
	}
	cmd.Flags().StringVar(&part.Path, "file", "", "restore only `PATH`, relative to the workspace root")
	cmd.Flags().IntVar(&part.Number, "hunk", 0, "restore only hunk `N` of that file")
	revisionFlag(cmd, &part.Revision, "refuse if what checkpoints review showed as this `REVISION` has changed")
	return cmd
}
