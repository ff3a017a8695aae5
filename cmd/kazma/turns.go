package main

import (
	"context"

	"github.com/spf13/cobra"

	"kazma/core/agent"
	"kazma/core/ide"
)

func (a *app) turnsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "turns",
		Short: "List the agents' turns, newest first, with the net change of each",
		Long:  "A turn is one prompt and all that came of it, the changes of its commands included.",
		Example: `  kazma turns
  kazma review --turn 3
  kazma rewind 3`,
		Args: argCount(0, 0),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			turns, err := w.Turns.List(ctx, 0)
			if err != nil {
				return err
			}
			return table(a, turns, "ID STARTED SOURCE CHANGE PROMPT", "No turns. `kazma ask PROMPT` starts one.", func(t ide.Turn) []string {
				return []string{t.ID.String(), formatTime(t.Started), t.Source, agent.DescribeTurn(t), agent.Headline(t.Prompt)}
			})
		}),
	}
}
