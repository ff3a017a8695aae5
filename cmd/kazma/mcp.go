package main

import (
	"github.com/spf13/cobra"

	"kazma/cmd/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve Kazma's tools to another agent, over MCP on stdio",
		Long: `The agent's reads answer at once. Its changes and commands become cards, and each
call waits for your decision in the screen or with "kazma cards".`,
		Example: "  claude mcp add kazma -- kazma mcp",
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, service, err := a.openForProtocol(cmd.Context())
			if err != nil {
				return err
			}
			w, err := service.Workspace(ctx)
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, w, buildInfo().Version, a.stdin, a.stdout)
		},
	}
}
