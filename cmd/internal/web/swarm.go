package web

import (
	"strings"

	"kazma/core/agent"
	"kazma/core/ide"
)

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
