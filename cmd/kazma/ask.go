package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kazma/core/agent"
	"kazma/core/agent/slash"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/patch"
)

type askFlags struct {
	choice               agent.Choice
	latest, list, models bool
	comments             bool
	resume               string
	mode                 ide.Mode
}

func (a *app) askCommand() *cobra.Command {
	var flags askFlags
	cmd := &cobra.Command{
		Use:   "ask PROMPT",
		Short: "Run one agent turn without the screen",
		Long: `Streams the answer to stdout, and what the agent does to stderr. Piped input is
added to the prompt, and so is a file named as @path. On a terminal you decide
each card right there; otherwise it waits in the queue.

These need no model:
` + slash.Help(),
		Example: `  kazma ask "why does TestTotal fail?"
  go test ./... 2>&1 | kazma ask "fix this"
  kazma ask --mode edits "add a --verbose flag"
  kazma ask --mode sandbox "port the parser, and make the tests pass"
  kazma ask --continue "now add a test"
  kazma ask /ide grep TODO '*.go'`,
		RunE: a.withService(func(ctx context.Context, service *ide.Service, args []string) error {
			return a.ask(ctx, service, flags, args)
		}),
	}
	cmd.Flags().BoolVarP(&flags.latest, "continue", "c", false, "go on with the workspace's latest conversation")
	cmd.Flags().StringVar(&flags.resume, "resume", "", "go on with the conversation `ID`")
	cmd.Flags().BoolVar(&flags.comments, "comments", false, "send your review comments, after PROMPT if you give one")
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the workspace's conversations")
	cmd.Flags().BoolVar(&flags.models, "models", false, "list the models and agents to choose from")
	choiceFlags(cmd, &flags.choice)
	modeFlag(cmd, &flags.mode)
	cmd.MarkFlagsMutuallyExclusive("continue", "resume", "list", "models")
	return cmd
}

// endFlagsAtSlashCommand inserts "--" before the slash command of `kazma ask`. Otherwise the -c
// of `/ide git switch -c topic` would be read as --continue. A --json at the very end is still
// read as Kazma's flag.
func endFlagsAtSlashCommand(root *cobra.Command, args []string) []string {
	at, end := slices.Index(args, "/ide"), len(args)
	if at < 0 || slices.Contains(args[:at], "--") {
		return args
	}
	if cmd, flags, err := root.Find(args[:at]); err != nil || cmd.Name() != "ask" || cmd.ParseFlags(flags) != nil || cmd.Flags().NArg() > 0 {
		return args
	}
	if args[end-1] == "--json" {
		end--
	}
	return slices.Concat(args[:at], args[end:], []string{"--"}, args[at:end])
}

func choiceFlags(cmd *cobra.Command, choice *agent.Choice) {
	cmd.Flags().StringVar(&choice.Model, "model", "", "use the model `NAME`: a [models.NAME] table, or one that the server offers")
	cmd.Flags().StringVar(&choice.Agent, "agent", "", "use the external agent `NAME`")
	cmd.MarkFlagsMutuallyExclusive("model", "agent")
}

func modeFlag(cmd *cobra.Command, mode *ide.Mode) {
	cmd.Flags().Func("mode", "work in `MODE`: ask (about every edit), plan (change nothing), edits (apply them at once) or sandbox (one card at the end)", func(name string) (err error) {
		*mode, err = config.ParseMode(name)
		return err
	})
	_ = cmd.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions([]string{"ask", "edits", "plan", "sandbox"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (a *app) ask(ctx context.Context, service *ide.Service, flags askFlags, args []string) error {
	w, err := service.Workspace(ctx)
	if err != nil {
		return err
	}
	var id ide.ID
	switch {
	case flags.list:
		return a.listConversations(ctx, w)
	case flags.resume != "":
		id, err = ide.ParseID(flags.resume)
		if err != nil {
			return usageError{err}
		}
	case flags.latest:
		id, err = agent.Latest(ctx, w)
		if err != nil {
			return err
		} else if id == 0 {
			a.warn("this workspace has no conversation to continue, so this starts one")
		}
	}
	session, err := agent.Open(ctx, service, id, a.agentOptions(service))
	if err != nil {
		return err
	}
	defer session.Close()
	if flags.models {
		return a.listChoices(ctx, session)
	}
	if err := session.Use(flags.choice); err != nil {
		return err
	}
	session.Mode().Set(cmp.Or(flags.mode, w.Config().Agent.Mode))
	if box, holdsWork := session.Sandbox(ctx); holdsWork && flags.mode == "" {
		session.Mode().Set(config.ModeSandbox)
		a.warn("going on in the sandbox " + box.Name + ", which has this conversation's undecided work")
	}
	var prompt agent.Prompt
	observe := func(agent.Event) {}
	if flags.comments {
		prompt, observe, err = a.promptWithComments(ctx, w, args)
	} else {
		prompt, err = a.prompt(ctx, service.Config(), args)
	}
	if err != nil {
		return err
	}
	view := a.newAgentView(ctx)
	view.command = slash.Is(prompt.Text)
	done := session.Prompt(ctx, prompt, func(event agent.Event) {
		observe(event)
		view.show(event)
	})
	view.close()
	switch done.Stop {
	case agent.Finished:
		return nil
	case agent.Rejected:
		return exitStatus(exitRejected)
	}
	return exitStatus(exitFailed)
}

// prompt joins the arguments, and attaches piped input.
func (a *app) prompt(ctx context.Context, settings config.Config, args []string) (prompt agent.Prompt, err error) {
	if len(args) > 2 && args[0] == "/ide" {
		args = slash.Quote(args) // the shell has taken the quotes off
	}
	prompt.Text = strings.Join(args, " ")
	if prompt.Text == "-" {
		prompt.Text = ""
	}
	if slash.Is(prompt.Text) && !slash.TakesInput(prompt.Text) {
		return prompt, nil
	}
	prompt.Attachments, err = a.piped(ctx, settings)
	if err != nil || strings.TrimSpace(prompt.Text) != "" {
		return prompt, err
	}
	if len(prompt.Attachments) == 0 {
		return prompt, usagef("there is no prompt; give one as an argument, or pipe it in")
	}
	return agent.Prompt{Text: prompt.Attachments[0].Text}, nil
}

// piped returns stdin as an attachment, unless it is a terminal or empty.
func (a *app) piped(ctx context.Context, settings config.Config) ([]agent.Attachment, error) {
	if isTerminal(a.stdin) {
		return nil, nil
	}
	hint := time.AfterFunc(3*time.Second, func() { a.warn("waiting for stdin to end; if nothing is piped in, add </dev/null") })
	defer hint.Stop()
	limit := settings.Limits.PatchBytes
	data, err := a.input(ctx, "-", limit)
	switch {
	case err != nil:
		return nil, err
	case int64(len(data)) > limit:
		return nil, config.TooLarge("the piped input", "patch_bytes", limit)
	case patch.IsBinary(data):
		return nil, errors.New("the piped input is binary; pipe in text")
	}
	text, _ := patch.Decode(data)
	if strings.TrimSpace(string(text)) == "" {
		return nil, nil
	}
	return []agent.Attachment{{Name: "stdin", Text: string(text)}}, nil
}

func (a *app) listConversations(ctx context.Context, w *ide.Workspace) error {
	all, err := w.Conversations.List(ctx)
	if err != nil {
		return err
	}
	return table(a, all, "ID UPDATED TITLE", "No conversations. `kazma ask PROMPT` starts one.", func(c ide.Conversation) []string {
		if c.Worker != "" {
			c.Title = c.Worker + ": " + c.Title
		}
		return []string{c.ID.String(), formatTime(c.Updated), c.Title}
	})
}

func (a *app) listChoices(ctx context.Context, session *agent.Session) error {
	choices, failure := session.Choices(ctx, true)
	if len(choices) == 0 && failure != nil {
		return failure
	}
	if failure != nil {
		a.warn(fmt.Sprint("the server's own models are not listed: ", failure))
	}
	return table(a, choices, "NAME FLAG ABOUT", "The server offers no models.", func(c agent.Choice) []string {
		if c.Agent != "" {
			return []string{c.Label, "--agent", c.About}
		}
		return []string{c.Label, "--model", c.About}
	})
}
