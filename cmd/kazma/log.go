package main

import (
	"context"

	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) logCommand() *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show the audit trail: who proposed, who decided, and what came of it",
		Example: `  kazma log --limit 20
  kazma log --json`,
		Args: argCount(0, 0),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			entries, err := w.Cards.Log(ctx, int(limit))
			if err != nil {
				return err
			}
			return table(a, entries, "TIME CARD WHO WHAT DETAIL", "Nothing has happened in this workspace yet.", func(e ide.LogEntry) []string {
				card := "-"
				if e.Card != 0 {
					card = e.Card.String()
				}
				return []string{formatTime(e.Time), card, e.Actor, e.Action, e.Detail}
			})
		}),
	}
	cmd.Flags().UintVarP(&limit, "limit", "n", 0, "show only the last `N` entries")
	return cmd
}
