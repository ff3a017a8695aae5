package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/config"
	"kazma/core/connect"
	"kazma/core/ide"
	"kazma/core/visible"
)

func (a *app) connectCommand() *cobra.Command {
	var yes, remove bool
	cmd := &cobra.Command{
		Use:   "connect [claude|codex|gemini|opencode]",
		Short: "Decide the edits of Claude Code, Codex, Gemini CLI or opencode in Kazma",
		Long: `Adds hooks to the agent's user settings, after it has shown you the change. You keep
the agent's own interface. While Kazma is open on a workspace, each edit there is a
card, and what the agent's commands change can be undone. While it is not, the
agent works as before. With no agent, it lists them.`,
		Example: `  kazma connect
  kazma connect claude
  kazma connect claude --remove`,
		Args:      argCount(0, 1),
		ValidArgs: []string{"claude", "codex", "gemini", "opencode"},
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := config.Load(a.host)
			if err != nil {
				return err
			}
			setup, err := connect.NewSetup(settings)
			if err != nil {
				return err
			}
			if len(args) == 0 && (yes || remove) {
				return usagef("no agent is named; choose claude, codex, gemini or opencode")
			}
			if len(args) == 0 {
				return a.listConnections(setup)
			}
			agent, err := connect.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			return a.connect(cmd.Context(), setup, agent, remove, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "make the change without asking")
	cmd.Flags().BoolVar(&remove, "remove", false, "take Kazma out of the agent's settings")
	return cmd
}

func (a *app) listConnections(setup connect.Setup) error {
	return table(a, setup.Statuses(), "AGENT STATUS NOTE", "", func(s connect.Status) []string {
		state, note := "not installed", ""
		switch {
		case s.Connected:
			state, note = "connected", s.Settings
		case s.Installed:
			state, note = "installed", "connect it with `kazma connect "+s.Agent+"`"
		}
		if s.Problem != "" {
			note = strings.TrimSpace(s.Problem + ". " + s.Remedy)
		}
		return []string{s.Agent, state, note}
	})
}

// connect shows the change to an agent's settings, asks, and makes it.
func (a *app) connect(ctx context.Context, setup connect.Setup, agent connect.Agent, remove, yes bool) error {
	changes, err := setup.Plan(agent, remove)
	if err != nil {
		return err
	}
	// With --json, stdout holds only the result.
	shown := a.stdout
	if a.json {
		shown = a.stderr
	}
	for _, change := range changes {
		fmt.Fprint(shown, visible.Text(fmt.Sprintf("%s %s\n%s\n", strings.ToUpper(change.Action[:1])+change.Action[1:], change.Path, change.Diff)))
	}
	if len(changes) > 0 && !yes && !a.confirm(ctx, "Make this change?") {
		return a.result(ide.Result{Status: ide.Rejected, Output: "Nothing was changed. With --yes, the change is made without asking."})
	}
	changes, err = setup.Apply(agent, remove)
	if err != nil {
		return err
	}
	result := ide.Result{Status: ide.OK, Output: describeConnection(setup.Status(agent), agent, len(changes) > 0)}
	for _, change := range changes {
		result.Files = append(result.Files, change.Path)
	}
	return a.result(result)
}

func describeConnection(status connect.Status, agent connect.Agent, changed bool) string {
	var text string
	switch {
	case !status.Connected && changed:
		return agent.Title + " is disconnected. Restart it if it is running."
	case !status.Connected:
		return agent.Title + " is not connected, so nothing was changed."
	case changed:
		text = agent.Title + " is connected. Restart it, and open `kazma` beside it: each edit then waits there as a card.\n" + agent.NextSteps
	default:
		text = agent.Title + " is connected already, so nothing was changed."
	}
	text = strings.TrimSpace(text)
	if !status.Installed {
		text += "\nIts program, " + agent.Name + ", is not on the PATH."
	}
	if status.Problem != "" {
		text += "\nOne step is left, since " + status.Problem + ". " + status.Remedy
	}
	return text
}
