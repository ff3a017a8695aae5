// Package acpclient runs other agents inside Kazma, over the Agent Client
// Protocol. What they ask to change or run becomes a card. They run with the
// user's own rights, so what they change without asking is found afterwards.
package acpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
)

// cancelTime is how long an agent has to end a cancelled turn before its processes are ended.
const cancelTime = 3 * time.Second

// Externals returns the agents of the user's config and the ready ones, for agent.Options. Version is Kazma's.
func Externals(settings config.Config, version string) []agent.External {
	var externals []agent.External
	all := settings.AllAgents()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		externals = append(externals, agent.External{
			Name: name, About: "runs with your own rights: " + all[name].Command[0],
			Start: func(_ context.Context, ws *ide.Workspace) (agent.Agent, error) {
				return &external{name: name, spec: all[name], version: version, ws: ws}, nil
			},
		})
	}
	return externals
}

// external is one agent in one conversation.
type external struct {
	name, version string
	spec          config.External
	ws            *ide.Workspace
	// connection is nil until a turn needs it.
	connection *connection
}

// resumeState is what a conversation keeps for its agent between turns.
type resumeState struct {
	Session sdk.SessionId `json:"session"`
}

func (e *external) Close() error {
	e.stopProcess()
	return nil
}

// stopProcess ends the agent's processes, and says how they ended.
func (e *external) stopProcess() (how string) {
	if e.connection != nil {
		how = e.connection.peer.End()
		e.connection = nil
	}
	return how
}

func (e *external) Turn(ctx context.Context, given *agent.Turn) (agent.Stop, error) {
	var state resumeState
	_ = json.Unmarshal([]byte(given.ResumeState), &state) // there is none at first
	defer func() {
		encoded, _ := json.Marshal(state) // strings always encode
		given.ResumeState = string(encoded)
	}()
	notice := func(text string) { given.Emit(agent.Event{Type: agent.Noticed, Text: text}) }
	if e.connection != nil && e.connection.broken() {
		e.stopProcess()
	}
	// The prefix keeps an agent from posing as the user.
	if end, err := e.ws.External.TrackTurn(ctx, given.Caller); err == nil {
		defer func() { reportOtherChanges(end(), notice) }()
	} else if ctx.Err() == nil {
		notice("What " + e.name + " changes without asking cannot be listed or undone: " + err.Error())
	}
	if e.connection == nil {
		if err := e.connect(ctx, state.Session, notice); err != nil {
			return agent.Failed, err
		}
		state.Session = e.connection.session
		notice(e.name + " runs with your own rights, unconfined. What it asks for becomes a card; what it changes here without asking is listed after the turn.")
	}

	if err := e.setMode(ctx); err != nil {
		return agent.Failed, err
	}

	prompt := []sdk.ContentBlock{sdk.TextBlock(e.ws.Tools.Mask(ctx, given.Prompt.String()))}
	news, markDelivered := given.Inbox.Read(ctx)
	if len(news) > 0 {
		prompt = slices.Insert(prompt, 0, sdk.TextBlock("From Kazma, on your earlier requests. Read these files again before you edit them.\n\n"+
			e.ws.Tools.Clip(strings.Join(news, "\n\n"))+"\n\n"))
	}
	t := newTurn(ctx, given)
	e.connection.turn.Store(t)
	stop, err := e.prompt(t, prompt)
	if err != nil {
		e.stopProcess() // first, so that nothing writes while the cards are settled
	} else {
		markDelivered()
	}
	t.finish()
	if t.postedNews.Load() && stop == agent.Finished {
		notice(e.name + " has heard only yes or no. Dropped hunks, your edits and your reasons go to it with your next prompt.")
	}
	return stop, err
}

func reportOtherChanges(rest ide.Result, notice func(string)) {
	if rest.Card != 0 {
		rest.Output += fmt.Sprintf("\nReview it with `kazma checkpoints review %s`, or take it back with `kazma undo %[1]s`.", rest.Card)
	}
	if text := rest.Output + rest.Error; text != "" {
		notice(text)
	}
}

// prompt sends a prompt and waits for its end, for as long as the agent shows signs of lifetime.
func (e *external) prompt(t *turn, prompt []sdk.ContentBlock) (agent.Stop, error) {
	conn := e.connection
	var answer sdk.PromptResponse
	answered := make(chan error, 1)
	go func() {
		var err error
		// A cancelled turn is still answered, and ending the process ends the wait.
		answer, err = request[sdk.PromptResponse](context.Background(), conn, sdk.AgentMethodSessionPrompt,
			sdk.PromptRequest{SessionId: conn.session, Prompt: prompt})
		answered <- err
	}()
	idleTimeout := time.Duration(e.spec.TimeoutSeconds) * time.Second
	idleCheck := time.NewTicker(250 * time.Millisecond)
	defer idleCheck.Stop()
	for lastActivity := time.Now(); ; {
		select {
		case err := <-answered:
			if err != nil {
				return agent.Failed, e.explain(err)
			}
			return stopOf(answer.StopReason), nil
		case <-t.ctx.Done():
			go conn.cancel() // an agent that has stopped reading would block it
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

// explain ends the agent after a failed request, and words the failure.
func (e *external) explain(err error) error {
	conn := e.connection
	broken := conn.broken()
	how := e.stopProcess()
	var refusal *sdk.RequestError
	switch {
	case conn.messageTooLong.Load():
		return fmt.Errorf("%s sent a message of more than %d MiB, so its processes were ended; ask it for a smaller change", e.name, maxMessageBytes>>20)
	case !errors.As(err, &refusal):
		return fmt.Errorf("%s failed: %w", e.name, err)
	case refusal.Code == sdk.NewAuthRequired(nil).Code:
		ways := ""
		if len(conn.authMethods) > 0 {
			ways = " It offers: " + strings.Join(conn.authMethods, "; ") + "."
		}
		return fmt.Errorf("%s needs a login (%s). Log in with its own program in a terminal, or set its key in the environment, then ask again.%s", e.name, refusal.Message, ways)
	case broken && isConnectionLost(refusal):
		return fmt.Errorf("%s ended unexpectedly; ask again to start it anew, or run `%s` by hand to see why: %s", e.name, strings.Join(e.spec.Command, " "), how)
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s failed: %s %.2000s", e.name, refusal.Message, refusal.Data)))
}

// isConnectionLost tells the SDK's own report of a lost connection from an error that the agent sent before it left.
func isConnectionLost(refusal *sdk.RequestError) bool {
	return refusal.Message == sdk.NewInternalError(nil).Message && strings.HasPrefix(string(refusal.Data), `{"error":`)
}
