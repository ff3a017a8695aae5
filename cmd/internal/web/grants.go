package web

import "kazma/core/ide"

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
