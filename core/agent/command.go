package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"kazma/core/agent/internal/model"
	"kazma/core/agent/slash"
	"kazma/core/ide"
)

// arguments encodes the arguments of a call that Kazma makes itself.
func arguments(args map[string]any) json.RawMessage {
	encoded, _ := json.Marshal(args) // strings, numbers and lists of them always encode
	return encoded
}

// command runs a slash command. It calls the tool as an agent would, so a command that changes or runs
// something makes a card.
func (s *Session) command(ctx context.Context, turn *Turn) (Stop, error) {
	var input string
	for _, attachment := range turn.Prompt.Attachments {
		input += attachment.Text
	}
	command, err := slash.Parse(turn.Prompt.Text, input)
	if err != nil {
		return Failed, err
	}
	switch command.Name {
	case "help":
		turn.Emit(Event{Type: Printed, Text: slash.Help()})
		return Finished, nil
	case "mode":
		return s.modeCommand(turn, command.Word)
	case "model":
		return s.modelCommand(turn, command.Word)
	case "compact":
		return s.compact(ctx, turn)
	case "clear":
		s.clear(turn)
		return Finished, nil
	case "repo":
		return s.showRepository(ctx, turn)
	case "swarm":
		return s.runSwarm(ctx, turn, command)
	}
	call := describeCall(model.NewID(), command.Tool, arguments(command.Args))
	turn.Emit(Event{Type: Called, Call: call})
	turn.caller = ide.Caller{Source: "/ide", Person: true}
	result := invoke(ctx, turn, call, nil)
	turn.Emit(Event{Type: Returned, Call: call, Card: result.Card, Result: &result})
	turn.Inbox.Post(element("command", Headline(turn.Prompt.Text), shorten(formatResult(result), 8<<10)))
	if command.Name == "open" && result.Status == ide.OK {
		turn.Emit(Event{Type: Opened, Call: call})
	}
	if result.Output != "" {
		turn.Emit(Event{Type: Printed, Text: result.Output, Call: call})
	}
	switch result.Status {
	case ide.OK:
		return Finished, nil
	case ide.Rejected:
		return Rejected, nil
	}
	return Failed, errors.New(result.Error)
}

func (s *Session) showRepository(ctx context.Context, turn *Turn) (Stop, error) {
	text := "Workspace: " + s.ws.Root() + "\n"
	if repo, err := s.ws.Git.Repo(); err != nil {
		text += "Repository: " + err.Error() + "\n"
	} else {
		text += "Repository: " + describeRepository(ctx, repo, s.ws.Root()) + "\n" + describeStatus(ctx, repo)
	}
	others, err := s.service.Workspaces(ctx)
	for _, other := range others {
		if other.Root != s.ws.Root() {
			text += fmt.Sprintf("Also listed: %s %s\n", other.ID, other.Root)
		}
	}
	turn.Emit(Event{Type: Printed, Text: text})
	return Finished, err
}

// runSwarm starts a worker for each task of /ide swarm.
func (s *Session) runSwarm(ctx context.Context, turn *Turn, command slash.Command) (Stop, error) {
	choice, err := s.Using()
	if err != nil {
		return Failed, err
	}
	var tasks []Task
	for _, given := range command.Tasks {
		task := Task{Prompt: turn.Prompt, Choice: choice}
		task.Prompt.Text = given.Text
		if given.In != "" {
			task.Root, err = s.findWorkspace(ctx, given.In)
			if err != nil {
				return Failed, err
			}
			task.Prompt.Editor.Path = s.absolute(task.Prompt.Editor.Path)
		}
		tasks = append(tasks, task)
	}
	swarm := s.options.Swarm
	lifetime := context.WithoutCancel(ctx)
	if swarm == nil {
		swarm = NewSwarm(s.service, s.options, turn.Emit)
		lifetime = ctx
	}
	workers, err := swarm.Start(lifetime, tasks...)
	if err != nil {
		return Failed, err
	}
	if s.options.Swarm == nil {
		workers, err = swarm.Wait()
	}
	var text strings.Builder
	for _, worker := range workers {
		text.WriteString(worker.String() + "\n")
	}
	turn.Emit(Event{Type: Printed, Text: text.String()})
	return Finished, err
}

// findWorkspace returns the folder that which names. That is a listed workspace, or a path relative to
// this workspace's root.
func (s *Session) findWorkspace(ctx context.Context, which string) (string, error) {
	which = s.ws.Config().ExpandHome(which)
	if strings.ContainsAny(which, `/\`) || strings.HasPrefix(which, ".") {
		return s.absolute(which), nil
	}
	return s.service.Find(ctx, which)
}

func (s *Session) absolute(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.ws.Root(), path)
}
