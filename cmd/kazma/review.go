package main

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/changeset"
	"kazma/core/ide"
	"kazma/tui"
)

func (a *app) reviewCommand() *cobra.Command {
	var target ide.Target
	var asPatch bool
	cmd := &cobra.Command{
		Use:   "review [TARGET]",
		Short: "Read a set of changes, take back lines and comment on them",
		Long: `With no target it shows the working tree since the last kazma mark, or else since
HEAD, new files included, whoever wrote them. TARGET is a commit, or a range as
git diff reads it. It needs no model.`,
		Example: `  kazma review
  kazma review --turn 3
  kazma review main...HEAD
  kazma review --patch > change.diff`,
		Args: argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				target.Range = args[0]
			}
			switch {
			case len(args) > 0 && args[0] == "":
				return usagef("the target is empty; name a commit or a range, or leave it out")
			case len(args) > 0 && (target.Turn != 0 || target.Card != 0):
				return usagef("a review shows one thing; give a commit or a range, --turn or --card")
			case target.SinceRejected && target.Card == 0:
				return usagef("--since-rejected needs --card")
			case asPatch && a.json:
				return usagef("--patch and --json cannot be combined")
			case !asPatch && !a.json:
				return a.reviewOnScreen(cmd.Context(), target)
			}
			return a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
				if asPatch {
					return a.printPatch(ctx, w, target)
				}
				return a.printReview(ctx, w, target)
			})(cmd, args)
		},
	}
	targetFlags(cmd, &target, "review")
	cmd.Flags().BoolVar(&target.SinceRejected, "since-rejected", false, "show only how the card differs from the rejected one that it follows")
	cmd.Flags().BoolVar(&asPatch, "patch", false, "print a diff that git apply takes")
	return cmd
}

// targetFlags adds --turn and --card. The verb starts their descriptions.
func targetFlags(cmd *cobra.Command, target *ide.Target, verb string) {
	idFlag := func(name string, id *ide.ID, usage string) {
		cmd.Flags().Func(name, usage, func(text string) (err error) {
			*id, err = ide.ParseID(text)
			return err
		})
	}
	idFlag("turn", &target.Turn, verb+" the net change of the turn `ID`")
	idFlag("card", &target.Card, verb+" the card `ID`")
	cmd.MarkFlagsMutuallyExclusive("turn", "card")
}

func (a *app) reviewOnScreen(ctx context.Context, target ide.Target) error {
	ctx, service, err := a.open(ctx, ide.Options{Live: true})
	if err != nil {
		return err
	}
	w, err := service.Workspace(ctx)
	if err != nil {
		return err
	}
	if err := w.Reviews.Check(ctx, target); err != nil {
		return err
	}
	if !isTerminal(a.stdin) || !isTerminal(a.stdout) {
		return errors.New("the screen needs a terminal, and stdin or stdout is not one; print the review with --patch or --json")
	}
	return a.runScreen(ctx, tui.Options{Service: service, Workspace: w, Review: &target})
}

func (a *app) printPatch(ctx context.Context, w *ide.Workspace, target ide.Target) error {
	// A pipe gets the very bytes, so that the patch can be applied.
	var text strings.Builder
	out := io.Writer(a.stdout)
	if isTerminal(a.stdout) {
		out = &text
	}
	notes, err := w.Reviews.Patch(ctx, target, out)
	a.printText(text.String())
	for _, note := range notes {
		a.warn(note)
	}
	return err
}

// changeSize is the size of a file's change, as JSON.
type changeSize struct {
	Hunks   int `json:"hunks"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// sizeOf counts a change after the user's choices, if it is on a pending card.
func sizeOf(diff ide.Diff) (size changeSize) {
	size.Hunks, _ = changeset.CountHunks([]ide.Diff{diff})
	size.Added, size.Removed = changeset.CountLines([]ide.Diff{diff})
	return size
}

func (a *app) printReview(ctx context.Context, w *ide.Workspace, target ide.Target) error {
	type file struct {
		Path   string   `json:"path"`
		From   string   `json:"from,omitempty"`
		Op     string   `json:"op"`
		Labels []string `json:"labels,omitempty"`
		changeSize
		Seen      bool       `json:"seen"`
		SinceSeen changeSize `json:"since_seen,omitzero"`
	}
	review, err := w.Reviews.Open(ctx, target)
	if err != nil {
		return err
	}
	files := make([]file, len(review.Files))
	for i, f := range review.Files {
		files[i] = file{Path: f.Path, From: f.From, Op: f.Op, Labels: f.Labels, changeSize: sizeOf(f.Diff), Seen: f.Seen}
		if f.SinceSeen != nil {
			files[i].SinceSeen = sizeOf(f.SinceSeen.Diff)
		}
	}
	return a.printJSON(struct {
		Title    string        `json:"title"`
		Files    []file        `json:"files"`
		Comments []ide.Comment `json:"comments"`
		Notes    []string      `json:"notes,omitempty"`
		Follows  ide.ID        `json:"follows,omitempty"`
	}{review.Title, files, append([]ide.Comment{}, review.Comments...), review.Notes, review.Follows})
}
