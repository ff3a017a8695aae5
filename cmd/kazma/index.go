package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/index"
)

func (a *app) indexCommand() *cobra.Command {
	var rebuild bool
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Bring the index of definitions up to date",
		Long:  "Every search does this by itself; run it to pay for a large first build ahead of time.",
		Example: `  kazma index
  kazma index --rebuild`,
		Args: argCount(0, 0),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			var progress func(index.Progress)
			if isTerminal(a.stderr) {
				progress = a.progressBar()
			}
			stats, err := w.Search.UpdateIndex(ctx, rebuild, progress)
			if progress != nil {
				fmt.Fprint(a.stderr, "\r\x1b[K")
			}
			if err != nil {
				return err
			}
			return a.show(map[string]any{"status": ide.OK, "files": stats.Files, "parsed": stats.Parsed, "symbols": stats.Symbols},
				fmt.Sprintf("%s; %d parsed now", stats, stats.Parsed))
		}),
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "discard the index and make it anew")
	return cmd
}

func (a *app) progressBar() func(index.Progress) {
	const width = 40
	shown := -1
	return func(p index.Progress) {
		if filled := min(width*p.Done/max(p.Total, 1), width); filled != shown {
			shown = filled
			fmt.Fprintf(a.stderr, "\rIndexing %s%s %d/%d\x1b[K", strings.Repeat("█", filled), strings.Repeat("░", width-filled), p.Done, p.Total)
		}
	}
}
