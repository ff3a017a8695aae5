package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"kazma/core/config"
	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/shell"
	"kazma/core/workspace"
)

type shellArgs struct {
	Command    string `json:"command"`
	Timeout    int    `json:"timeout,omitempty" jsonschema:"seconds"`
	Background bool   `json:"background,omitempty"`
	Needs      string `json:"needs,omitempty" jsonschema:"in mode sandbox: what it needs beyond the sandbox, and why"`
}

func shellExec(_ context.Context, c *call, args shellArgs) (approval.Plan, error) {
	if err := c.checkSize(len(args.Command)); err != nil {
		return approval.Plan{}, err
	}
	script, err := shell.Parse(args.Command, int(c.config.Limits.CommandDepth))
	if errors.Is(err, shell.ErrTooDeep) {
		err = config.TooMany("the nesting of the command", "command_depth", c.config.Limits.CommandDepth, "levels")
	}
	if err != nil {
		return approval.Plan{}, err
	}
	command := approval.Command{Text: args.Command, Script: &script, Track: true, Background: args.Background, AlwaysAsk: args.Background}
	if needs := approval.FirstLine(args.Needs); needs != "" {
		command.Needs = []string{needs}
	}
	c.markSecretOperands(&command)
	c.markGitCommand(&command)
	return c.command(approval.FirstLine(args.Command), args.Timeout, command)
}

type pythonArgs struct {
	Code    string `json:"code"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"seconds"`
}

func pythonExec(_ context.Context, c *call, args pythonArgs) (approval.Plan, error) {
	if strings.TrimSpace(args.Code) == "" {
		return approval.Plan{}, errors.New("the code is empty; give a Python program")
	}
	image, env := c.codeHost()
	python, err := shell.Python(env)
	err = cmp.Or(err, c.checkSize(len(args.Code)))
	if err != nil {
		return approval.Plan{}, err
	}
	// Python reads all of the program before it starts, so the program finds stdin at its end.
	argv := append(python, "-u", "-")
	return c.command("python: "+approval.FirstLine(args.Code), args.Timeout, approval.Command{
		Text: shell.Part{Words: argv}.String(), Steps: [][]string{argv}, Stdin: []byte(args.Code), Preview: args.Code, Image: image, Track: true,
	})
}

type runFileArgs struct {
	Path    string `json:"path"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"seconds"`
}

func runFile(ctx context.Context, c *call, args runFileArgs) (approval.Plan, error) {
	target, err := c.guard.Resolve(args.Path, workspace.Read)
	if err != nil {
		return approval.Plan{}, err
	}
	// The file is hashed before it is read. If it changes in between, accepting the card fails, so nothing
	// runs that the card did not show.
	precondition, err := approval.Observe(ctx, c.tree, c.guard, approval.Precondition{What: target.Name, Files: []string{target.Name}})
	if err != nil {
		return approval.Plan{}, err
	}
	raw, err := c.guard.ReadFile(target.Name)
	if err != nil {
		return approval.Plan{}, err
	}
	operand := filepath.FromSlash(target.Name)
	if !filepath.IsAbs(operand) {
		operand = "." + string(filepath.Separator) + operand
	}
	image, env := c.codeHost()
	argv, err := shell.Interpreter(operand, raw[:min(len(raw), 1024)], env)
	if err != nil {
		return approval.Plan{}, err
	}
	command := approval.Command{Text: shell.Part{Words: argv}.String(), Steps: [][]string{argv}, Image: image, Track: true, Preconditions: []approval.Precondition{precondition}}
	if text, _ := patch.Decode(raw); !patch.IsBinary(raw) {
		command.Preview = string(text)
	}
	return c.command("Run "+target.Name, args.Timeout, command)
}

// codeHost returns the image that code runs in, or else the environment in
// which to find its interpreter.
func (c *call) codeHost() (image string, env []string) {
	if c.config.Commands.Docker {
		return c.config.Commands.DockerImage, nil
	}
	return "", c.config.Env
}

func (c *call) command(summary string, seconds int, command approval.Command) (approval.Plan, error) {
	const day = 24 * 60 * 60
	if seconds < 0 || seconds > day {
		return approval.Plan{}, fmt.Errorf("the timeout is %d; give it in seconds, from 1 to %d", seconds, day)
	}
	command.Seconds = cmp.Or(seconds, int(c.config.Limits.CommandSeconds))
	return approval.Plan{Kind: store.PlanCommand, Summary: summary, Command: &command}, nil
}
