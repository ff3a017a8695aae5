package web

import (
	"context"
	"encoding/json"

	"kazma/core/ide"
)

// tool makes the route whose body is a tool's arguments.
func tool(name string) handler {
	return func(c *call) (*reply, error) {
		args, err := c.body()
		if err != nil {
			return nil, err
		}
		return c.useTool(name, args)
	}
}

func (c *call) useTool(name string, args any) (*reply, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return c.propose(func(ctx context.Context) ide.Result { return c.ws.Tools.Call(ctx, c.caller(), name, encoded) })
}

// propose answers with the result of a tool call. With ?wait=1, it waits for the card's
// decision and answers with its outcome.
func (c *call) propose(do func(context.Context) ide.Result) (*reply, error) {
	wait, err := c.flag("wait", false)
	if err != nil {
		return nil, err
	}
	ctx, stop := c.untilShutdown(c.ctx)
	defer stop()
	result := do(ctx)
	if wait {
		result = c.ws.Tools.Wait(ctx, c.caller(), result)
	}
	return resultReply(result)
}
