package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/review"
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
			list := w.Cards.Open
			if all {
				list = w.Cards.Proposals
			}
			cards, err := list(ctx)
			if err != nil {
				return err
			}
			return table(a, cards, "ID STATUS TOOL SOURCE SUMMARY", "No cards. `kazma propose FILE` makes one of a diff.", func(c ide.Card) []string {
				return []string{c.ID.String(), review.State(c), c.Tool, c.Source, c.Summary}
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list decided cards too")
	cmd.AddCommand(a.cardsShow(), a.cardsAccept(), a.cardsReset(), a.cardsReject(), a.cardsCancel(), a.cardsRepropose())
	return cmd
}

// awaitJobs keeps this process alive while a job that it started runs, since the job would end with it.
func (a *app) awaitJobs(ctx context.Context, w *ide.Workspace) {
	for _, job := range w.Jobs.List() {
		if job.Running() {
			a.warn(fmt.Sprintf("job %s runs until this command ends: Ctrl+C or `kazma cards cancel %[1]s` stops it", job.ID))
		}
		select {
		case <-job.Done():
		case <-ctx.Done():
		}
	}
}

func (a *app) cardsShow() *cobra.Command {
	var proposed bool
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show one card in full, with its hunks numbered",
		Long:    "Shows what accepting a card would write, after the hunks that you dropped and the edits that you made. A finished card shows what was applied.",
		Example: "  kazma cards show 7",
		Args:    argCount(1, 1),
		RunE: a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			detail, err := w.Cards.Show(ctx, id)
			if err != nil {
				return err
			}
			forecast, err := w.Cards.Forecaster(detail).Forecast(ctx, ide.Decision{})
			if err != nil {
				return err
			}
			if proposed {
				detail.Diffs = detail.Proposed()
			}
			text := detail.Text()
			for _, finding := range forecast.Findings(0) {
				text += "\n" + finding.Text
			}
			return a.show(struct {
				ide.Detail
				Diff     string       `json:"diff,omitempty"`
				Forecast ide.Forecast `json:"forecast,omitzero"`
			}{detail, ide.DiffText(slices.Concat(detail.Diffs, detail.Effects)), forecast}, text)
		}),
	}
	cmd.Flags().BoolVar(&proposed, "proposed", false, "show the changes as they were proposed")
	return cmd
}

// revisionFlag adds --revision. An empty one, as from an unset shell variable, must not turn the check off.
func revisionFlag(cmd *cobra.Command, revision *string, usage string) {
	cmd.Flags().Func("revision", usage, func(value string) error {
		*revision = value
		if value == "" {
			return errors.New("it is empty; give the revision that was shown, or leave the flag out")
		}
		return nil
	})
}

const cardRevisionUsage = "refuse unless the card is still at this `REVISION`, which cards show prints"

func (a *app) cardsReset() *cobra.Command {
	return &cobra.Command{
		Use:     "reset ID",
		Short:   "Give up your edits of a pending card, and take all of its hunks again",
		Example: "  kazma cards reset 7",
		Args:    argCount(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			card, err := w.Cards.Show(ctx, id)
			if err != nil {
				return err
			}
			var choice ide.Choice
			for _, diff := range card.Diffs {
				choice.Revert = append(choice.Revert, diff.Path)
				choice.Take = append(choice.Take, ide.HunkRef{Path: diff.Path})
			}
			if _, err := w.Cards.Choose(ctx, card, choice); err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Card: id, Output: "Card " + id.String() + " is as it was proposed"})
		})),
	}
}

func (a *app) cardsAccept() *cobra.Command {
	decision := ide.Decision{By: cliActor}
	cmd := &cobra.Command{
		Use:   "accept ID",
		Short: "Apply a card, or run its command and wait for it",
		Example: `  kazma cards accept 7
  kazma cards accept 7 --hunks 1,3
  kazma cards accept 8 --always`,
		Args: argCount(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			err := a.result(w.Cards.Accept(ctx, id, decision))
			a.awaitJobs(ctx, w)
			return err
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
	revisionFlag(cmd, &decision.Revision, cardRevisionUsage)
	cmd.Flags().BoolVar(&decision.Always, "always", false, "allow commands like this one from now on, in this workspace")
	cmd.Flags().BoolVar(&decision.Unconfined, "unconfined", false, "let this command write outside the workspace")
	cmd.Flags().BoolVar(&decision.WithoutUndo, "without-undo", false, "run this command even if the files cannot be recorded first")
	return cmd
}

func (a *app) cardsReject() *cobra.Command {
	var reason, revision string
	var comments bool
	cmd := &cobra.Command{
		Use:     "reject ID",
		Short:   "Turn a card down",
		Example: `  kazma cards reject 7 --reason "keep the old name"`,
		Args:    argCount(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			var result ide.Result
			if comments {
				result = w.Comments.Reject(ctx, id, revision, cliActor, reason)
			} else {
				result = w.Cards.Reject(ctx, id, revision, cliActor, reason)
			}
			// Exit status 3 tells a proposer of a rejection. Here the user asked for the
			// rejection, so it is a success.
			if err := a.result(result); !errors.Is(err, exitStatus(exitRejected)) {
				return err
			}
			return nil
		})),
	}
	revisionFlag(cmd, &revision, cardRevisionUsage)
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that the proposer is told")
	cmd.Flags().BoolVar(&comments, "comments", false, "add your review comments to the reason")
	return cmd
}

func (a *app) cardsCancel() *cobra.Command {
	return &cobra.Command{
		Use:     "cancel ID",
		Short:   "End a card's running command",
		Example: "  kazma cards cancel 8",
		Args:    argCount(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			if err := w.Cards.Cancel(ctx, id, cliActor); err != nil {
				return err
			}
			// The command ends within moments. If the Kazma that runs it is suspended, its card ends only when that resumes.
			ctx, stop := context.WithTimeout(ctx, 10*time.Second)
			defer stop()
			w.Tools.Wait(ctx, ide.User(), ide.Result{Status: ide.Pending, Card: id})
			return a.result(ide.Result{Status: ide.OK, Card: id, Output: "Cancelled card " + id.String()})
		})),
	}
}

func (a *app) cardsRepropose() *cobra.Command {
	return &cobra.Command{
		Use:     "repropose ID",
		Short:   "Make a new card of what you rejected or left out of a finished one",
		Example: "  kazma cards repropose 7",
		Args:    argCount(1, 1),
		RunE: a.printsResults(a.withID(func(ctx context.Context, w *ide.Workspace, id ide.ID) error {
			return a.result(w.Cards.ProposeAgain(ctx, id))
		})),
	}
}
