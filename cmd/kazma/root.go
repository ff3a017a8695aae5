package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "kazma",
		Short: "A terminal workbench where every change by an AI agent is a card that you decide",
		Long: `Kazma shows a file tree, an editor, git diffs and an approval queue. Whatever an
agent wants to change or run becomes a card: take it whole, take some hunks,
edit it or turn it down, and undo it later. With no command it opens the screen.

Exit status: 0 done, 1 failed or no search hit, 2 wrong usage, 3 rejected by the user.`,
		Example: `  kazma                          open the screen in this repository
  kazma propose fix.diff         turn a diff into a card
  kazma cards accept 7           apply it
  kazma undo                     take it back`,
		Args:          noSubcommand,
		RunE:          a.tuiCommand().RunE,
		Version:       buildInfo().String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		// Cobra calls this once flags and arguments have passed.
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			a.usageOK = true
			return a.startDebugLog(cmd)
		},
		SuggestionsMinimumDistance: 2,
	}
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "work in the workspace `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	_ = root.MarkPersistentFlagDirname("directory") // the flag exists
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(
		a.tuiCommand(),
		a.proposeCommand(),
		a.toolCommand(),
		a.cardsCommand(),
		a.reviewCommand(),
		a.markCommand(),
		a.commentsCommand(),
		a.undoCommand(),
		a.turnsCommand(),
		a.rewindCommand(),
		a.checkpointsCommand(),
		a.logCommand(),
		a.searchCommand(),
		a.indexCommand(),
		a.gitCommand(),
		a.workspaceCommand(),
		a.askCommand(),
		a.swarmCommand(),
		a.runCommand(),
		a.sandboxesCommand(),
		a.connectCommand(),
		a.hookCommand(),
		a.acpCommand(),
		a.mcpCommand(),
		a.serveCommand(),
		a.doctorCommand(),
		a.versionCommand(),
		a.completionCommand(),
	)
	return root
}

// The exit statuses.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitRejected = 3
)

// exitStatus is an error that only sets the exit status. The command has already printed its messages.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// run carries out a command line and returns its exit status.
func (a *app) run(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(endFlagsAtSlashCommand(root, args))
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if a.servers != nil {
		a.servers.Close()
	}
	if a.service != nil {
		_ = a.service.Close() // everything that matters was committed when it was done
	}
	status := a.report(cmd, err)
	if a.endDebugLog != nil {
		a.endDebugLog(status, err)
	}
	return status
}

// report prints the error that a command ended with, if any, and returns the exit status.
func (a *app) report(cmd *cobra.Command, err error) int {
	var status exitStatus
	switch {
	case err == nil && a.outputErr != nil:
		a.warn("the output is incomplete: " + a.outputErr.Error())
		return exitFailed
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	case !a.usageOK || errors.As(err, &usageError{}):
		a.warn(fmt.Sprintf("%v\nUsage: %s\nSee `%s --help`.", explainFlagGroup(err), cmd.UseLine(), cmd.CommandPath()))
		return exitUsage
	}
	a.fail(err)
	return exitFailed
}
