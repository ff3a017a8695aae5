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
	// link is nil until a turn needs it.
	link *link
}

// memo is what a conversation keeps for its agent between turns.
type memo struct {
	Session sdk.SessionId `json:"session"`
}

func (e *external) Close() error {
	e.end()
	return nil
}

// end ends the agent's processes, and says how they ended.
func (e *external) end() (how string) {
	if e.link != nil {
		how = e.link.peer.End()
		e.link = nil
	}
	return how
}

func (e *external) Turn(ctx context.Context, given *agent.Turn) (agent.Stop, error) {
	var kept memo
	_ = json.Unmarshal([]byte(given.Memo), &kept) // there is none at first
	defer func() {
		encoded, _ := json.Marshal(kept) // strings always encode
		given.Memo = string(encoded)
	}()
	notice := func(text string) { given.Emit(agent.Event{Type: agent.Noticed, Text: text}) }
	if e.link != nil && e.link.broken() {
		e.end()
	}
	// The prefix keeps an agent from posing as the user.
	if end, err := e.ws.External.TrackTurn(ctx, given.Caller); err == nil {
		defer func() { listRest(end(), notice) }()
	} else if ctx.Err() == nil {
		notice("What " + e.name + " changes without asking cannot be listed or undone: " + err.Error())
	}
	if e.link == nil {
		if err := e.connect(ctx, kept.Session, notice); err != nil {
			return agent.Failed, err
		}
		kept.Session = e.link.session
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
	e.link.turn.Store(t)
	stop, err := e.prompt(t, prompt)
	if err != nil {
		e.end() // first, so that nothing writes while the cards are settled
	} else {
		markDelivered()
	}
	t.finish()
	if t.postedNews.Load() && stop == agent.Finished {
		notice(e.name + " has heard only yes or no. Dropped hunks, your edits and your reasons go to it with your next prompt.")
	}
	return stop, err
}

func listRest(rest ide.Result, notice func(string)) {
	if rest.Card != 0 {
		rest.Output += fmt.Sprintf("\nReview it with `kazma checkpoints review %s`, or take it back with `kazma undo %[1]s`.", rest.Card)
	}
	if text := rest.Output + rest.Error; text != "" {
		notice(text)
	}
}

// prompt sends a prompt and waits for its end, for as long as the agent shows signs of life.
func (e *external) prompt(t *turn, prompt []sdk.ContentBlock) (agent.Stop, error) {
	link := e.link
	var answer sdk.PromptResponse
	answered := make(chan error, 1)
	go func() {
		var err error
		// A cancelled turn is still answered, and ending the process ends the wait.
		answer, err = request[sdk.PromptResponse](context.Background(), link, sdk.AgentMethodSessionPrompt,
			sdk.PromptRequest{SessionId: link.session, Prompt: prompt})
		answered <- err
	}()
	patience := time.Duration(e.spec.TimeoutSeconds) * time.Second
	patrol := time.NewTicker(250 * time.Millisecond)
	defer patrol.Stop()
	for quiet := time.Now(); ; {
		select {
		case err := <-answered:
			if err != nil {
				return agent.Failed, e.explain(err)
			}
			return stopOf(answer.StopReason), nil
		case <-t.ctx.Done():
			go link.cancel() // an agent that has stopped reading would block it
			select {
			case err := <-answered:
				if err != nil && link.broken() {
					e.end()
				}
			case <-time.After(cancelTime):
				e.end()
				t.Emit(agent.Event{Type: agent.Noticed, Text: e.name + " did not stop when asked, so its processes were ended."})
			}
			return agent.Cancelled, nil
		case now := <-patrol.C:
			if link.heard.Swap(false) || t.excused.Load() > 0 {
				quiet = now
			} else if now.Sub(quiet) >= patience {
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
	link := e.link
	broken := link.broken()
	how := e.end()
	var refusal *sdk.RequestError
	switch {
	case link.overlong.Load():
		return fmt.Errorf("%s sent a message of more than %d MiB, so its processes were ended; ask it for a smaller change", e.name, longestLine>>20)
	case !errors.As(err, &refusal):
		return fmt.Errorf("%s failed: %w", e.name, err)
	case refusal.Code == sdk.NewAuthRequired(nil).Code:
		ways := ""
		if len(link.logins) > 0 {
			ways = " It offers: " + strings.Join(link.logins, "; ") + "."
		}
		return fmt.Errorf("%s needs a login (%s). Log in with its own program in a terminal, or set its key in the environment, then ask again.%s", e.name, refusal.Message, ways)
	case broken && local(refusal):
		return fmt.Errorf("%s ended unexpectedly; ask again to start it anew, or run `%s` by hand to see why: %s", e.name, strings.Join(e.spec.Command, " "), how)
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s failed: %s %.2000s", e.name, refusal.Message, refusal.Data)))
}

// local tells the SDK's own report of a lost connection from an error that the agent sent before it left.
func local(refusal *sdk.RequestError) bool {
	return refusal.Message == sdk.NewInternalError(nil).Message && strings.HasPrefix(string(refusal.Data), `{"error":`)
}
