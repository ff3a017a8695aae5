package web

import (
	"cmp"

	"kazma/core/ide"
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
	c.listCurrentWorkspace()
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
	c.listCurrentWorkspace()
	listed, err := c.service.Clone(ctx, body.URL, body.Path, nil)
	return okReply(fields{"workspace": listed}, err)
}

// listCurrentWorkspace puts the workspace that the page is about to leave on the list, so that the user can return to it.
func (c *call) listCurrentWorkspace() {
	if choice, err := c.service.Root(c.ctx); err == nil && c.caller().Person {
		_, _ = c.service.Add(c.ctx, choice.Root) // if the store is failing, the switch reports that
	}
}

func (c *call) removeWorkspace(id ide.ID) (*reply, error) {
	listed, err := c.service.Remove(c.ctx, id.String())
	return okReply(fields{"workspace": listed}, err)
}
