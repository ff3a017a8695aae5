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

// scoped holds an agent to the request's workspace, whatever is switched meanwhile.
func (c *call) scoped(ctx context.Context) context.Context {
	return workspace.WithScope(ctx, c.ws.Root(), "the one that was served when this began")
}

// session resumes a conversation, or with id 0 starts one.
func (c *call) session(id ide.ID) (*agent.Session, error) {
	if last := c.idle.Swap(nil); last != nil {
		if last.conversation == id && id != 0 && last.Workspace() == c.ws {
			return last.Session, nil
		}
		_ = last.Close() // its conversation is stored
	}
	return c.open(id)
}

func (c *call) open(id ide.ID) (*agent.Session, error) {
	return agent.Open(c.scoped(c.lifetime), c.service, id, c.options.Agent)
}

// idleSession is a session between two turns.
type idleSession struct {
	*agent.Session
	conversation ide.ID
}

// setIdle holds a session for its next turn, in place of the one before.
func (s *Server) setIdle(next *idleSession) {
	if last := s.idle.Swap(next); last != nil {
		_ = last.Close() // its conversation is stored
	}
}

// lockConversation waits until a conversation is between turns, and holds it until release.
// A client that cancels by closing its stream can be back before that turn is
// stored, and its next one would then split the conversation in two.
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
	return func() { c.turns.CompareAndDelete(id, own); close(own) }, nil
}

// chat runs one turn. A client cancels it by closing the stream.
func (c *call) chat() (*reply, error) {
	var body struct {
		Message, Model, Agent, Path, Selection string
		Conversation                           ide.ID
		Line, Column                           int
		SelectionLine                          int `json:"selection_line"`
		Unsaved                                bool
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.Message) == "" {
		return nil, missingField("message")
	}
	ctx, stop := c.untilShutdown(c.scoped(c.ctx))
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
	editor := agent.Editor{Path: body.Path, Line: body.Line, Column: body.Column, Selection: body.Selection, SelectionLine: body.SelectionLine, Unsaved: body.Unsaved}
	named := slash.Is(body.Message) // which starts no conversation
	session.Prompt(ctx, agent.Prompt{Text: body.Message, Editor: editor}, func(event agent.Event) {
		switch {
		case event.Type == agent.Done:
			// Before the client hears of it, so that its next message finds the same agent.
			c.setIdle(&idleSession{session, event.Conversation})
		case !named && event.Type != agent.Asked:
			// A client that cancels never gets Done, and must still be able to go on.
			event.Conversation, _ = session.ID(ctx) // the turn reports a store that fails
			named = true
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
	session, err := c.open(0)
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
	session, err := c.open(id)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return okReply(fields{"events": nonNil(session.History())}, nil)
}

func (c *call) startWorker() (*reply, error) {
	var body struct {
		Instruction, Context, Model, Agent string
		Workspace                          string `json:"workspace_id"`
	}
	err := c.decode(&body)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(body.Instruction) == "" {
		return nil, missingField("instruction")
	}
	task := agent.Task{Prompt: agent.Prompt{Text: body.Instruction}, Root: c.ws.Root(), Choice: agent.Choice{Model: body.Model, Agent: body.Agent}}
	if body.Context != "" {
		task.Prompt.Attachments = []agent.Attachment{{Name: "context", Text: body.Context}}
	}
	if body.Workspace != "" {
		task.Root, err = c.service.Find(c.ctx, body.Workspace)
		if err != nil {
			return resultReply(ide.Failure(err))
		}
	}
	started, err := c.swarm.Start(c.lifetime, task)
	if err != nil {
		return resultReply(ide.Failure(err))
	}
	return &reply{ide.Result{Status: ide.OK, Output: "Started " + started[0].Name}, fields{"worker": started[0]}}, nil
}

func (c *call) workers() (*reply, error) {
	return okReply(fields{"workers": nonNil(c.swarm.Workers())}, nil)
}

func (c *call) cancelWorker() (*reply, error) {
	return okReply(nil, c.swarm.Cancel(c.in.PathValue("name")))
}
