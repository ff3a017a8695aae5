package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kazma/cmd/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var tools []string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve Kazma's tools to another agent, over MCP on stdio",
		Long: `The agent's reads answer at once. Its changes and commands become cards, and each
call waits for your decision in the screen or with "kazma cards".`,
		Example: "  claude mcp add kazma -- kazma mcp",
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, name := range tools {
				if !slices.Contains(mcp.ToolNames(), name) {
					return usagef("there is no tool %q; the tools are %s", name, strings.Join(mcp.ToolNames(), ", "))
				}
			}
			ctx, service, err := a.openForProtocol(cmd.Context())
			if err != nil {
				return err
			}
			w, err := service.Workspace(ctx)
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, w, mcp.Options{Version: buildInfo().Version, Tools: tools}, a.stdin, a.stdout)
		},
	}
	cmd.Flags().StringSliceVar(&tools, "tools", nil, "offer only the tools with these `NAMES`, separated by commas")
	return cmd
}
