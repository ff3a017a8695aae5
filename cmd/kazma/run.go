package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/agent"
	"kazma/core/ide"
	"kazma/core/shell"
)

func (a *app) runCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "run [--name NAME] -- PROGRAM [ARGUMENT...]",
		Short: "Run any program in a sandbox, and get one card of what it changed",
		Long: `Runs a program on this terminal, in a private copy of the working tree. It has its
own interface, login and network. Your files change only when you accept the
sandbox's card, which appears while the program runs and follows its changes.
The output and the exit status are the program's.

This protects your files from mistakes. It is no security boundary.`,
		Example: `  kazma run -- claude
  kazma run --name deps -- npm update
  kazma run --name deps -- npm test     try the change before you take it
  kazma run --name deps -- bash`,
		Args: argCount(1, unlimited),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, argv []string) error {
			title := agent.Headline(shell.Part{Words: argv}.String())
			box, err := w.Sandboxes.Enter(ctx, ide.SandboxOptions{Name: name, Source: "run:" + filepath.Base(argv[0]), Title: title})
			if err != nil {
				return err
			}
			defer box.Close()
			return a.runInSandbox(ctx, w, box, argv)
		}),
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&name, "name", "", "use the sandbox `NAME`, which is made if there is none")
	_ = cmd.RegisterFlagCompletionFunc("name", a.completeSandboxes) // the flag exists
	return cmd
}

func (a *app) runInSandbox(ctx context.Context, w *ide.Workspace, box *ide.Sandbox, argv []string) error {
	conflicts, err := box.StartWork(ctx, 0, nil)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		a.warn("your own edits of " + strings.Join(conflicts, ", ") + " conflict with the sandbox's, so the sandbox does not have them")
	}
	if box.Workspace.Root() != w.Root() {
		a.warn(box.Limitation())
	}
	cwd, _ := os.Getwd() // without it, the program starts in the workspace's root
	status, err := box.Run(ide.Program{Argv: argv, Dir: cwd, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr})
	ctx = context.WithoutCancel(ctx) // a signal was meant for the program
	outcome, failure := box.EndWork(ctx)
	switch {
	case err != nil:
		a.warn(err.Error())
		return exitStatus(exitNotStarted)
	case failure != nil:
		a.warn(failure.Error())
		status = max(status, exitFailed)
	case outcome.Card != 0 || len(outcome.LeftBehind) > 0 || isTerminal(a.stderr):
		a.warn(w.Sandboxes.Describe(ctx, outcome))
	}
	if status != 0 {
		return exitStatus(status)
	}
	return nil
}

// exitNotStarted is the status with which a shell reports a program that it did not find.
const exitNotStarted = 127
