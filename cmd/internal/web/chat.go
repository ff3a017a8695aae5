package web

import (
	"context"
	"net/http"
	"strings"
	"time"

	"kazma/core/agent"
	"kazma/core/agent/slash"
	"kazma/core/ide"
	"kazma/core/workspace"
)

// scopedTo ties an agent to a workspace, even if the server switches to another meanwhile.
func scopedTo(ctx context.Context, ws *ide.Workspace) context.Context {
	return workspace.WithScope(ctx, ws.Root(), "the one that was served when this began")
}

// session resumes a conversation, or with id 0 starts one.
func (c *call) session(id ide.ID) (*agent.Session, error) {
	if last := c.idle.Swap(nil); last != nil {
		if last.conversation == id && id != 0 && last.Workspace() == c.ws {
			return last.Session, nil
		}
		_ = last.Close() // its conversation is stored
	}
	return c.openSession(c.ws, id)
}

// openSession opens a stored conversation, or with id 0 a new one.
func (s *Server) openSession(ws *ide.Workspace, id ide.ID) (*agent.Session, error) {
	return agent.Open(scopedTo(s.lifetime, ws), s.service, id, s.options.Agent)
}

// idleSession is a session between two turns.
type idleSession struct {
	*agent.Session
	conversation ide.ID
}

// setIdle keeps a session for its next turn, and closes the one that was kept before.
func (s *Server) setIdle(next *idleSession) {
	if last := s.idle.Swap(next); last != nil {
		_ = last.Close() // its conversation is stored
	}
}

// lockConversation waits until a conversation has no running turn, and locks it until release
// is called. A client that cancels by closing its stream can send its next message before the
// cancelled turn is stored. Without the lock, that would split the conversation in two.
func (c *call) lockConversation(ctx context.Context, id ide.ID) (release func(), err error) {
	own := make(chan struct{})
	late := time.After(c.options.ClientTimeout)
	for id != 0 {
		other, busy := c.turns.LoadOrStore(id, own)
		if !busy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-late:
			return nil, statusErrorf(http.StatusConflict, "conversation %s is in the middle of a turn; wait for it, or cancel it", id)
		}
	}
	return func() {
		c.turns.CompareAndDelete(id, own)
		close(own)
	}, nil
}

// messageBody is a message for the agent, with who is to answer it and what the user is looking at.
type messageBody struct {
	Message, Model, Agent, Path, Selection string
	Line, Column                           int
	SelectionLine                          int `json:"selection_line"`
	Unsaved                                bool
}

func (b messageBody) prompt() (agent.Prompt, error) {
	if strings.TrimSpace(b.Message) == "" {
		return agent.Prompt{}, missingField("message")
	}
	editor := agent.Editor{Path: b.Path, Line: b.Line, Column: b.Column, Selection: b.Selection, SelectionLine: b.SelectionLine, Unsaved: b.Unsaved}
	return agent.Prompt{Text: b.Message, Editor: editor}, nil
}

// chat runs one turn for a script, which cancels it by closing the stream.
func (c *call) chat() (*reply, error) {
	var body struct {
		messageBody
		Conversation ide.ID
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	prompt, err := body.prompt()
	if err != nil {
		return nil, err
	}
	ctx, stop := c.untilShutdown(scopedTo(c.ctx, c.ws))
	defer stop()
	release, err := c.lockConversation(ctx, body.Conversation)
	if err != nil {
		return nil, err
	}
	defer func() { release() }()
	session, err := c.session(body.Conversation)
	if err != nil {
		return nil, err
	}
	if err := session.Use(agent.Choice{Model: body.Model, Agent: body.Agent}); err != nil {
		c.setIdle(&idleSession{session, body.Conversation})
		return nil, err
	}
	idSent := slash.Is(body.Message) // A slash command starts no conversation, so it has no id to send.
	session.Prompt(ctx, prompt, func(event agent.Event) {
		switch {
		case event.Type == agent.Done:
			// Keep the session before sending the event, so that the client's next message reuses it.
			c.setIdle(&idleSession{session, event.Conversation})
		case !idSent && event.Type != agent.Asked:
			// A client that cancels never gets Done, so send the conversation's id early, to let it continue.
			event.Conversation, _ = session.ID(ctx) // if the store is failing, the turn reports that
			idSent = true
			if body.Conversation == 0 {
				if held, err := c.lockConversation(ctx, event.Conversation); err == nil {
					release = held
				}
			}
		}
		if c.send(string(event.Type), event) != nil {
			stop()
		}
	})
	return nil, nil
}

func (c *call) models() (*reply, error) {
	session, err := c.openSession(c.ws, 0)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	choices, err := session.Choices(c.ctx, false)
	more := fields{"choices": nonNil(choices)}
	if _, problem := session.Using(); problem != nil {
		more["problem"] = problem.Error()
	}
	return okReply(more, err)
}

func (c *call) conversations() (*reply, error) {
	all, err := c.ws.Conversations.List(c.ctx)
	return okReply(fields{"conversations": nonNil(all)}, err)
}

func (c *call) conversation(id ide.ID) (*reply, error) {
	session, err := c.openSession(c.ws, id)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return okReply(fields{"events": nonNil(session.History())}, nil)
}
