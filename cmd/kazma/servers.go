package main

import (
	"context"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/shell"
)

func (a *app) serversCommand() *cobra.Command {
	state := map[bool]string{true: "on", false: "off"}
	cmd := &cobra.Command{
		Use:   "servers",
		Short: "List the language servers, and which are on in this workspace",
		Long:  "A language server can run a workspace's code, so each is off until you turn it on there.",
		Example: `  kazma workspace servers
  kazma workspace servers enable gopls`,
		Args: noSubcommand,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			servers, err := w.Language.Servers(ctx)
			if err != nil {
				return err
			}
			return table(a, servers, "NAME STATE COMMAND", "", func(s ide.Server) []string {
				return []string{s.Name, state[s.Enabled], shell.Part{Words: s.Command}.String()}
			})
		}),
	}
	for verb, enabled := range map[string]bool{"enable": true, "disable": false} {
		cmd.AddCommand(&cobra.Command{
			Use:     verb + " NAME",
			Short:   "Turn a language server " + state[enabled] + " for this workspace",
			Example: "  kazma workspace servers " + verb + " gopls",
			Args:    argCount(1, 1),
			RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
				if err := w.Language.EnableServer(ctx, args[0], enabled); err != nil {
					return err
				}
				return a.result(ide.Result{Status: ide.OK, Output: args[0] + " is " + state[enabled] + " in " + w.Root()})
			}),
		})
	}
	return cmd
}
