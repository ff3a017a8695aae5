package web

import (
	"context"

	"kazma/core/ide"
)

// undoTarget says which card an undo would take back, and what to ask the user first.
func (c *call) undoTarget(id ide.ID) (*reply, error) {
	target, err := c.ws.Checkpoints.UndoTarget(c.ctx, id)
	if err != nil {
		return resultReply(ide.Failure(err))
	}
	result := ide.Result{Status: ide.OK, Card: target.ID}
	if len(target.Uncertain) > 0 {
		result.Output = target.Question()
	}
	return &reply{result, fields{"uncertain": nonNil(target.Uncertain), "summary": target.Summary}}, nil
}

func (c *call) undo(id ide.ID) (*reply, error) {
	if err := c.decode(&struct{}{}); err != nil {
		return nil, err
	}
	return resultReply(c.ws.Checkpoints.Undo(context.WithoutCancel(c.ctx), id))
}

func (c *call) checkpoints() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	cards, more, err := firstOf(limit, func(limit int) ([]ide.Card, error) { return c.ws.Checkpoints.List(c.ctx, limit) })
	return okReply(fields{"checkpoints": withStates(cards), "more": more}, err)
}

func (c *call) reviewCheckpoint(id ide.ID) (*reply, error) {
	return diffReply(c.ws.Checkpoints.Review(c.ctx, id))
}

func (c *call) restore(id ide.ID) (*reply, error) {
	var body ide.HunkRef
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if body.Number != 0 && body.Path == "" {
		return nil, missingField("file")
	}
	return decisionReply(c.ws.Checkpoints.Restore(context.WithoutCancel(c.ctx), id, body))
}
