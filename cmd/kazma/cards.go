package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) cardsCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "cards",
		Short: "List, show and decide cards",
		Example: `  kazma cards
  kazma cards show 7
  kazma cards accept 7 --hunks 1,3
  kazma cards reject 7 --reason "keep the old name"`,
		Args: noSubcommand,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			list := w.Cards
			if all {
				list = w.Proposals
			}
			cards, err := list(ctx)
			if err != nil {
				return err
			}
			return table(a, cards, "ID STATUS TOOL SOURCE SUMMARY", "No cards. `kazma propose FILE` makes one of a diff.", func(c ide.Card) []string {
				return []string{c.ID.String(), cardStatus(c), c.Tool, c.Source, c.Summary}
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list decided cards too")
	cmd.AddCommand(a.cardsShow(), a.cardsAccept(), a.cardsReject(), a.cardsCancel())
	return cmd
}

func cardStatus(c ide.Card) string {
	if c.UndoneBy != 0 {
		return "undone"
	}
	return string(c.Status)
}

func (a *app) cardsShow() *cobra.Command {
	return &cobra.Command{
		Use:     "show ID",
		Short:   "Show one card in full, with its hunks numbered",
		Example: "  kazma cards show 7",
		Args:    takes(1, 1),
		RunE: a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			detail, err := w.Card(ctx, id)
			if err != nil {
				return err
			}
			forecast, err := w.Forecast(ctx, id, ide.Decision{})
			if err != nil {
				return err
			}
			ahead := slices.Clone(forecast.Problems)
			if len(forecast.Merged) > 0 {
				ahead = append(ahead, "Changed while the card waited, and will be merged: "+strings.Join(forecast.Merged, ", "))
			}
			for _, conflict := range forecast.Conflicts {
				ahead = append(ahead, "Cannot be accepted whole: "+conflict)
			}
			return a.show(struct {
				ide.Detail
				Diff     string       `json:"diff,omitempty"`
				Forecast ide.Forecast `json:"forecast,omitzero"`
			}{detail, ide.DiffText(slices.Concat(detail.Diffs, detail.Effects)), forecast}, strings.TrimRight(detail.Text()+"\n"+strings.Join(ahead, "\n"), "\n"))
		}),
	}
}

func (a *app) cardsAccept() *cobra.Command {
	decision := ide.Decision{By: commandLine}
	cmd := &cobra.Command{
		Use:   "accept ID",
		Short: "Apply a card, or run its command and wait for it",
		Example: `  kazma cards accept 7
  kazma cards accept 7 --hunks 1,3
  kazma cards accept 8 --always`,
		Args: takes(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			return a.result(w.Accept(ctx, id, decision))
		})),
	}
	cmd.Flags().Func("hunks", "apply only the hunks with these `NUMBERS`, such as 1,3", func(list string) error {
		for item := range strings.SplitSeq(list, ",") {
			number, err := strconv.Atoi(strings.TrimSpace(item))
			if err != nil {
				return errors.New("give the numbers that `kazma cards show` prints, separated by commas, such as 1,3")
			}
			decision.Hunks = append(decision.Hunks, number)
		}
		return nil
	})
	cmd.Flags().BoolVar(&decision.Always, "always", false, "allow commands like this one from now on, in this workspace")
	cmd.Flags().BoolVar(&decision.Unconfined, "unconfined", false, "let this command write outside the workspace")
	return cmd
}

func (a *app) cardsReject() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     "reject ID",
		Short:   "Turn a card down",
		Example: `  kazma cards reject 7 --reason "keep the old name"`,
		Args:    takes(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			// Status 3 is for the proposer. Here, the rejection is what was asked for.
			if err := a.result(w.Reject(ctx, id, commandLine, reason)); !errors.Is(err, exit(exitRejected)) {
				return err
			}
			return nil
		})),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that the proposer is told")
	return cmd
}

func (a *app) cardsCancel() *cobra.Command {
	return &cobra.Command{
		Use:     "cancel ID",
		Short:   "End a card's running command",
		Example: "  kazma cards cancel 8",
		Args:    takes(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			if err := w.Cancel(ctx, id, commandLine); err != nil {
				return err
			}
			w.Wait(ctx, ide.Result{Status: ide.Pending, Card: id})
			return a.result(ide.Result{Status: ide.OK, Card: id, Output: "Cancelled card " + id.String()})
		})),
	}
}
