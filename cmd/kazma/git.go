package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/gitread"
)

func (a *app) gitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "git ARGS…",
		Short: "Run a git read that cannot run programs, write or leave the workspace",
		Long: `Runs status, diff, log, show, blame, ls-files, rev-parse, rev-list, describe,
shortlog, or the listing form of branch, tag, remote or stash, as agents do.
Each verb has an allow-list of options; anything else is refused before git starts.`,
		Example: `  kazma git status -sb
  kazma git log --oneline -n5
  kazma git diff --stat HEAD~3 -- cart`,
		Args: argCount(1, unlimited),
		RunE: func(cmd *cobra.Command, args []string) error {
			if last := len(args) - 1; last > 0 && args[last] == "--json" {
				a.json = true
				args = args[:last]
			}
			return a.inWorkspace(a.git)(cmd, args)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		a.usageOK = true
		return fmt.Errorf("%w: git's own options are refused; start with a verb, as in `kazma git status`", err)
	})
	return cmd
}

func (a *app) git(ctx context.Context, w *ide.Workspace, args []string) error {
	// A pipe gets git's own bytes, so that a diff can be applied.
	var text strings.Builder
	out := io.Writer(a.stdout)
	if a.json || isTerminal(a.stdout) {
		out = &text
	}
	result := ide.Result{Status: ide.OK}
	err := w.Git.Run(ctx, args, out)
	var ended *gitread.ExitError
	if errors.As(err, &ended) && ended.Stderr == "" && !a.json {
		a.printText(text.String())
		// The status is git's answer, as with diff --exit-code, and not an error.
		return exitStatus(exitFailed)
	} else if err != nil {
		result = ide.Failure(a.withToolAdvice(err))
	}
	result.Output = text.String()
	return a.result(result)
}
