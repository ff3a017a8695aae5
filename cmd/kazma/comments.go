package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"kazma/core/agent"
	"kazma/core/agent/slash"
	"kazma/core/ide"
)

func (a *app) commentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "comments",
		Short: "Print, add and clear the review comments that are not sent yet",
		Long: `Prints the unsent comments as Markdown for any agent, each with its place and the
code that it is on, and then what you took back. Printing does not count as
sending: clear them once your agent has them.`,
		Example: `  kazma comments add cart/cart.go:42-44 "round once, at the end"
  kazma comments
  kazma ask --continue --comments
  kazma comments clear`,
		Args: noSubcommand,
		RunE: a.inWorkspace(a.printComments),
	}
	cmd.AddCommand(a.commentsAdd(), a.commentsEdit(), a.commentsRemove(), a.commentsClear())
	return cmd
}

const noComments = "no comment is waiting to be sent; add one in `kazma review`, or with `kazma comments add PATH:LINE TEXT`"

func (a *app) printComments(ctx context.Context, w *ide.Workspace, _ []string) error {
	if a.json {
		comments, err := w.Comments.List(ctx)
		if err != nil {
			return err
		}
		return a.printJSON(append([]ide.Comment{}, comments...))
	}
	message, err := w.Comments.Message(ctx)
	if err == nil && message.Text == "" {
		a.warn(noComments)
	}
	a.printText(message.Text)
	return err
}

func (a *app) commentsAdd() *cobra.Command {
	var target ide.Target
	var old bool
	cmd := &cobra.Command{
		Use:   "add PATH:LINE[-END] TEXT",
		Short: "Comment on a line, a range of lines or a whole file of the working tree",
		Example: `  kazma comments add cart/cart.go:42 "this can be negative"
  kazma comments add cart/cart.go:42-44 "round once, at the end"
  kazma comments add README.md "leave this file alone"
  kazma comments add --card 7 cart/tax.go:3 "use the existing table"`,
		Args: argCount(2, 2),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			place, err := ide.ParsePlace(args[0])
			if err != nil {
				return err
			}
			place.Old = old
			comment, err := a.addComment(ctx, w, target, place, args[1])
			if err != nil {
				return err
			}
			return a.show(comment, fmt.Sprintf("Added comment %s on %s", comment.ID, comment.Place))
		}),
	}
	targetFlags(cmd, &target, "comment on")
	cmd.Flags().BoolVar(&old, "old", false, "count the lines in the file as it was before the change")
	return cmd
}

func (a *app) addComment(ctx context.Context, w *ide.Workspace, target ide.Target, place ide.Place, text string) (ide.Comment, error) {
	if !target.IsWorkingTree() || place.Old {
		return addInReview(ctx, w, target, place, text)
	}
	comment, err := w.Comments.Add(ctx, place, text)
	if !errors.Is(err, fs.ErrNotExist) {
		return comment, err
	}
	// The path may be relative to the current folder, and not to the root.
	if _, missing := os.Stat(place.Path); missing == nil && a.dir == "" {
		place.Path, _ = filepath.Abs(place.Path) // the current folder exists
		return w.Comments.Add(ctx, place, text)
	}
	// Or it may name a deleted file, which only the review has.
	if comment, notThere := addInReview(ctx, w, target, place, text); notThere == nil {
		return comment, nil
	}
	return comment, err
}

func addInReview(ctx context.Context, w *ide.Workspace, target ide.Target, place ide.Place, text string) (ide.Comment, error) {
	review, err := w.Reviews.Open(ctx, target)
	if err != nil {
		return ide.Comment{}, err
	}
	name := path.Clean(filepath.ToSlash(place.Path))
	at := slices.IndexFunc(review.Files, func(file ide.ReviewFile) bool { return file.Path == name })
	if at < 0 {
		return ide.Comment{}, fmt.Errorf("%s is not among the changed files of %s; `kazma review --json` lists them", place.Path, target)
	}
	return w.Comments.AddIn(ctx, review, review.Files[at], place, text)
}

// withCommentID is inWorkspace for a command whose first argument is the id of a comment.
func (a *app) withCommentID(body func(ctx context.Context, w *ide.Workspace, id ide.ID, rest []string) error, done string) runner {
	return a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
		id, err := ide.ParseID(args[0])
		if err != nil {
			return fmt.Errorf("%w; `kazma comments --json` lists the comments", err)
		}
		if err := body(ctx, w, id, args[1:]); err != nil {
			return err
		}
		return a.result(ide.Result{Status: ide.OK, Output: done + " comment " + id.String()})
	})
}

func (a *app) commentsEdit() *cobra.Command {
	return &cobra.Command{
		Use:     "edit ID TEXT",
		Short:   "Replace the text of a comment",
		Example: `  kazma comments edit 3 "round half to even"`,
		Args:    argCount(2, 2),
		RunE: a.withCommentID(func(ctx context.Context, w *ide.Workspace, id ide.ID, rest []string) error {
			return w.Comments.Edit(ctx, id, rest[0])
		}, "Changed"),
	}
}

func (a *app) commentsRemove() *cobra.Command {
	return &cobra.Command{
		Use:     "remove ID",
		Short:   "Remove one comment",
		Example: "  kazma comments remove 3",
		Args:    argCount(1, 1),
		RunE: a.withCommentID(func(ctx context.Context, w *ide.Workspace, id ide.ID, _ []string) error {
			return w.Comments.Remove(ctx, id)
		}, "Removed"),
	}
}

func (a *app) commentsClear() *cobra.Command {
	return &cobra.Command{
		Use:     "clear",
		Short:   "Remove every unsent comment, and empty the list of what you took back",
		Example: "  kazma comments clear",
		Args:    argCount(0, 0),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			cleared, err := w.Comments.Clear(ctx, cliActor)
			if err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: "Cleared " + english.Plural(cleared, "comment", "")})
		}),
	}
}

// promptWithComments returns the prompt of `kazma ask --comments`, and a function that must be given the
// turn's events. That marks the comments as sent once the agent has begun to answer.
func (a *app) promptWithComments(ctx context.Context, w *ide.Workspace, args []string) (agent.Prompt, func(agent.Event), error) {
	text := strings.Join(args, " ")
	if slash.Is(text) {
		return agent.Prompt{}, nil, usagef("--comments goes to an agent, so it cannot be combined with a slash command")
	}
	message, err := w.Comments.Message(ctx)
	if err != nil {
		return agent.Prompt{}, nil, err
	}
	if message.Text == "" {
		return agent.Prompt{}, nil, errors.New(noComments)
	}
	prompt, err := a.prompt(ctx, w.Config(), []string{strings.TrimSpace(text + "\n\n" + message.Text)})
	markSent := sync.OnceFunc(func() {
		if err := w.Comments.Sent(context.WithoutCancel(ctx), message, nil, cliActor); err != nil {
			a.warn("the comments were sent, but that could not be recorded; run `kazma comments clear`: " + err.Error())
		}
	})
	return prompt, func(event agent.Event) {
		if event.Type == agent.Text || event.Type == agent.Called || event.Type == agent.ApprovalRequested || event.Stop == agent.Finished {
			markSent()
		}
	}, err
}
