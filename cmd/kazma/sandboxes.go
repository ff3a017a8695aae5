package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) sandboxesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sandboxes",
		Short: "List and remove sandboxes",
		Long:  "A sandbox is removed by itself once nothing in it is undecided and nobody uses it.",
		Example: `  kazma sandboxes
  kazma sandboxes remove claude`,
		Args: noSubcommand,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			list, err := w.Sandboxes.List(ctx)
			if err != nil {
				return err
			}
			w.Sandboxes.Measure(list)
			const none = "No sandboxes. `kazma run -- PROGRAM` and `kazma ask --mode sandbox` make one."
			return table(a, list, "NAME STATE CARD SIZE TITLE", none, func(s ide.SandboxInfo) []string {
				card := "-"
				if s.Card != 0 {
					card = s.Card.String()
				}
				return []string{s.Name, string(s.State), card, humanize.IBytes(uint64(s.Bytes)), s.Title}
			})
		}),
	}
	cmd.AddCommand(a.sandboxesRemove(), a.sandboxesClean())
	return cmd
}

func (a *app) sandboxesRemove() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:               "remove NAME",
		Short:             "Remove a sandbox",
		Long:              "Asks first if the sandbox has undecided work. Its card is then withdrawn, and `kazma cards repropose` can bring the work back.",
		Example:           "  kazma sandboxes remove claude",
		Args:              argCount(1, 1),
		ValidArgsFunction: a.completeSandboxes,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			err := w.Sandboxes.Remove(ctx, args[0], yes, cliActor)
			if errors.Is(err, ide.ErrUndecided) {
				if !isTerminal(a.stdin) {
					return fmt.Errorf("%w; decide on it first, or pass --yes to remove the sandbox all the same", err)
				}
				if !a.confirm(ctx, err.Error()+". Remove it all the same?") {
					return exitStatus(exitRejected)
				}
				err = w.Sandboxes.Remove(ctx, args[0], true, cliActor)
			}
			if err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: "Removed the sandbox " + args[0]})
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "remove it even if it has undecided work")
	return cmd
}

func (a *app) sandboxesClean() *cobra.Command {
	return &cobra.Command{
		Use:     "clean",
		Short:   "Remove the spare copy that makes the next sandbox of a large workspace quick",
		Example: "  kazma sandboxes clean",
		Args:    argCount(0, 0),
		RunE: a.inWorkspace(func(_ context.Context, w *ide.Workspace, _ []string) error {
			freed, err := w.Sandboxes.RemoveSpare()
			if err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: "Freed " + humanize.IBytes(uint64(freed))})
		}),
	}
}

func (a *app) completeSandboxes(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	list := a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
		all, err := w.Sandboxes.List(ctx)
		for _, s := range all {
			names = append(names, s.Name)
		}
		return err
	})
	_ = list(cmd, nil) // then there is nothing to offer
	return names, cobra.ShellCompDirectiveNoFileComp
}
