package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"kazma/core/agent"
	"kazma/core/ide"
)

func (a *app) swarmCommand() *cobra.Command {
	var choice agent.Choice
	var mode ide.Mode
	var places []string
	cmd := &cobra.Command{
		Use:   "swarm TASK...",
		Short: "Run several agents at once, one for each task",
		Long: `Starts a worker for each argument, agent.workers of them at a time. Their cards
arrive in the queue as worker-1, worker-2 and so on. Piped input goes to all.

On a terminal you decide the cards right there, and can type "status", or
"cancel 2" to stop one worker. Ctrl+C stops them all.`,
		Example: `  kazma swarm "add tests for cart" "document the tax rules"
  kazma swarm --in ../api "rename the field" --in ../web "follow the rename"`,
		Args: argCount(1, unlimited),
		RunE: a.withService(func(ctx context.Context, service *ide.Service, args []string) error {
			if len(places) > 1 && len(places) != len(args) {
				return usagef("--in is given %d times for %d tasks; give it once for all, or once for each", len(places), len(args))
			}
			piped, err := a.piped(ctx, service.Config())
			if err != nil {
				return err
			}
			tasks := make([]agent.Task, len(args))
			for i, text := range args {
				if strings.TrimSpace(text) == "" {
					return usagef("task %d is empty", i+1)
				}
				tasks[i] = agent.Task{Prompt: agent.Prompt{Text: text, Attachments: piped}, Choice: choice}
				if len(places) > 0 {
					tasks[i].Root, err = service.Find(ctx, places[i%len(places)])
					if err != nil {
						return err
					}
				}
			}
			return a.swarm(ctx, service, tasks, cmp.Or(mode, service.Config().Agent.Mode))
		}),
	}
	cmd.Flags().StringArrayVar(&places, "in", nil, "work in `WORKSPACE`, a folder or a listed one: once for all tasks, or once for each")
	choiceFlags(cmd, &choice)
	modeFlag(cmd, &mode)
	return cmd
}

func (a *app) swarm(ctx context.Context, service *ide.Service, tasks []agent.Task, mode ide.Mode) error {
	view := a.newAgentView(ctx)
	defer view.close()
	options := a.agentOptions(service)
	options.Mode = agent.NewModeSetting(mode)
	swarm := agent.NewSwarm(service, options, view.show)
	if view.prompter != nil {
		view.prompter.handleCommand = func(line string) bool { return handleSwarmCommand(view, swarm, line) }
		view.prompter.lines()
	}
	if _, err := swarm.Start(ctx, tasks...); err != nil {
		return err
	}
	workers, err := swarm.Wait()
	view.close()
	if !a.json {
		var reports []string
		for _, worker := range workers {
			reports = append(reports, worker.String())
		}
		a.printText(strings.Join(reports, "\n\n"))
	}
	if err != nil {
		a.warn(err.Error())
		return exitStatus(exitFailed)
	}
	return nil
}

// handleSwarmCommand carries out a line that the user typed, if it is about the workers.
func handleSwarmCommand(view *agentView, swarm *agent.Swarm, line string) bool {
	view.mu.Lock()
	defer view.mu.Unlock()
	if name, ok := strings.CutPrefix(line, "cancel "); ok {
		if err := swarm.Cancel(strings.TrimSpace(name)); err != nil {
			view.note(agent.Event{}, err.Error())
		}
		return true
	}
	if line == "status" {
		for _, worker := range swarm.Workers() {
			view.note(agent.Event{Worker: worker.Name}, strings.TrimSuffix(worker.State+": "+worker.Doing, ": "))
		}
	}
	return line == "status"
}
