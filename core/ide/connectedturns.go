package ide

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gofrs/flock"
)

// AgentSession is one session of a connected agent, with the screen that attends to it.
type AgentSession struct {
	Agent, ID string
	Screen    Presence
}

// sessionState is what the hooks of one session remember between their processes.
type sessionState struct {
	// Conversation groups the turns. It has no records, since the agent keeps its own messages.
	Conversation ID   `json:"conversation,omitempty"`
	Turns        []ID `json:"turns,omitempty"`
	// Heard is the position of the latest news that the agent has got.
	Heard int64 `json:"heard,omitempty"`
}

func (s sessionState) lastTurn() ID {
	if len(s.Turns) == 0 {
		return 0
	}
	return s.Turns[len(s.Turns)-1]
}

// updateSession runs change on a session's state, while no other hook of the workspace does.
func (c Connected) updateSession(ctx context.Context, session AgentSession, change func(*sessionState) error) error {
	lock := flock.New(c.space.File("hooks.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	key := "connect." + session.Agent + "." + session.ID
	stored, err := c.space.State(ctx, key)
	if err != nil {
		return err
	}
	var state sessionState
	_ = json.Unmarshal(stored, &state) // a new session has none
	before, _ := json.Marshal(state)   // numbers always encode
	if err := change(&state); err != nil {
		return err
	}
	after, _ := json.Marshal(state)
	if string(after) == string(before) {
		return nil
	}
	return c.space.SetState(ctx, key, after)
}

// BeginTurn stores a turn for a prompt. It ends the session's earlier turn, if the agent has not reported that.
func (c Connected) BeginTurn(ctx context.Context, session AgentSession, prompt string) error {
	return c.updateSession(ctx, session, func(state *sessionState) error {
		if _, err := c.endTurn(ctx, state.lastTurn()); err != nil {
			return err
		}
		return c.beginTurn(ctx, session, state, prompt)
	})
}

func (c Connected) beginTurn(ctx context.Context, session AgentSession, state *sessionState, prompt string) error {
	if state.Conversation == 0 {
		conversation, err := c.space.Conversations.AppendRecords(ctx, Conversation{Title: session.Agent}, nil)
		if err != nil {
			return err
		}
		state.Conversation = conversation.ID
	}
	turn := Turn{Conversation: state.Conversation, Source: HookSource(session.Agent), Prompt: prompt, Mode: string(session.Screen.Mode)}
	if err := c.space.Turns.BeginFor(ctx, &turn, session.Screen.Lease); err != nil {
		return err
	}
	state.Turns = append(state.Turns, turn.ID)
	return nil
}

// Caller returns the caller for a session's calls. If no turn of it is running, as when Kazma was opened
// after the prompt, it begins one.
func (c Connected) Caller(ctx context.Context, session AgentSession) (Caller, error) {
	caller := Caller{Source: HookSource(session.Agent), Mode: session.Screen.Mode}
	err := c.updateSession(ctx, session, func(state *sessionState) (err error) {
		last, _ := c.space.Turns.Get(ctx, state.lastTurn()) // there need not be one
		if !last.Running {
			err = c.beginTurn(ctx, session, state, "(work whose prompt Kazma did not see)")
		}
		caller.Turn = state.lastTurn()
		return err
	})
	return caller, err
}

// EndTurn ends the session's running turn, and returns it with its net change. If none is running, its ID is 0.
func (c Connected) EndTurn(ctx context.Context, session AgentSession) (turn Turn, err error) {
	err = c.updateSession(ctx, session, func(state *sessionState) error {
		turn, err = c.endTurn(ctx, state.lastTurn())
		return err
	})
	return turn, err
}

func (c Connected) endTurn(ctx context.Context, id ID) (Turn, error) {
	if id == 0 {
		return Turn{}, nil
	}
	return c.turns.endConnected(ctx, id)
}

// endConnected ends a turn of a connected agent, and returns it. If it is not running, its ID is 0.
func (t Turns) endConnected(ctx context.Context, id ID) (Turn, error) {
	turn, err := t.space.Turns.Get(ctx, id)
	if err != nil || !turn.Running {
		return Turn{}, err
	}
	if err := t.hooks.FinishTurn(ctx, id); err != nil {
		return Turn{}, err
	}
	turn, err = t.Get(ctx, id)
	if err != nil {
		return Turn{}, err
	}
	turn.Running = false
	return turn, t.End(ctx, turn)
}

// endAllTurns ends the running turns of connected agents. Otherwise whatever changes until the next start
// of Kazma would count as the work of a command that is still running.
func (c Connected) endAllTurns(ctx context.Context) {
	const recent = 200
	turns, _ := c.space.Turns.List(ctx, recent) // after a failure, recovery finishes their work
	for _, turn := range turns {
		if _, connected := ConnectedAgent(turn.Source); connected && turn.Running {
			_, _ = c.endTurn(ctx, turn.ID)
		}
	}
}

// News returns what the user has undone, rewound or taken back of the session's work since it last heard, or "".
// Alongside is the text that goes to the agent with it, and what that lists is left out. Give the position to
// MarkHeard once the agent has the text. It is 0 if there is no news.
func (c Connected) News(ctx context.Context, session AgentSession, alongside string) (text string, position int64, err error) {
	var texts []string
	err = c.updateSession(ctx, session, func(state *sessionState) error {
		all, err := c.turns.News(ctx, Work{Turns: state.Turns}, state.Heard)
		for _, news := range all {
			if news.Listed == "" || !strings.Contains(alongside, news.Listed) {
				texts = append(texts, news.Text)
			}
			position = news.Position
		}
		return err
	})
	return c.registry.Clip(strings.Join(texts, "\n\n")), position, err
}

// MarkHeard records that a session has got the news up to a position.
func (c Connected) MarkHeard(ctx context.Context, session AgentSession, position int64) error {
	return c.updateSession(ctx, session, func(state *sessionState) error {
		state.Heard = max(state.Heard, position)
		return nil
	})
}

// prepareConnectedRewind ends the turns that a rewind takes back, if they are those of a connected agent.
// It returns the scope that the rewind can have.
func (t Turns) prepareConnectedRewind(ctx context.Context, id ID, scope RewindScope) (RewindScope, error) {
	turns, err := t.space.Turns.From(ctx, id)
	if err != nil {
		return scope, err
	}
	agent, connected := ConnectedAgent(turns[0].Source)
	switch {
	case !connected:
		return scope, nil
	case scope == OnlyConversation:
		return scope, fmt.Errorf("%s keeps the conversation of turn %s itself, so rewind it there; Kazma can rewind only the files", agent, id)
	}
	_, err = t.endConnected(ctx, turns[len(turns)-1].ID)
	return OnlyFiles, err
}

// LatestAgent returns the connected agent that had the workspace's latest turn, or "" if none had.
func (c Connected) LatestAgent(ctx context.Context) string {
	turns, _ := c.space.Turns.List(ctx, 1) // after a failure there is none to name
	for _, turn := range turns {
		if agent, connected := ConnectedAgent(turn.Source); connected {
			return agent
		}
	}
	return ""
}
