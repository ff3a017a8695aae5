package main

import (
	"bufio"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/visible"
	"kazma/index"
)

// terminalHits is how many hits a terminal gets unless --limit is given.
const terminalHits = 200

func (a *app) searchCommand() *cobra.Command {
	var query index.Query
	var symbols, text bool
	var limit uint
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use:   "search QUERY",
		Short: "Search the workspace: definitions first, then text",
		Long: `Prints path:line:text for each hit, and exits with 1 if there is none. The query
is literal and case-sensitive unless a flag says otherwise. With --symbols it also
matches word starts and scattered letters, and Type.Name narrows by container.
A pipe and --json get every hit. A terminal gets the first 200, and is told if there are more.`,
		Example: `  kazma search ListenAndServe
  kazma search --symbols Server.Serve
  kazma search --text --regex -i 'todo|fixme' --glob '*.go'
  kazma search -w café`,
		Args: argCount(1, 1),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			query.Pattern = args[0]
			query.Limit = int(limit)
			if !cmd.Flags().Changed("limit") && !a.json && isTerminal(a.stdout) {
				query.Limit = terminalHits
			}
			if query.Pattern == "" {
				return usagef("the query is empty; give the text or name to look for")
			}
			wanted := ide.Both
			if symbols {
				wanted = ide.Definitions
			} else if text {
				wanted = ide.Lines
			}
			return a.search(ctx, w, query, wanted)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&symbols, "symbols", false, "only definitions")
	flags.BoolVar(&text, "text", false, "only text")
	flags.BoolVar(&query.Regex, "regex", false, "take the query as a regular expression (RE2)")
	flags.BoolVarP(&query.IgnoreCase, "ignore-case", "i", false, "ignore case")
	flags.BoolVarP(&query.Word, "word-regexp", "w", false, "match only whole words")
	flags.StringVar(&query.Path, "path", "", "search only `PATH`, even if it is ignored")
	flags.StringVar(&query.Glob, "glob", "", "search only files that match `GLOB`; a leading ! leaves them out")
	flags.UintVar(&limit, "limit", 0, "print at most `N` hits; 0 is all (default: 200 on a terminal, else all)")
	cmd.MarkFlagsMutuallyExclusive("symbols", "text")
	return cmd
}

func (a *app) search(ctx context.Context, w *ide.Workspace, query index.Query, wanted ide.MatchKinds) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	// A pipe gets the file's own bytes, as from grep.
	marked, found := isTerminal(a.stdout), false
	matches := []ide.Match{}
	more, err := w.Search.Matches(ctx, query, wanted, func(m ide.Match) {
		found = true
		if a.json {
			matches = append(matches, m)
			return
		}
		if marked {
			m.Path = visible.Line(m.Path)
			m.Text = visible.Text(m.Text)
		}
		for _, part := range [...]string{m.Path, ":", strconv.Itoa(m.Line), ":", m.Text, "\n"} {
			_, _ = out.WriteString(part) // Flush reports it
		}
	})
	if flushed := out.Flush(); err == nil {
		err = flushed
	}
	if err == nil && a.json {
		err = a.printJSON(matches)
	}
	if more {
		a.warn(fmt.Sprintf("there are more than %d hits; --limit 0 prints all", query.Limit))
	}
	if err == nil && !found {
		return exitStatus(exitFailed)
	}
	return a.withToolAdvice(err)
}
