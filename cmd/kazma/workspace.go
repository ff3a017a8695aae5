package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kazma/core/ide"
	"kazma/core/visible"
)

func (a *app) workspaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "workspace",
		Short: "Show the workspace and why it was chosen; manage workspaces and their access",
		Long: `A command works in the folder given by -C, else KAZMA_WORKSPACE, else the enclosing
git repository, else the current folder. In the home folder or a filesystem root it
falls back to the active workspace, which switch and clone set.`,
		Example: `  kazma workspace
  kazma workspace switch ~/src/shop
  kazma workspace roots add ~/notes --mode read`,
		Args: noSubcommand,
		RunE: a.withService(func(ctx context.Context, service *ide.Service, _ []string) error {
			choice, err := service.Root(ctx)
			if err == nil {
				// Opening the workspace recovers an interrupted apply, as in every other command.
				_, err = service.Workspace(ctx)
			}
			if err != nil {
				return err
			}
			return a.show(choice, fmt.Sprintf("%s\nChosen by %s: %s", choice.Root, choice.Rule, choice.Reason))
		}),
	}
	cmd.AddCommand(
		a.workspaceList(),
		a.workspaceChange("add DIR", "Add a folder to the list of workspaces", "Added", (*ide.Service).Add),
		a.workspaceChange("switch DIR|ID", "Make a workspace the active one", "Switched to", (*ide.Service).Switch),
		a.workspaceChange("remove DIR|ID", "Take a workspace off the list; its files and history stay", "Took off the list:", (*ide.Service).Remove),
		a.workspaceClone(),
		a.rootsCommand(),
		a.rulesCommand(),
		a.serversCommand(),
	)
	return cmd
}

func (a *app) workspaceList() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the workspaces",
		Example: "  kazma workspace list",
		Args:    argCount(0, 0),
		RunE: a.withService(func(ctx context.Context, service *ide.Service, _ []string) error {
			all, err := service.Workspaces(ctx)
			if err != nil {
				return err
			}
			return table(a, all, "ID ROOT", "No workspaces are listed. `kazma workspace add DIR` adds one.", func(w ide.ListedWorkspace) []string {
				if w.Active {
					w.Root += "  (active)"
				}
				return []string{w.ID.String(), w.Root}
			})
		}),
	}
}

func (a *app) workspaceChange(use, short, done string, change func(*ide.Service, context.Context, string) (ide.ListedWorkspace, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  argCount(1, 1),
		RunE: a.withService(func(ctx context.Context, service *ide.Service, args []string) error {
			listed, err := change(service, ctx, args[0])
			if err != nil {
				return err
			}
			return a.show(listed, done+" "+listed.Root)
		}),
	}
	cmd.Example = "  kazma workspace " + cmd.Name() + " ~/src/shop"
	return cmd
}

func (a *app) workspaceClone() *cobra.Command {
	return &cobra.Command{
		Use:     "clone URL [DIR]",
		Short:   "Clone a repository and make it the active workspace",
		Long:    "With no DIR, the clone goes to the first allowed workspace root, or else to clones/ in the data folder.",
		Example: "  kazma workspace clone https://example.com/shop.git ~/src/shop",
		Args:    argCount(1, 2),
		RunE: a.withService(func(ctx context.Context, service *ide.Service, args []string) error {
			listed, err := service.Clone(ctx, args[0], append(args, "")[1], func(output []byte) { fmt.Fprint(a.stderr, visible.Text(string(output))) })
			if err != nil {
				return err
			}
			return a.show(listed, "Cloned and switched to "+listed.Root)
		}),
	}
}
