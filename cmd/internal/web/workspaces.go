package web

import (
	"cmp"
)

func (c *call) workspaces() (*reply, error) {
	listed, err := c.service.Workspaces(c.ctx)
	more := fields{"workspaces": nonNil(listed)}
	if choice, problem := c.service.Root(c.ctx); problem != nil {
		more["problem"] = problem.Error()
	} else {
		more["root"] = choice.Root
		more["reason"] = choice.Reason
	}
	return okReply(more, err)
}

func (c *call) switchWorkspace() (*reply, error) {
	var body struct {
		ID   string `json:"workspace_id"`
		Path string
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.ID == "" && body.Path == "" {
		return nil, missingField("path")
	}
	listed, err := c.service.Switch(c.ctx, cmp.Or(body.ID, body.Path))
	return okReply(fields{"workspace": listed}, err)
}

func (c *call) clone() (*reply, error) {
	var body struct{ URL, Path string }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.URL == "" {
		return nil, missingField("url")
	}
	ctx, stop := c.untilShutdown(c.ctx)
	defer stop()
	listed, err := c.service.Clone(ctx, body.URL, body.Path, nil)
	return okReply(fields{"workspace": listed}, err)
}
