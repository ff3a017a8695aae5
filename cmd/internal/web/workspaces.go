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

func (c *call) extraRoots() (*reply, error) {
	all, err := c.ws.Access.Grants(c.ctx)
	roots, grants := []ide.Grant{}, []ide.Grant{}
	for _, grant := range all {
		if grant.Expires.IsZero() {
			roots = append(roots, grant)
		} else {
			grants = append(grants, grant)
		}
	}
	return okReply(fields{"extra_roots": roots, "grants": grants}, err)
}

func (c *call) setExtraRoots() (*reply, error) {
	var body struct {
		Roots []ide.Grant `json:"extra_roots"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.Roots == nil {
		return nil, missingField("extra_roots")
	}
	if err := c.ws.Access.SetRoots(c.ctx, body.Roots); err != nil {
		return nil, err
	}
	return c.extraRoots()
}

func (c *call) revoke(id ide.ID) (*reply, error) {
	return okReply(nil, c.ws.Access.Revoke(c.ctx, id.String()))
}

func (c *call) rules() (*reply, error) {
	rules, err := c.ws.Access.Rules(c.ctx)
	return okReply(fields{"rules": nonNil(rules)}, err)
}

func (c *call) removeRule(id ide.ID) (*reply, error) {
	return okReply(nil, c.ws.Access.RemoveRule(c.ctx, id))
}
