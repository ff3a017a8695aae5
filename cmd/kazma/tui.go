package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/tui"
)

// leaveScreen turns off every terminal mode that the screen turns on.
const leaveScreen = ansi.ResetModeSynchronizedOutput + ansi.ResetModifyOtherKeys + ansi.DisableKittyKeyboard +
	ansi.ResetModeAltScreenSaveCursor + ansi.ResetModeBracketedPaste + ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr +
	ansi.ResetModeUnicodeCore + ansi.ResetStyle + ansi.ShowCursor

func (a *app) tuiCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tui [DIR|FILE[:LINE]]",
		Short: "Open the screen: files, editor, git and approvals",
		Example: `  kazma tui
  kazma tui ~/src/shop
  kazma tui cart/cart.go:42`,
		Args: argCount(0, 1),
		RunE: a.tui,
	}
}

func (a *app) tui(cmd *cobra.Command, args []string) error {
	ctx, service, err := a.open(cmd.Context(), ide.Options{Live: true})
	if err != nil {
		return err
	}
	var place workspace.Place
	if len(args) > 0 && args[0] != "" {
		terminal, err := a.terminal(service.Config())
		if err == nil {
			terminal, place, err = terminal.Argument(args[0])
		}
		if err != nil {
			return err
		}
		ctx = scope(ctx, terminal)
	}
	w, err := service.Workspace(ctx)
	if err == nil && place.Path != "" {
		place.Path, err = w.Files.Name(ctx, place.Path)
	}
	if err != nil {
		return err
	}
	if !isTerminal(a.stdin) || !isTerminal(a.stdout) {
		return errors.New("the screen needs a terminal, and stdin or stdout is not one; run kazma in a terminal, or use a subcommand such as `kazma cards`")
	}
	return a.runScreen(ctx, tui.Options{Service: service, Workspace: w, Open: tui.Location(place)})
}

// runScreen shows the screen until the user quits.
func (a *app) runScreen(ctx context.Context, options tui.Options) error {
	// The screen works without this, and restores the terminal after a panic of its own.
	if stop, err := shell.RestoreOnCrash(a.stdout, leaveScreen, filepath.Join(options.Service.Config().DataDir, "crash.txt")); err == nil {
		defer stop()
	}
	limitHeapGrowth()
	options.Agent = a.agentOptions(options.Service)
	return tui.Run(ctx, options)
}
