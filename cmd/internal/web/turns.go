package web

import (
	"context"
	"fmt"
	"slices"

	"kazma/core/agent"
	"kazma/core/ide"
)

func (c *call) listTurns() (*reply, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	type listedTurn struct {
		ide.Turn
		Summary string `json:"summary"`
	}
	turns, more, err := firstOf(limit, func(limit int) ([]ide.Turn, error) { return c.ws.Turns.List(c.ctx, limit) })
	listed := make([]listedTurn, len(turns))
	for i, turn := range turns {
		listed[i] = listedTurn{turn, agent.DescribeTurn(turn)}
	}
	return okReply(fields{"turns": listed, "more": more}, err)
}

func (c *call) previewRewind(id ide.ID) (*reply, error) {
	turn, err := c.ws.Turns.Get(c.ctx, id)
	if err != nil {
		return nil, err
	}
	preview, err := c.ws.Turns.PreviewRewind(c.ctx, id)
	if err != nil {
		return resultReply(ide.Failure(err))
	}
	return &reply{ide.Result{Status: ide.OK, Output: preview.String(), Files: preview.Files}, fields{"blocked": preview.Obstacle != nil, "prompt": turn.Prompt}}, nil
}

func (c *call) rewind(id ide.ID) (*reply, error) {
	var body struct{ Only ide.RewindScope }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if !slices.Contains([]ide.RewindScope{ide.FilesAndConversation, ide.OnlyFiles, ide.OnlyConversation}, body.Only) {
		return nil, fmt.Errorf("only is %q; it must be files or conversation, or left out for both", body.Only)
	}
	rewound := c.ws.Turns.Rewind(context.WithoutCancel(c.ctx), id, body.Only)
	c.chatChanged.notify()
	if rewound.Conversation == 0 {
		return resultReply(rewound.Result)
	}
	return &reply{rewound.Result, fields{"conversation": rewound.Conversation}}, nil
}
