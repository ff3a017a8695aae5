package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/shell"
	"kazma/core/workspace"
)

func (a *app) rootsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "roots",
		Short: "List the paths outside the workspace that tools may reach",
		Long:  "Extra roots last until they are removed. Grants, which an agent asks for, last an hour.",
		Example: `  kazma workspace roots
  kazma workspace roots add ~/notes --mode read --label notes
  kazma workspace roots remove ~/notes`,
		Args: noSubcommand,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			grants, err := w.Access.Grants(ctx)
			if err != nil {
				return err
			}
			return table(a, grants, "ID MODE EXPIRY PATH LABEL", "Tools reach nothing outside the workspace.", func(g ide.Grant) []string {
				until := "permanent"
				if !g.Expires.IsZero() {
					until = formatTime(g.Expires)
				}
				return []string{g.ID.String(), g.Mode, until, g.Path, g.Label}
			})
		}),
	}
	cmd.AddCommand(a.rootsAdd(), &cobra.Command{
		Use:     "remove PATH|ID",
		Short:   "Revoke an extra root or a grant",
		Example: "  kazma workspace roots remove ~/notes",
		Args:    argCount(1, 1),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			if err := w.Access.Revoke(ctx, args[0]); err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: "Revoked " + args[0]})
		}),
	})
	return cmd
}

func (a *app) rootsAdd() *cobra.Command {
	var root ide.Grant
	cmd := &cobra.Command{
		Use:     "add PATH",
		Short:   "Let tools reach a folder outside the workspace",
		Example: "  kazma workspace roots add ~/notes --mode read --label notes",
		Args: func(cmd *cobra.Command, args []string) error {
			if _, err := workspace.ParseMode(root.Mode); err != nil {
				return err
			}
			return argCount(1, 1)(cmd, args)
		},
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) (err error) {
			root.Path = args[0]
			root, err = w.Access.AddRoot(ctx, root)
			if err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: fmt.Sprintf("Tools in %s may now %s %s", w.Root(), root.Mode, root.Path)})
		}),
	}
	cmd.Flags().StringVar(&root.Mode, "mode", "read", "`read`, or write, which includes read")
	cmd.Flags().StringVar(&root.Label, "label", "", "a `NAME` for it; the folder's own if left out")
	return cmd
}

func (a *app) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the commands that are always allowed in this workspace",
		Example: `  kazma workspace rules
  kazma workspace rules remove 2`,
		Args: noSubcommand,
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, _ []string) error {
			rules, err := w.Access.Rules(ctx)
			if err != nil {
				return err
			}
			return table(a, rules, "ID COMMAND", "Every command asks. `kazma cards accept ID --always` adds a rule.", func(r ide.Rule) []string {
				return []string{r.ID.String(), shell.Part{Words: r.Words}.String()}
			})
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "remove ID",
		Short:   "Revoke a rule, so that its commands ask again",
		Example: "  kazma workspace rules remove 2",
		Args:    argCount(1, 1),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			id, err := ide.ParseID(args[0])
			if err == nil {
				err = w.Access.RemoveRule(ctx, id)
			}
			if err != nil {
				return err
			}
			return a.result(ide.Result{Status: ide.OK, Output: "Revoked rule " + id.String()})
		}),
	})
	return cmd
}
