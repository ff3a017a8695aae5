package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"kazma/cmd/internal/acp"
	"kazma/core/agent"
	"kazma/core/agent/acpclient"
	"kazma/core/agent/mcpclient"
	"kazma/core/ide"
)

// agentOptions returns what the user's config adds to every agent session of this process:
// external agents, and the tools of MCP servers. app.run closes those servers.
func (a *app) agentOptions(service *ide.Service) agent.Options {
	settings, version := service.Config(), buildInfo().Version
	if a.servers == nil {
		a.servers = mcpclient.New(settings.MCP.Servers, version)
	}
	return agent.Options{Tools: a.servers.Tools, Externals: acpclient.Externals(settings, version)}
}

func (a *app) acpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "acp",
		Short: "Serve Kazma's agent to an editor, over ACP on stdio",
		Long: `The editor's folder is the workspace. Each card is asked in the editor and waits
in the shared queue too; the first decision wins.`,
		Example: `  acpx --agent "kazma acp" exec "why does TestTotal fail?"`,
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, service, err := a.openForProtocol(cmd.Context())
			if err != nil {
				return err
			}
			// If the editor dies, SIGPIPE must not end this process before it has withdrawn its cards.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			acp.Serve(ctx, service, a.agentOptions(service), buildInfo().Version, a.stdin, a.stdout)
			return nil
		},
	}
}
