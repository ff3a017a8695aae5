// Package hook answers the hooks of a connected agent. Each call is a process of its own, which reads
// one event and prints one answer. It turns edits into cards, prompts into turns, and records commands.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/connect"
	"kazma/core/ide"
	"kazma/core/workspace"
)

// Options says for whom a hook runs.
type Options struct {
	Agent connect.Agent
	Host  config.Host
	// DataDir is the data folder of the Kazma that connected the agent.
	DataDir string
	// Abandoned reports whether the agent has stopped waiting for the answer.
	Abandoned func() bool
}

// handler answers one event.
type handler struct {
	Options
	dialect
	event
	screens ide.Presences
	service *ide.Service
	// workspace and session are set by open.
	workspace *ide.Workspace
	session   ide.AgentSession
	// comments are those that the answer holds, and heard is the position of its news.
	comments ide.Message
	heard    int64
}

// Run writes the answer to the event in input. After an error, the agent must not make the edit that the event is about.
func Run(ctx context.Context, options Options, input []byte, out io.Writer) error {
	e, err := parseEvent(input)
	if err != nil {
		return err
	}
	if slices.Contains(options.Host.Env, config.HooksOff) || e.ReviewOnly || e.Remote {
		return nil
	}
	h := &handler{Options: options, dialect: dialectOf(options.Agent.Name), event: e}
	h.screens, err = ide.ReadPresences(options.DataDir)
	if err != nil {
		return err
	}
	defer h.close()
	a, err := h.handle(ctx)
	if err != nil {
		return err
	}
	// This is asked first, since an agent may close its end as soon as it has read the answer.
	abandoned := options.Abandoned()
	if _, err := out.Write(a.encode(h.dialect, e)); err != nil {
		return err
	}
	if !abandoned {
		h.markDelivered(ctx)
	}
	return nil
}

// markDelivered records that the agent has the answer's comments and news. That comes last, so that a
// hook which fails or is killed loses neither. If it cannot be recorded, they are only sent once more.
func (h *handler) markDelivered(ctx context.Context) {
	if h.heard != 0 {
		_ = h.workspace.Connected.MarkHeard(ctx, h.session, h.heard)
	}
	if h.comments.Text != "" {
		_ = h.workspace.Comments.Sent(ctx, h.comments, nil, ide.HookSource(h.Agent.Name))
	}
}

func (h *handler) handle(ctx context.Context) (answer, error) {
	if tool := h.editTools[h.Tool]; tool != nil {
		return h.handleEdit(ctx, tool)
	}
	screen, found := h.screens.Covering(workspace.ResolveLinks(h.absolute(cmp.Or(h.WorkspaceCwd, h.Cwd))))
	// A subagent works within the turn of its agent, so its own prompt and end do not count.
	concernsTurn := h.Tool == "" && h.Subagent == ""
	if !found || screen.Crashed || !concernsTurn && !slices.Contains(h.commandTools, h.Tool) {
		return answer{}, nil
	}
	if err := h.open(ctx, screen); err != nil {
		return answer{}, err
	}
	switch h.moment() {
	case promptSubmitted:
		return h.beginTurn(ctx)
	case beforeTool:
		return h.beginCommand(ctx)
	case afterTool:
		return h.endCommand(ctx)
	case turnEnded, turnAborted:
		return h.endTurn(ctx)
	}
	return answer{}, nil
}

// absolute returns the path that the agent means by a name.
func (h *handler) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	abs, _ := filepath.Abs(filepath.Join(h.Cwd, name)) // this fails only without a current folder, and no screen covers ""
	return abs
}

// open opens the workspace of a screen.
func (h *handler) open(ctx context.Context, screen ide.Presence) error {
	settings, err := config.Load(h.Host)
	if err != nil {
		return err
	}
	settings.DataDir = h.DataDir
	// An open screen has already reported what there is to recover.
	h.service, err = ide.Open(ctx, ide.Options{Config: settings, Scope: screen.Root, Notify: func(string) {}})
	if err != nil {
		return err
	}
	h.workspace, err = h.service.Workspace(ctx)
	h.session = ide.AgentSession{Agent: h.Agent.Name, ID: h.Session, Screen: screen}
	return err
}

func (h *handler) close() {
	if h.service != nil {
		_ = h.service.Close() // everything that matters was committed when it was done
	}
}

// planNote tells a model what mode plan means for it.
const planNote = "The user has chosen mode plan, in which edits are refused. Change nothing: read what you need, then answer with a short numbered plan."

// beginTurn stores the turn of a prompt. The unsent comments and the news go to the model with it.
func (h *handler) beginTurn(ctx context.Context) (answer, error) {
	w := h.workspace
	if err := w.Connected.BeginTurn(ctx, h.session, h.Prompt); err != nil {
		return answer{}, err
	}
	var message ide.Message
	var err error
	// Claude Code also submits prompts by itself, perhaps while the user is still writing comments.
	if h.Source == "" || h.Source == "user" || h.Source == "sdk" {
		message, err = w.Comments.Message(ctx)
		if err != nil {
			return answer{}, err
		}
	}
	news, position, err := w.Connected.News(ctx, h.session, message.Text)
	if err != nil {
		return answer{}, err
	}
	h.comments = message
	h.heard = position
	var planning string
	if h.session.Screen.Mode == config.ModePlan {
		planning = planNote
	}
	a := answer{context: fromKazma(news, message.Text, planning)}
	if message.Text != "" {
		a.notice = "Kazma sent " + message.Summary() + " with this prompt."
	}
	return a, nil
}

// fromKazma joins the texts that are not empty into a message for the model. It returns "" if all are.
func fromKazma(texts ...string) string {
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	if len(texts) == 0 {
		return ""
	}
	return "From Kazma, where the user reviews your changes:\n" + strings.Join(texts, "\n\n")
}

// news returns what has become of the agent's earlier changes. A subagent gets none, since the agent would then never hear of it.
func (h *handler) news(ctx context.Context) string {
	if h.Subagent != "" {
		return ""
	}
	news, position, err := h.workspace.Connected.News(ctx, h.session, "")
	if err != nil {
		return "" // the next hook finds the same news
	}
	h.heard = position
	return news
}

func (h *handler) endTurn(ctx context.Context) (answer, error) {
	turn, err := h.workspace.Connected.EndTurn(ctx, h.session)
	if err != nil || turn.Files == 0 || h.moment() == turnAborted {
		return answer{}, err
	}
	return answer{notice: fmt.Sprintf("Kazma: turn %s changed %s. Review it there, or take it back with `kazma rewind %[1]s`.", turn.ID, agent.DescribeTurn(turn))}, nil
}

// beginCommand records the files before a command. Whether that runs is up to the agent's own approval.
func (h *handler) beginCommand(ctx context.Context) (answer, error) {
	caller, err := h.workspace.Connected.Caller(ctx, h.session)
	if err == nil {
		err = h.workspace.Connected.BeginCommand(ctx, caller, h.call(), h.session.Screen)
	}
	if err != nil {
		return answer{notice: "Kazma will not be able to undo this command: " + err.Error()}, nil
	}
	return answer{}, nil
}

func (h *handler) endCommand(ctx context.Context) (answer, error) {
	var a answer
	// A command in the background goes on, so its changes are recorded at the end of the turn.
	if !h.argument("run_in_background").Bool() && !h.argument("is_background").Bool() {
		result := h.workspace.Connected.EndCommand(ctx, h.call(), agent.Headline(h.argument("command").Str))
		if result.Status == ide.Error {
			a.notice = "Kazma: " + strings.TrimSpace(result.Output+" "+result.Error)
		}
	}
	a.context = fromKazma(h.news(ctx))
	return a, nil
}
