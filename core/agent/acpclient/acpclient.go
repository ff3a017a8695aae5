// Package acpclient runs other agents inside Kazma, over the Agent Client
// Protocol. What they ask to change or run becomes a card. They run with the
// user's own rights, so what they change without asking is found afterwards.
package acpclient

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/gitread"
)

// cancelTime is how long an agent has to end a cancelled turn before its processes are ended.
const cancelTime = 3 * time.Second

// Externals returns the built-in agents and those of the user's config, for agent.Options. Version is Kazma's version.
func Externals(settings config.Config, version string) []agent.External {
	var externals []agent.External
	all := settings.AllAgents()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		externals = append(externals, agent.External{
			Name: name, About: "runs with your own rights: " + all[name].Command[0],
			Installed: func() bool { return isInstalled(settings, all[name]) },
			Start: func(_ context.Context, ws *ide.Workspace) (agent.Agent, error) {
				return &external{name: name, spec: all[name], version: version, ws: ws}, nil
			},
		})
	}
	return externals
}

func isInstalled(settings config.Config, spec config.External) bool {
	program := settings.ExpandHome(spec.Command[0])
	_, err := gitread.LookPath(settings.Env, program)
	if filepath.IsAbs(program) {
		_, err = exec.LookPath(program)
	}
	return err == nil
}

// external is one agent in one conversation.
type external struct {
	name, version string
	spec          config.External
	ws            *ide.Workspace
	// connection is nil until a turn needs it.
	connection *connection
}

// resumeState is stored with the conversation, so that the agent's session can be loaded again.
type resumeState struct {
	Session sdk.SessionId `json:"session"`
	// Planning says that the agent was last told of mode plan, so it must be told when that ends.
	Planning bool `json:"planning,omitempty"`
}

func (e *external) Close() error {
	e.stopProcess()
	return nil
}

// stopProcess ends the agent's processes, and returns how they exited.
func (e *external) stopProcess() (how string) {
	if e.connection != nil {
		how = e.connection.peer.End()
		e.connection = nil
	}
	return how
}

func (e *external) Turn(ctx context.Context, given *agent.Turn) (agent.Stop, error) {
	var state resumeState
	_ = json.Unmarshal([]byte(given.ResumeState), &state) // it is empty in the first turn
	defer func() {
		encoded, _ := json.Marshal(state) // strings always encode
		given.ResumeState = string(encoded)
	}()
	notice := func(text string) { given.Emit(agent.Event{Type: agent.Noticed, Text: text}) }
	if e.connection != nil && e.connection.broken() {
		e.stopProcess()
	}
	if end, err := e.ws.External.TrackTurn(ctx, given.Caller()); err == nil {
		defer func() { e.reportOtherChanges(end(), notice) }()
	} else if ctx.Err() == nil {
		notice("What " + e.name + " changes without asking cannot be listed or undone: " + err.Error())
	}
	if e.connection == nil {
		if err := e.connect(ctx, state.Session, notice); err != nil {
			return agent.Failed, err
		}
		state.Session = e.connection.session
		notice(e.name + " runs with your own rights, unconfined. " + e.cardsNote())
	}

	if err := e.setMode(ctx); err != nil {
		return agent.Failed, err
	}

	prompt := []sdk.ContentBlock{sdk.TextBlock(e.ws.Tools.Mask(ctx, given.Prompt.String()))}
	for _, image := range given.Prompt.Images {
		if !e.connection.takesImages {
			notice(e.name + " takes no images, so it gets only the text of the prompt.")
			break
		}
		prompt = append(prompt, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MIME))
	}
	planning := given.Caller().Mode == config.ModePlan
	if planning || state.Planning {
		prompt = append(prompt, sdk.TextBlock("\n\nFrom Kazma. "+modeNote(given)))
	}
	state.Planning = planning
	news, markDelivered := given.Inbox.Read(ctx, given.Prompt.Text)
	if len(news) > 0 {
		prompt = slices.Insert(prompt, 0, sdk.TextBlock("From Kazma, on your earlier requests. Read these files again before you edit them.\n\n"+
			e.ws.Tools.Clip(strings.Join(news, "\n\n"))+"\n\n"))
	}
	t := newTurn(ctx, given)
	e.connection.turn.Store(t)
	stop, err := e.prompt(t, prompt)
	if err != nil {
		e.stopProcess() // before finish, so that the agent cannot write while its cards are completed
	} else {
		markDelivered()
	}
	t.finish()
	if t.postedNews.Load() && stop == agent.Finished {
		notice(e.name + " has heard only yes or no. Dropped hunks, your edits and your reasons go to it with your next prompt.")
	}
	return stop, err
}

// cardsNote tells the user which of the agent's actions become cards.
func (e *external) cardsNote() string {
	if e.ws.InSandbox() {
		return "It works in a sandbox, where its edits need no decision. It runs its commands itself, so they cannot be cut off, and each that it asks for is a card."
	}
	return "What it asks for becomes a card; what it changes here without asking is listed after the turn."
}

// reportOtherChanges tells the user what the agent changed without asking. In a sandbox, that is on the sandbox's card.
func (e *external) reportOtherChanges(rest ide.Result, notice func(string)) {
	if e.ws.InSandbox() && rest.Status == ide.OK {
		return
	}
	if rest.Card != 0 {
		rest.Output += fmt.Sprintf("\nReview it with `kazma checkpoints review %s`, or take it back with `kazma undo %[1]s`.", rest.Card)
	}
	if text := rest.Output + rest.Error; text != "" {
		notice(text)
	}
}

// prompt sends a prompt and waits for its response. It fails if the agent sends nothing for longer than its timeout.
func (e *external) prompt(t *turn, prompt []sdk.ContentBlock) (agent.Stop, error) {
	conn := e.connection
	var answer sdk.PromptResponse
	answered := make(chan error, 1)
	go func() {
		var err error
		// The request has no deadline: an agent answers a cancelled prompt too, and ending its process ends the wait.
		answer, err = request[sdk.PromptResponse](context.Background(), conn, sdk.AgentMethodSessionPrompt,
			sdk.PromptRequest{SessionId: conn.session, Prompt: prompt})
		answered <- err
	}()
	idleTimeout := time.Duration(e.spec.TimeoutSeconds) * time.Second
	idleCheck := time.NewTicker(250 * time.Millisecond)
	defer idleCheck.Stop()
	lastActivity := time.Now()
	for {
		select {
		case err := <-answered:
			if err != nil {
				return agent.Failed, e.explain(err)
			}
			return stopOf(answer.StopReason), nil
		case <-t.ctx.Done():
			go conn.cancel() // in the background, because the write blocks if the agent has stopped reading
			select {
			case err := <-answered:
				if err != nil && conn.broken() {
					e.stopProcess()
				}
			case <-time.After(cancelTime):
				e.stopProcess()
				t.Emit(agent.Event{Type: agent.Noticed, Text: e.name + " did not stop when asked, so its processes were ended."})
			}
			return agent.Cancelled, nil
		case now := <-idleCheck.C:
			if conn.receivedMessage.Swap(false) || t.idlePauses.Load() > 0 {
				lastActivity = now
			} else if now.Sub(lastActivity) >= idleTimeout {
				return agent.Failed, fmt.Errorf("%s seems to hang: it sent nothing for %d s, so its processes were ended. If it needs longer, raise agents.%[1]s.timeout_seconds in %[3]s",
					e.name, e.spec.TimeoutSeconds, e.ws.Config().Path())
			}
		}
	}
}

func stopOf(reason sdk.StopReason) agent.Stop {
	switch reason {
	case sdk.StopReasonCancelled:
		return agent.Cancelled
	case sdk.StopReasonMaxTokens:
		return agent.CutOff
	case sdk.StopReasonMaxTurnRequests:
		return agent.StepLimit
	case sdk.StopReasonRefusal:
		return agent.Refused
	}
	return agent.Finished
}

// modeNote is the turn's ModeNote, but for what that says of the commands which Kazma runs in a sandbox.
func modeNote(given *agent.Turn) string {
	if given.Caller().Mode == config.ModeSandbox {
		return "Mode: sandbox. Your edits go to a private copy at once, and the user reviews them after the turn. Commands still wait for a decision."
	}
	return given.ModeNote()
}
